/* Pods in a snapshot. */
#pragma once

#include "doc/json.h"

/*
 * Masks what a pod that a controller made has of its template's values, and of its log. Nothing in
 * it says whether a Secret shaped those, and no verdict rests on them. Ignores other objects.
 */
void sv_redact_made_pod(json_t *object);
