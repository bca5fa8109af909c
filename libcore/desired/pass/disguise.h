/*
 * Stand-ins for a Secret's values, for the decoy render. A stand-in differs from its value and says
 * nothing of it. Maps and lists keep their shape and keys; booleans, nulls and empty values stay,
 * so that templates still take the same branches.
 */
#pragma once

#include "doc/json.h"

enum sv_disguise {
	SV_DISGUISE_PLAIN,
	/* For a template that fails on the plain one, since it splits values or parses a line. */
	SV_DISGUISE_COMPOUND,
};

json_t *sv_disguise_value(const json_t *value, enum sv_disguise style);
/* A text that is YAML or JSON keeps its shape too. */
char *sv_disguise_text(const char *text, enum sv_disguise style);

/* Secrets, and the records of Sveltos and Karmada that hold copies of them. */
bool sv_kind_holds_secrets(const char *kind);
/* An object of such a kind. */
json_t *sv_disguise_object(const json_t *object, enum sv_disguise style);
