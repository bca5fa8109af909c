/* What one member has of one template: by its Work, or by a forecast. */
#pragma once

#include "base/error.h"
#include "karmada/policy/forecast.h"

enum sv_presence {
	SV_NOT_DELIVERED,
	SV_PERHAPS_DELIVERED, /* the scheduler is yet to decide */
	SV_DELIVERED,
};

struct sv_delivery {
	enum sv_presence presence;
	json_t *manifest;        /* NULL when there is none, or it is not known */
	json_t *overrides;       /* the ids of the policies that shape it, or NULL */
	struct sv_error failure; /* as of sv_overrides_apply(); the Work then stays as it is */
	bool suspended;
	bool overwrites; /* it takes over what the member has under that name */
};

#define sv_auto_delivery sv_auto(sv_delivery_clear) struct sv_delivery

/* `record` may be NULL. */
struct sv_delivery sv_delivery_recorded(const json_t *record);
struct sv_delivery sv_delivery_forecast(const struct sv_forecast *forecast, const char *key,
					const char *member);
void sv_delivery_clear(struct sv_delivery *delivery);
