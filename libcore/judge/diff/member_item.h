/* A step in one of Karmada's members as an item of the report. */
#pragma once

#include "judge/diff/member_step.h"

/* The keys of its item, masked, but for "basis" and "location". */
json_t *sv_member_step_details(const struct sv_member_step *step, const struct sv_options *options);
