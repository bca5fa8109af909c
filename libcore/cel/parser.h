/* CEL's grammar. */
#pragma once

#include "cel/node.h"

/* The tree of `go->source`. Raises SV_INVALID at `go->position`. */
struct sv_cel_node *sv_cel_parse(struct sv_go *go);
