/* Which objects of the management cluster a summary reads, found without rendering it. */
#pragma once

#include "desired/pass/pass.h"

/*
 * Every management object that a feature of the summary reads, present or not, as an array of
 * {apiVersion, kind, namespace, name}. A name whose template fails is left out. SV_FEATURE_COUNT
 * stands for all features.
 */
json_t *sv_summary_sources(struct sv_renderer *renderer, const struct sv_summary *summary,
			   enum sv_feature feature);

/* The code that the controller's --lua-methods flag puts before every script, or "". */
char *sv_renderer_lua_methods(struct sv_renderer *renderer, const struct sv_summary *summary,
			      struct sv_error *err);
