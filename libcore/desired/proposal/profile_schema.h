/* Checks, prunes and defaults a profile's spec by the CRD of Sveltos v1.14. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* Changes `spec` in place. Fails where the API server would; `warnings` gains sentences. */
bool sv_admit_profile_spec(json_t *spec, json_t *warnings, struct sv_error *err);
