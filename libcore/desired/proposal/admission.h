/* What the API server does to an object on its way in: convert, check, prune and default. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* Changes `object` in place. Fails where the server would; `warnings` gains sentences. */
bool sv_admit(json_t *object, json_t *warnings, struct sv_error *err);
