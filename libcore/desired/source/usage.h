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

/* The ConfigMap of the controller's --lua-methods flag. Without the flag its name is empty. */
struct sv_ref sv_lua_methods_ref(const struct sv_renderer *renderer,
				 const struct sv_cluster *cluster);
/* Whether one of the summary's policyRefs is Lua, which those methods are put before. */
bool sv_summary_has_scripts(struct sv_renderer *renderer, const struct sv_summary *summary);
