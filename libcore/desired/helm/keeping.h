/* Where two renders of one input disagree, puts back what an earlier render had. Pure. */
#pragma once

#include "doc/json.h"

struct sv_keeping {
	const json_t *twin;    /* the other render */
	const json_t *earlier; /* or NULL */
	/* The input has not changed, so a regenerated line need not look like the earlier one. */
	bool loosely;
	json_t *places; /* gains, as keys, the JSON Pointers at which the renders disagree */
};

/* In a text of several lines, a change to any other line stays. */
void sv_keep_earlier(json_t *object, struct sv_keeping keeping);
