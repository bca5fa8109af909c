/* Which parts of a Secret's content are registered as secret, and which only name things. */
#pragma once

#include "desired/tree.h"
#include "doc/secrets.h"

/* An object that came out of a Secret: all of it but its identity and its references. */
void sv_confide_object(struct sv_secrets *secrets, const json_t *object);
/* The body of a patch that came out of a Secret. */
void sv_confide_patch(struct sv_secrets *secrets, const char *patch);
/* The files of an archive that came out of a Secret; kustomize quotes them in its errors. */
void sv_confide_archive(struct sv_secrets *secrets, const struct sv_tree *tree);
/* All that a Secret's decoded data can turn into, whatever it is used for. */
void sv_confide_data(struct sv_secrets *secrets, const struct sv_tree *data);
/* Hides the string literals of a template or script that came out of a Secret, in its error. */
void sv_confide_literals(struct sv_error *err, const char *program);

/*
 * The values of a stored release, which may have come from a Secret that has changed or gone.
 * `wanted` are the present values, already registered, or NULL.
 */
void sv_confide_stored_values(struct sv_secrets *secrets, const json_t *stored,
			      const json_t *wanted, bool has_secret_inputs);
