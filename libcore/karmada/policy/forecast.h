/* Where every template of a control plane ends up, once Karmada has caught up with its objects. */
#pragma once

#include "base/map.h"
#include "karmada/policy/template_plan.h"

struct sv_forecast {
	struct sv_premises premises;
	struct sv_map plans;
};

struct sv_forecast sv_forecast_make(struct sv_premises premises);
void sv_forecast_clear(struct sv_forecast *forecast);
/* Never NULL: a template that it does not know has an empty plan. */
const struct sv_template_plan *sv_forecast_peek(const struct sv_forecast *forecast,
						const char *key);
