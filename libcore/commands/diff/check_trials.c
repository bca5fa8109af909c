#include "commands/diff/check_trials.h"

#include "commands/diff/errors/audit.h"
#include "commands/diff/proposed/location.h"
#include "controller/check_rules.h"
#include "desired/lint.h"
#include "judge/gate/blame.h"
#include "judge/readiness/readiness.h"
#include "lua/vet.h"
#include "report/mask.h"
#include "scan/checks.h"
#include "scan/run.h"

/* A script that fails does so on the first few as well, and each run may take seconds. */
#define MOST_SAMPLES 8

struct trial {
	const struct sv_plan *plan;
	const struct sv_intent *intent;
	struct sv_diff_job *diff;
	const json_t *found; /* of sv_lint_scripts() */
	const json_t *check;
};

/*
 * The script of a stranger must not see a Secret's value, which failing or not would spell out. And
 * an object that changes, or is on its way up, may yet get the field that the script misses.
 */
static bool is_sample(const struct trial *trial, const struct sv_step *step)
{
	if (step->intent != trial->intent || step->action != SV_NO_ACTION || step->local ||
	    !step->wanted || !step->live || !sv_check_selects(trial->check, step->live))
		return false;
	sv_auto_readiness state =
		sv_readiness_of(step->live, sv_run_now(trial->diff->job->scan->run));
	if (state.verdict != SV_HEALTHY)
		return false;
	sv_auto_mask mask = {0};
	sv_mask_add_wanted(&mask, step->intent->parts[step->feature]->desired, step->wanted);
	json_auto_t *shown = sv_mask_object(&mask, step->live);
	return !mask.guarded && sv_json_equal(shown, step->live);
}

static bool raises(const json_t *check, const json_t *object, struct sv_error *err)
{
	json_auto_t *result = sv_check_judge("script", sv_text_at(check, "script"),
					     sv_at(check, "evaluateCEL"), object, err);
	return !result && err->code == SV_RENDER_FAILED;
}

static bool fails_anyway(const struct trial *trial, const json_t *object)
{
	const struct sv_audit audit =
		sv_preview_audit(trial->diff->preview, trial->diff->job->scan, NULL);
	json_auto_t *scripts =
		sv_audit_former_scripts(&audit, sv_ref_of(trial->intent->summary->profile->object));
	sv_json_each(found, scripts) {
		sv_auto_error ignored = {0};
		if (!sv_true_at(found, "deletes") &&
		    sv_check_selects(sv_at(found, "check"), object) &&
		    raises(sv_at(found, "check"), object, &ignored))
			return true;
	}
	return !sv_audit_former_scan_peek(&audit);
}

static void publish(const struct trial *trial, const struct sv_step *step, const char *failure)
{
	const struct sv_summary *summary = trial->intent->summary;
	struct sv_diff_job *diff = trial->diff;
	struct sv_ref profile = sv_ref_of(summary->profile->object);
	sv_auto_free char *what = sv_ref_describe(sv_step_ref(step));
	sv_auto_free char *message = sv_format("%s cannot run on %s: %s",
					       sv_text_at(trial->found, "label"), what, failure);
	enum sv_feature feature = sv_feature_from_name(sv_text_at(trial->check, "featureID"));
	struct sv_finding error =
		sv_local_error(sv_place_object(summary, feature, profile), message);
	const char *of_script = sv_text_at(trial->found, "pointer");
	sv_auto_free char *of_rules = sv_format(
		"%.*s/evaluateCEL", (int)(strrchr(of_script, '/') - of_script), of_script);
	sv_locate(error.details, &diff->preview->changes, profile,
		  *sv_text_at(trial->check, "script") ? of_script : of_rules,
		  sv_line_named_in(failure));
	sv_findings_add(diff->job->findings, error);
}

static void try_on_samples(const struct trial *trial)
{
	size_t tried = 0;
	for (size_t i = 0; i < trial->plan->count && tried < MOST_SAMPLES; i++) {
		const struct sv_step *step = trial->plan->steps[i];
		if (!is_sample(trial, step))
			continue;
		tried++;
		sv_auto_error err = {0};
		if (raises(trial->check, step->live, &err) && !fails_anyway(trial, step->live)) {
			publish(trial, step, err.text);
			return;
		}
	}
}

/*
 * A delete check looks at objects on their way out. One that no object could pass has its Error
 * already, once for all clusters.
 */
static bool is_worth_trying(const struct trial *trial)
{
	const struct sv_lua_script script = {"script", sv_text_at(trial->check, "script")};
	enum sv_feature feature = sv_feature_from_name(sv_text_at(trial->check, "featureID"));
	sv_auto_error ignored = {0};
	const json_t *rules = sv_at(trial->check, "evaluateCEL");
	sv_json_each(rule, rules)
		if (!sv_check_rule_vet(sv_text_at(rule, "rule"), &ignored))
			return false;
	return (*script.text || json_array_size(rules)) && !sv_true_at(trial->found, "deletes") &&
	       feature != SV_FEATURE_COUNT && trial->intent->parts[feature] &&
	       sv_lua_vet_check(&script, sv_text_at(trial->check, "kind"), &ignored);
}

static void try_checks(struct trial trial)
{
	json_auto_t *scripts = sv_lint_scripts(trial.intent->summary->profile->object);
	sv_json_each(found, scripts) {
		trial.found = found;
		trial.check = sv_at(found, "check");
		if (is_worth_trying(&trial))
			try_on_samples(&trial);
	}
}

void sv_check_trials_run(const struct sv_plan *plan, struct sv_diff_job *diff)
{
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		const json_t *profile = intent->summary->profile->object;
		if (intent->aim == SV_AIM_DEPLOY && intent->summary->selected && profile &&
		    sv_proposed_peek(&diff->preview->changes, sv_ref_of(profile)))
			try_checks((struct trial){plan, intent, diff});
	}
}
