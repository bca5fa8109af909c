#include "judge/diff/forecasts.h"

#include "base/text.h"

static struct sv_forecast_pair pair_of(const struct sv_karmada_records *records,
				       const struct sv_karmada_inputs *before,
				       const struct sv_karmada_inputs *after, bool ignores_holds)
{
	return (struct sv_forecast_pair){
		sv_forecast_make((struct sv_premises){records, before, ignores_holds}),
		sv_forecast_make((struct sv_premises){records, after, ignores_holds})};
}

struct sv_forecasts sv_forecasts_make(const struct sv_karmada_records *records,
				      const struct sv_karmada_inputs *before,
				      const struct sv_karmada_inputs *after, bool only_proposed)
{
	return (struct sv_forecasts){pair_of(records, before, after, false),
				     pair_of(records, before, after, true), only_proposed};
}

void sv_forecasts_clear(struct sv_forecasts *forecasts)
{
	sv_forecast_clear(&forecasts->at_once.before);
	sv_forecast_clear(&forecasts->at_once.after);
	sv_forecast_clear(&forecasts->eventually.before);
	sv_forecast_clear(&forecasts->eventually.after);
}

static bool pair_differs(const struct sv_forecast_pair *pair, const char *key)
{
	const struct sv_template_plan *before = sv_forecast_peek(&pair->before, key);
	const struct sv_template_plan *after = sv_forecast_peek(&pair->after, key);
	return before->template != after->template || after->overridden_anew ||
	       before->frozen != after->frozen || !sv_json_equal(before->binding, after->binding);
}

bool sv_forecasts_differ(const struct sv_forecasts *forecasts, const char *key)
{
	return pair_differs(&forecasts->at_once, key) || pair_differs(&forecasts->eventually, key);
}

const char *sv_forecasts_open_peek(const struct sv_forecasts *forecasts, const char *key)
{
	const char *open = sv_forecast_peek(&forecasts->at_once.after, key)->open;
	return sv_or(open, sv_or(sv_forecast_peek(&forecasts->eventually.after, key)->open,
				 "it goes wherever what needs it is scheduled"));
}
