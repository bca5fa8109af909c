#include "judge/gate/prerequisites.h"

#include "base/text.h"

/* Why the profile is not provisioned by the time it is needed, leaving its own dependencies aside.
 */
static const char *obstacle_peek(const struct sv_intent *needed, bool would_fail)
{
	if (would_fail && (needed->touched || !sv_intent_is_provisioned(needed)))
		return sv_intent_is_failing(needed) ? "is failing" : "would fail";
	if (sv_intent_is_provisioned(needed))
		return NULL;
	if (sv_intent_is_dry_run(needed))
		return "is in DryRun";
	if (!sv_intent_is_failing(needed))
		return NULL;
	return needed->touched ? "is failing now, unless this change cures that" : "is failing";
}

struct chain {
	const struct sv_intents *intents;
	const bool *would_fail;
	bool *visited;
};

/* The first cause at or below `needed`, as a clause; or NULL. */
static char *find_cause(const struct chain *chain, const struct sv_intent *needed)
{
	size_t index = needed ? (size_t)(needed - chain->intents->all) : 0;
	if (!needed || needed->aim != SV_AIM_DEPLOY || chain->visited[index])
		return NULL;
	chain->visited[index] = true;
	const char *obstacle = obstacle_peek(needed, chain->would_fail[index]);
	if (obstacle || sv_intent_is_provisioned(needed))
		return sv_copy(obstacle);
	sv_json_each(entry, sv_at(needed->summary->spec, "dependsOn")) {
		const char *name = sv_json_text_peek(entry);
		sv_auto_free char *cause =
			find_cause(chain, sv_intents_dependency_peek(chain->intents, needed, name));
		if (cause)
			return sv_starts(cause, "waits for")
				       ? sv_copy(cause)
				       : sv_format("waits for %s, which %s", name, cause);
	}
	/* One that is new to the cluster is simply deployed first. */
	return needed->present ? sv_copy("is not provisioned yet") : NULL;
}

void sv_prerequisites_weigh(const struct sv_plan *plan)
{
	const struct sv_intents *intents = &plan->intents;
	sv_auto_free bool *would_fail = sv_plan_failures(plan);
	sv_auto_free bool *visited = sv_alloc(intents->count + 1, sizeof(bool));
	for (size_t i = 0; i < intents->count; i++) {
		const struct sv_intent *intent = &intents->all[i];
		if (intent->aim != SV_AIM_DEPLOY)
			continue;
		sv_json_each(entry, sv_at(intent->summary->spec, "dependsOn")) {
			const char *name = sv_json_text_peek(entry);
			memset(visited, 0, intents->count * sizeof(bool));
			sv_auto_free char *cause =
				find_cause(&(struct chain){intents, would_fail, visited},
					   sv_intents_dependency_peek(intents, intent, name));
			if (cause)
				json_array_append_new(
					intent->holds,
					sv_json_format("held back: it depends on %s, which %s",
						       name, cause));
		}
	}
}
