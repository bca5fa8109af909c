/* What Karmada does with and without the proposal, both at once and in the end. */
#pragma once

#include "karmada/policy/forecast.h"

struct sv_forecast_pair {
	struct sv_forecast before; /* without the proposal */
	struct sv_forecast after;
};

struct sv_forecasts {
	struct sv_forecast_pair at_once;
	struct sv_forecast_pair eventually; /* once nothing is held back */
	bool only_proposed;                 /* otherwise changes start from the Works */
};

struct sv_forecasts sv_forecasts_make(const struct sv_karmada_records *records,
				      const struct sv_karmada_inputs *before,
				      const struct sv_karmada_inputs *after, bool only_proposed);
void sv_forecasts_clear(struct sv_forecasts *forecasts);
/* Whether the proposal may change anything for this template. */
bool sv_forecasts_differ(const struct sv_forecasts *forecasts, const char *key);
/* What decides the rest of its schedule, or of a dependent's. */
const char *sv_forecasts_open_peek(const struct sv_forecasts *forecasts, const char *key);
