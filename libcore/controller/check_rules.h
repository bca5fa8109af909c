/* The evaluateCEL rules of a check or a resource selector, as Sveltos reads them. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* False, with SV_INVALID, for a rule that could never hold: it does not compile, or is no bool. */
bool sv_check_rule_vet(const char *text, struct sv_error *err);

/*
 * {"healthy", "message"} for a list of {name, rule}. One rule that holds is enough, and Sveltos
 * passes over those that end in an error. If all do, that is SV_RENDER_FAILED, which fails the
 * check as well. Any other error leaves the result open.
 */
json_t *sv_check_rules_run(const json_t *rules, const json_t *object, struct sv_error *err);
