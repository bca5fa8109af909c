/* Two versions of an object, or of a release's values, as a unified diff. Pure. */
#pragma once

#include "doc/secrets.h"

struct sv_diff_style {
	size_t context;
	bool whole_objects; /* Create and Delete have a diff too */
	bool show_secrets;
	struct sv_secrets *secrets;
};

/* Whether two versions differ only in the hash stamp and in the server's bookkeeping. */
bool sv_diff_is_empty(const json_t *before, const json_t *after);

/*
 * Either may be NULL. `confidential`: the object's content came from a Secret, so what only
 * `before` holds may be a secret that nobody has registered.
 */
char *sv_diff_objects(const struct sv_diff_style *style, const json_t *before, const json_t *after,
		      bool confidential);
char *sv_diff_values(const struct sv_diff_style *style, const json_t *before, const json_t *after,
		     bool confidential);

/*
 * Masks both sides of each changed string that holds a secret on either, so that the change still
 * shows and the secret's predecessor does not.
 */
void sv_diff_conceal(struct sv_secrets *secrets, json_t *before, json_t *after, bool confidential);
/* Whether `text` holds a registered value. */
bool sv_diff_is_secret(struct sv_secrets *secrets, const char *text);
