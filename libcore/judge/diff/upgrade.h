/* What a Helm upgrade does where it is no server-side apply. Pure. */
#pragma once

#include "desired/applied.h"
#include "judge/diff/plan.h"

/* SV_UPGRADE_PATCHES or SV_UPGRADE_REPLACES if the step's live object meets that; else APPLIES. */
enum sv_upgrade_method sv_step_method(const struct sv_step *step);
bool sv_step_gets_chart_extras(const struct sv_step *step);
/* Whether only the chart's own changes reach the object, as with Helm 3 and a custom kind. */
bool sv_step_ignores_live(const struct sv_step *step);
/* For those two methods: the object that the server is left with, before its defaults. */
json_t *sv_upgrade_result(const struct sv_step *step);

/* After sv_plan_judge(): what the running release makes of each release's upgrade as a whole. */
void sv_upgrades_judge(struct sv_plan *plan);
