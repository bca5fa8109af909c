/*
 * Stand-ins for a Secret's values, for the decoy render. A stand-in differs from its value and says
 * nothing of it. Maps and lists keep their shape and keys; booleans, nulls and empty values stay,
 * so that templates still take the same branches.
 */
#pragma once

#include "doc/json.h"

json_t *sv_disguise_value(const json_t *value);
/* A text that is YAML or JSON keeps its shape too. */
char *sv_disguise_text(const char *text);

/* Secrets, and the records of Sveltos and Karmada that hold copies of them. */
bool sv_kind_holds_secrets(const char *kind);
/* An object of such a kind. */
json_t *sv_disguise_object(const json_t *object);
