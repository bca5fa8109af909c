/* A Karmada binding spans members, and browse shows it under each. */
#pragma once

#include "doc/json.h"

/* The items of a health report, with a binding once for each of its members. */
json_t *browse_split_bindings(const json_t *items);
