/* The forms in which a secret value can turn up in a text. */
#pragma once

#include "doc/masking/phrases.h"

/*
 * Adds the value plain, quoted, percent-encoded and in base64, and likewise each of its lines and
 * the credentials set in them. A short or common text counts in fewer places: see enum sv_reach.
 */
void sv_spellings_add(struct sv_phrases *phrases, const char *bytes, size_t length);
/* Whether a key, such as "dbPassword", says that its value is a credential. */
bool sv_names_a_credential(const char *key);
