/* The health of a release, by what Helm stored of it. */
#include "base/clock.h"
#include "base/text.h"
#include "controller/status.h"
#include "judge/health/causes.h"
#include "judge/health/progress.h"
#include "template/template.h"

/* A templated name cannot be told from the spec alone. */
static bool may_be_uninstalled(const struct sv_summary *summary, const char *name)
{
	sv_json_each(chart, sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM)) {
		const char *own = sv_text_at(chart, "releaseName");
		if (sv_equal(sv_text_at(chart, "helmChartAction"), "Uninstall") &&
		    (sv_equal(own, name) || sv_template_has_actions(own)))
			return true;
	}
	return false;
}

/* A deploy that is under way waits for hooks and pods for as long as the entry allows. */
static bool is_within_timeout(const struct sv_health_facts *facts,
			      const struct sv_release_case *release, int64_t began)
{
	const json_t *entry = sv_release_entry_peek(
		sv_spec_entries_peek(release->summary->spec, SV_FEATURE_HELM), release->ref);
	return facts->now - began < sv_release_timeout_seconds(entry);
}

static json_t *blame_pending(const struct sv_health_facts *facts,
			     const struct sv_release_case *release, bool deploying,
			     struct sv_health *health)
{
	int64_t began = sv_time_of(release->stored->deployed_at);
	json_t *cause = sv_health_await_peek(
		health, facts, began, !deploying || !is_within_timeout(facts, release, began),
		"ReleasePending", "release %s/%s is %s", release->ref.namespace, release->ref.name,
		release->stored->status);
	if (!deploying)
		sv_cause_advise(cause, "Sveltos is not deploying it: unless somebody else is, Helm "
				       "was interrupted, and only another deploy ends that");
	sv_cause_suggest_reconcile(cause, release->summary);
	return cause;
}

static json_t *blame_behind(const struct sv_health_facts *facts,
			    const struct sv_release_case *release, struct sv_health *health)
{
	if (sv_spec_sync_mode(release->summary->spec) == SV_SYNC_ONE_TIME) {
		sv_health_note(health,
			       "release %s/%s is at chart version %s; OneTime does not deploy %s",
			       release->ref.namespace, release->ref.name, release->stored->version,
			       release->other_version);
		return NULL;
	}
	int64_t asked_at = sv_later(sv_time_of(release->stored->deployed_at),
				    sv_feature_applied_at(release->object, SV_FEATURE_HELM));
	json_t *cause = sv_summary_await_peek(
		facts, release->summary, asked_at, health, "ReleaseOutdated",
		"release %s/%s is at chart version %s, and should be at %s", release->ref.namespace,
		release->ref.name, release->stored->version, release->other_version);
	sv_cause_suggest_reconcile(cause, release->summary);
	return cause;
}

void sv_release_judge(const struct sv_health_facts *facts, const struct sv_release_case *release,
		      struct sv_health *health)
{
	const struct sv_summary *summary = release->summary;
	const struct sv_release *stored = release->stored;
	struct sv_ref ref = release->ref;
	enum sv_feature_state deploy = sv_feature_state(summary, release->object, SV_FEATURE_HELM);
	enum sv_release_state state = stored ? stored->state : SV_RELEASE_UNINSTALLED;
	json_t *cause = NULL;
	if (state == SV_RELEASE_DEPLOYED && deploy >= SV_FEATURE_RETRYING) {
		sv_health_note(health, "release %s/%s itself is deployed, at version %s",
			       ref.namespace, ref.name, stored->version);
	} else if (state == SV_RELEASE_DEPLOYED && release->other_version) {
		cause = blame_behind(facts, release, health);
	} else if (state == SV_RELEASE_UNFINISHED) {
		cause = blame_pending(facts, release,
				      deploy == SV_FEATURE_PENDING || deploy == SV_FEATURE_RETRYING,
				      health);
	} else if (state == SV_RELEASE_FAILED) {
		cause = sv_health_cause_peek(health, SV_FAILED, "ReleaseFailed",
					     "release %s/%s failed: %s", ref.namespace, ref.name,
					     release->failure);
		sv_cause_since(cause, sv_time_of(stored->deployed_at));
		sv_cause_suggest_reconcile(cause, summary);
	} else if (state == SV_RELEASE_UNINSTALLED && deploy == SV_FEATURE_PROVISIONED &&
		   !may_be_uninstalled(summary, ref.name)) {
		cause = sv_health_cause_peek(health, SV_UNHEALTHY, "ReleaseMissing",
					     "release %s/%s was deployed, and is gone",
					     ref.namespace, ref.name);
		sv_cause_since(cause, sv_feature_applied_at(release->object, SV_FEATURE_HELM));
		sv_cause_suggest_restoring(cause, summary, ref);
	}
	health->unapplied |= cause && state != SV_RELEASE_UNINSTALLED;
	sv_json_set_text(cause, "feature", sv_feature_name_peek(SV_FEATURE_HELM));
	json_object_set_new(cause, "object", sv_ref_to_json(ref));
}
