/*
 * A stored manifest may hold whatever its chart made of a Secret that it looked up, even one that
 * is gone by now. So a value or key from it is taken for public only if each of its words is also
 * in the release's values or files, or in a render of the chart that had stand-ins for Secrets.
 */
#pragma once

#include "desired/pass/wanted.h"

/* Each is a set of words. */
struct sv_vocabulary {
	const json_t *stored;   /* NULL when the object holds nothing that was looked up */
	const json_t *rendered; /* NULL when the chart could not be rendered */
};

/* Adds the words of a tree's keys and values. */
void sv_words_add(json_t *words, const json_t *value);
/* Those of what Helm stored beside the manifest. */
json_t *sv_words_of_release(const struct sv_release *stored);

/* May render the charts. What they look up then joins sv_desired_secrets_peek(). */
struct sv_vocabulary sv_vocabulary_peek(const struct sv_desired *desired,
					const struct sv_wanted *wanted);

/*
 * A copy of the object, with each line of a text, or number, that has another word masked, and
 * without such keys. Unless `strange` is NULL the lines join it, so that a copy of one can be
 * found; it is made when first needed.
 */
json_t *sv_vocabulary_scrub(struct sv_vocabulary vocabulary, const json_t *object,
			    struct sv_secrets **strange);
