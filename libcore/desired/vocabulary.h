/*
 * A stored manifest may hold whatever its chart made of a Secret that it looked up, even one that
 * is gone by now. So a value from it is taken for public only if each of its words is also in the
 * release's values, or in a render of the chart that had stand-ins for Secrets.
 */
#pragma once

#include "desired/pass/wanted.h"

struct sv_vocabulary {
	const json_t *words; /* a set; NULL when the object holds nothing that was looked up */
	bool rendered;       /* the chart could be rendered, and gave its words too */
};

/* May render the charts. What they look up then joins sv_desired_secrets_peek(). */
struct sv_vocabulary sv_vocabulary_peek(const struct sv_desired *desired,
					const struct sv_wanted *wanted);

/*
 * Masks each line of a text, or the number, that has another word. NULL if there is none. Such
 * lines join `*strange`, which is made when first needed, so that a copy of one can be found.
 */
json_t *sv_vocabulary_scrub_leaf(struct sv_vocabulary vocabulary, const json_t *leaf,
				 struct sv_secrets **strange);
