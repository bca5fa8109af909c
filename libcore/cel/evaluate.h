/* Runs a checked tree. */
#pragma once

#include "cel/node.h"

/* `values` are those of the variables that it was checked with. */
struct sv_cel_value sv_cel_evaluate(struct sv_cel_run *run, const struct sv_cel_node *root,
				    const json_t *const *values, size_t count);
