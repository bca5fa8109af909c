/* Checks a rule's names and types. cel-go runs no part of a rule that fails this anywhere. */
#pragma once

#include "cel/node.h"

/* Completes the tree and gives the kind of its result. Raises SV_INVALID at `go->position`. */
enum sv_cel_kind sv_cel_check(struct sv_go *go, struct sv_cel_node *root,
			      const char *const *variables);
