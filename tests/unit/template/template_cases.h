/* Template cases with the answers of Go's own engine. */
#pragma once

#include "doc/json.h"

/*
 * Fails the test unless each case is exact, or unsupported for a function that may be left out.
 * A line of the file is {"template", "want" or "error": true}, with its own "data" if `data`
 * is NULL.
 */
void check_template_cases(const char *path, const json_t *data);
