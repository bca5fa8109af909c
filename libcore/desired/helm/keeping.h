/* Where two renders of one input disagree, puts back what an earlier render had. Pure. */
#pragma once

#include "doc/json.h"

struct sv_keeping {
	const json_t *twin;    /* the other render */
	const json_t *earlier; /* or NULL */
	/* `earlier` had it too, so a text is kept whole where its lines cannot be paired. */
	bool same_input;
	json_t *places; /* gains, as keys, the JSON Pointers at which the renders disagree */
};

/* Within a text, a change to any other word stays. */
void sv_keep_earlier(json_t *object, struct sv_keeping keeping);
