/* The verdict on a live object by the rule that the config file gives its kind. */
#pragma once

#include "base/buffer.h"
#include "fleet/health_rules.h"
#include "options/verdicts.h"

/*
 * SV_HEALTHY, SV_PROGRESSING, SV_SUSPENDED, SV_UNKNOWN or SV_UNHEALTHY. Unless healthy, it adds the
 * reason to `why`, which may quote the object. So may `err`, which is set, with SV_UNKNOWN, when
 * the rule cannot be run here.
 */
enum sv_verdict sv_rule_judge(const struct sv_health_rule *rule, const json_t *object,
			      struct sv_buffer *why, struct sv_error *err);
