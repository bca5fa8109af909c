/*
 * A set of values to look for in text, and to scrub from it. The credentials in a URL are found
 * without being added. Thread-safe; a NULL set, as under --show-secrets, ignores all.
 */
#pragma once

#include "doc/json.h"

#define SV_MASK "***"

struct sv_secrets;

struct sv_secrets *sv_secrets_new(void);
void sv_secrets_free(struct sv_secrets *secrets);
SV_DEFINE_CLEANUP(struct sv_secrets, sv_secrets_free)
size_t sv_secrets_bytes(struct sv_secrets *secrets);

/* Adds the value in every spelling that it travels in: plain, base64, quoted, line by line. */
void sv_secrets_add(struct sv_secrets *secrets, const char *bytes, size_t length);
/* The same, unless the text is so short that it may be a name: for a set that scrubs all output. */
void sv_secrets_add_credential(struct sv_secrets *secrets, const char *text);
/* Adds the password and the query of a URL, as credentials. */
void sv_secrets_add_url(struct sv_secrets *secrets, const char *url);
/* Adds each string and large number in `values`. */
void sv_secrets_add_leaves(struct sv_secrets *secrets, const json_t *values);
/* Adds the data, stringData and last-applied values of a Secret; ignores other kinds. */
void sv_secrets_add_object(struct sv_secrets *secrets, const json_t *object);
/* Nobody may be adding to `others`. */
void sv_secrets_merge(struct sv_secrets *secrets, const struct sv_secrets *others);
/*
 * Marks the names in the strings of `values`, such as "shop-db" or "registry/shop", as public: a
 * secret value that is only a part of one is not found there. Call it after adding the values.
 */
void sv_secrets_spare_names(struct sv_secrets *secrets, const json_t *values);

/* The texts below end with a NUL. */

/* Whether the text holds one of the values, ignoring common ones such as "true" and "admin". */
bool sv_secrets_occur(struct sv_secrets *secrets, const char *text, size_t length);
char *sv_secrets_scrub_text(struct sv_secrets *secrets, const char *text);
/* A string or number with the values in it scrubbed, or NULL if it holds none. */
json_t *sv_secrets_scrub_leaf(struct sv_secrets *secrets, const json_t *leaf);
/* Scrubs every leaf of an object or array that the caller owns, in place. */
void sv_secrets_scrub(struct sv_secrets *secrets, json_t *document);
