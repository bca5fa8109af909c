/* A Secret's own values: data, stringData and the last-applied annotation. */
#pragma once

#include "doc/masking/secrets.h"

#define SV_MASK_BEFORE SV_MASK " (before)"
#define SV_MASK_AFTER SV_MASK " (after)"

/* Masks them in place, and keeps their keys. Other kinds are left alone. */
void sv_secret_mask_data(json_t *object);
/* Moves a Secret's stringData into its data, as the API server does. Other kinds are left alone. */
void sv_secret_fold_string_data(json_t *object);
