/* One template's own binding, as Karmada's detector and scheduler would leave it. */
#pragma once

#include "karmada/policy/forecast.h"

/* Fills in a destiny that has its template and Works, but for what dependents add. */
void sv_destiny_bind(struct sv_destiny *destiny, const struct sv_forecast *forecast,
		     const char *key);
/* A binding that names the template, and has nothing else as yet. */
json_t *sv_binding_for(const json_t *template);
