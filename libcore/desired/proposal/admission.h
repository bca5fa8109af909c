/* What the API server does to an object on its way in: convert, check, prune and default. */
#pragma once

#include "doc/json.h"

/* Changes `object` in place. `warnings` gains sentences, and `faults` what the server refuses. */
void sv_admit(json_t *object, json_t *warnings, json_t *faults);
