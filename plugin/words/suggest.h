#pragma once

#include "doc/json.h"

/* The string among `candidates` that `typed` most likely meant, or NULL if none is close. */
const char *cli_suggest_peek(const char *typed, const json_t *candidates);
