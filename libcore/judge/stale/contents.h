/* What deleting a Namespace or CRD would take along. */
#pragma once

#include "doc/object.h"

/*
 * Appends each of `contents` to `dependents` if its owners go too, and else to `own`. It leaves out
 * what Kubernetes puts there by itself, and the objects whose UIDs are the keys of `to_delete`.
 */
void sv_contents_sift(const json_t *contents, const json_t *to_delete, json_t *own,
		      json_t *dependents);
/* The first of `contents` that would not go anyway, or NULL. */
const json_t *sv_first_survivor_peek(const json_t *contents, const json_t *to_delete);
