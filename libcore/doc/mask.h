/* Secrets with their values hidden: data, stringData and the last-applied annotation. */
#pragma once

#include "doc/secrets.h"

#define SV_MASK_BEFORE SV_MASK " (before)"
#define SV_MASK_AFTER SV_MASK " (after)"

/* Whether a value at this JSON Pointer of a Secret is, or may hold, secret data. */
bool sv_mask_covers(const char *pointer);
/* A deep copy, masked if it is a Secret. NULL stays NULL. */
json_t *sv_mask_copy(const json_t *object);
/*
 * Masks two versions of a Secret in place, comparing first, so that a diff still shows which keys
 * change. Either may be NULL; other kinds are left alone.
 */
void sv_mask_pair(json_t *before, json_t *after);
/* Moves a Secret's stringData into its data, as the API server does. Other kinds are left alone. */
void sv_secret_fold_string_data(json_t *object);
