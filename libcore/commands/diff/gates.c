/* The checks that a deploy or a removal waits for, run now. */
#include "base/text.h"
#include "commands/diff/preview.h"
#include "controller/spec_copy.h"
#include "judge/gate/prerequisites.h"
#include "scan/checks.h"

#define BEFORE_DEPLOY "preDeployChecks"
#define BEFORE_DELETE "preDeleteChecks"

/* Single objects are pruned without delete checks. An upgrade's deletions are among those. */
static bool waits_for(const struct sv_step *step, const struct sv_intent *intent,
		      const struct sv_check *check)
{
	if (step->intent != intent || !sv_step_changes(step) ||
	    !sv_equal(sv_feature_name_peek(step->feature), sv_text_at(check->spec, "featureID")))
		return false;
	bool deploys = intent->aim == SV_AIM_DEPLOY;
	if (check->needs_match)
		return deploys;
	return !deploys || (step->release && step->release->uninstall);
}

static bool is_awaited(const struct sv_plan *plan, const struct sv_intent *intent,
		       const struct sv_check *check)
{
	for (size_t i = 0; i < plan->count; i++)
		if (waits_for(plan->steps[i], intent, check))
			return true;
	return false;
}

/* Whether a file brings the check. */
static bool is_proposed(const struct sv_scan *scan, const struct sv_intent *intent,
			const char *list, const json_t *spec)
{
	const struct sv_summary *summary = intent->summary;
	sv_json_each(deployed, intent->present ? sv_at(intent->present->spec, list) : NULL)
		if (sv_spec_is_copy(summary->cluster, spec, deployed))
			return false;
	return sv_cache_overlays(scan->access.cache, sv_ref_of(summary->profile->object));
}

/* NULL when it passes. */
static char *describe(const struct sv_check *check)
{
	const char *list = check->needs_match ? BEFORE_DEPLOY : BEFORE_DELETE;
	const char *name = sv_text_at(check->spec, "name");
	if (check->failure)
		return sv_format("held back: %s of %s %s", name, list, check->failure);
	if (check->error.code)
		return sv_format("it waits for %s of %s, which could not be run: %s", name, list,
				 check->error.text);
	sv_auto_free char *parts = sv_json_join(check->left_out, " and ");
	return *parts ? sv_format("it waits for %s of %s, whose %s cannot be run from here", name,
				  list, parts)
		      : NULL;
}

static void run(struct sv_diff_job *diff, const struct sv_intent *intent, struct sv_check *checks,
		size_t count)
{
	sv_auto_error err = {0};
	struct sv_api *api = sv_client_api_peek(diff->job->client, intent->summary, &err);
	if (api)
		sv_checks_run(api, checks, count);
	for (size_t i = 0; !api && i < count; i++)
		sv_error_copy(&checks[i].error, &err);
}

static void check_intent(struct sv_plan *plan, struct sv_diff_job *diff,
			 const struct sv_intent *intent)
{
	sv_auto_free struct sv_check *checks = NULL;
	size_t count = 0;
	int64_t script_ms = 0;
	for (int deploy = 1; deploy >= 0; deploy--) {
		const char *list = deploy ? BEFORE_DEPLOY : BEFORE_DELETE;
		sv_json_each(spec, sv_at(intent->summary->spec, list)) {
			struct sv_check check = {
				diff->job->scan,
				intent->summary,
				spec,
				&script_ms,
				.needs_match = deploy,
				.untrusted = is_proposed(diff->job->scan, intent, list, spec)};
			if (is_awaited(plan, intent, &check))
				*SV_APPEND(checks, count) = check;
		}
	}
	if (count)
		run(diff, intent, checks, count);
	for (size_t i = 0; i < count; i++) {
		sv_auto_free char *note = describe(&checks[i]);
		for (size_t j = 0; note && j < plan->count; j++) {
			if (!waits_for(plan->steps[j], intent, &checks[i]))
				continue;
			sv_step_note(plan->steps[j], "%s", note);
			plan->steps[j]->fails_check |= checks[i].failure != NULL;
		}
		sv_check_clear(&checks[i]);
	}
}

void sv_gates_check(struct sv_plan *plan, struct sv_diff_job *diff)
{
	sv_prerequisites_weigh(plan);
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		if (intent->summary->selected && !intent->local_only)
			check_intent(plan, diff, intent);
	}
}
