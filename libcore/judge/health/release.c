/* The health of a release, by what Helm stored of it. */
#include "base/text.h"
#include "controller/status.h"
#include "judge/health/causes.h"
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

void sv_release_judge(const struct sv_summary *summary, const json_t *object, struct sv_ref ref,
		      const struct sv_release *stored, const char *why, struct sv_health *health)
{
	enum sv_feature_state deploy = sv_feature_state(summary, object, SV_FEATURE_HELM);
	enum sv_release_state state = stored ? stored->state : SV_RELEASE_UNINSTALLED;
	json_t *cause = NULL;
	if (state == SV_RELEASE_DEPLOYED && deploy >= SV_FEATURE_RETRYING) {
		sv_health_note(health, "release %s/%s itself is deployed, at version %s",
			       ref.namespace, ref.name, stored->version);
	} else if (state == SV_RELEASE_UNFINISHED) {
		cause = sv_health_cause_peek(health, SV_PROGRESSING, "ReleasePending",
					     "release %s/%s is %s", ref.namespace, ref.name,
					     stored->status);
	} else if (state == SV_RELEASE_FAILED) {
		cause = sv_health_cause_peek(health, SV_FAILED, "ReleaseFailed",
					     "release %s/%s failed: %s", ref.namespace, ref.name,
					     why);
		sv_cause_suggest_reconcile(cause, summary);
	} else if (state == SV_RELEASE_UNINSTALLED && deploy == SV_FEATURE_PROVISIONED &&
		   !may_be_uninstalled(summary, ref.name)) {
		cause = sv_health_cause_peek(health, SV_UNHEALTHY, "ReleaseMissing",
					     "release %s/%s was deployed, and is gone",
					     ref.namespace, ref.name);
		sv_cause_suggest_restoring(cause, summary, ref);
	}
	sv_json_set_text(cause, "feature", sv_feature_name_peek(SV_FEATURE_HELM));
	json_object_set_new(cause, "object", sv_ref_to_json(ref));
}
