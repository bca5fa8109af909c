/* Karmada's imageOverrider, on one image. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* Errors do not quote the image. */
char *sv_image_override(const char *reference, const json_t *overrider, struct sv_error *err);
