/* The fields of built-in kinds that the API server does not let an update change. */
#pragma once

#include "doc/json.h"

/* Both are NULL when there is no such change. The message holds none of the object's content. */
struct sv_immutable {
	char *pointer;
	char *message;
};

/* The first such change from `live` to `next`. What differs between servers counts as allowed. */
struct sv_immutable sv_immutable_find(const json_t *live, const json_t *next);
void sv_immutable_clear(struct sv_immutable *change);
