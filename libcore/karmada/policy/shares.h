/* Dividing replicas among members by weight. */
#pragma once

#include "doc/json.h"

/*
 * Divides `total` by Webster's method. `weights` holds integers by member, and so does the result.
 * A tie goes to the first or the last name, by a hash of the template's uid. Without a uid, as for
 * a template that is yet to be made, a share that depends on it is {"least": N, "most": N}.
 */
json_t *sv_shares_divide(json_int_t total, const json_t *weights, const char *uid);
