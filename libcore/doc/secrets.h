/*
 * Values that must not leave the library. Whoever reads one registers it; the library's one exit
 * scrubs them from every report, event and error. Thread-safe; a NULL registry ignores all.
 */
#pragma once

#include "doc/json.h"

#define SV_MASK "***"

struct sv_secrets;

struct sv_secrets *sv_secrets_new(void);
void sv_secrets_free(struct sv_secrets *secrets);
SV_DEFINE_CLEANUP(struct sv_secrets, sv_secrets_free)

/* Registers the value in every spelling that it travels in: plain, base64, quoted, line by line. */
void sv_secrets_add(struct sv_secrets *secrets, const char *bytes, size_t length);
/* Registers each string in `values`, such as Helm values that came from a Secret. */
void sv_secrets_add_leaves(struct sv_secrets *secrets, const json_t *values);
/* Registers the data, stringData and last-applied values of a Secret; ignores other kinds. */
void sv_secrets_add_object(struct sv_secrets *secrets, const json_t *object);

/* Whether the text holds a value that is no commonplace, as "true" and "admin" are. */
bool sv_secrets_occur(struct sv_secrets *secrets, const char *text, size_t length);
char *sv_secrets_scrub_text(struct sv_secrets *secrets, const char *text);
/* Scrubs every string in a tree that the caller owns, in place. */
void sv_secrets_scrub(struct sv_secrets *secrets, json_t *document);
/* The same for one member, which is itself replaced if it is a registered number. */
void sv_secrets_scrub_member(struct sv_secrets *secrets, json_t *object, const char *key);
