/* The verdicts on a Helm release as a whole, and on a flag that no object explains. */
#include "base/text.h"
#include "controller/status.h"
#include "fleet/identity.h"
#include "judge/drift/drift.h"

bool sv_drift_records_release(const struct sv_drift_case *facts,
			      const struct sv_wanted_release *release)
{
	return sv_release_entry_peek(sv_at(facts->record, "charts"),
				     sv_release_ref(release->namespace, release->name));
}

bool sv_drift_is_only_previewed(const struct sv_drift_case *facts,
				const struct sv_wanted_release *release)
{
	return release && sv_drift_is_dry_run(facts->part->summary) && !facts->record_error &&
	       !sv_drift_records_release(facts, release);
}

static void judge_replaced(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			   const struct sv_wanted_release *release)
{
	if (release->action == SV_RELEASE_UPDATE ||
	    (release->action == SV_RELEASE_UPGRADE && !release->version_replaced))
		sv_drift_decide_both(verdict, facts, release->reason);
	verdict->verdict = SV_MODIFIED;
	if (release->values_skipped) {
		verdict->message = sv_copy(
			"it lacks an edit of its values that Sveltos takes for deployed, as after "
			"a restart of the controller; kubectl sveltos diff shows it");
		return;
	}
	verdict->message =
		release->version_replaced
			? sv_format(
				  "it was moved to chart version %s outside Sveltos; the profile "
				  "has %s",
				  release->stored->version,
				  sv_release_shown_peek(release, "chartVersion", release->version))
			: sv_copy("it was upgraded or rolled back outside Sveltos, to values or "
				  "objects that are not the profile's; kubectl sveltos diff shows "
				  "them");
}

struct sv_drift_verdict sv_drift_judge_release(const struct sv_drift_case *facts,
					       const struct sv_wanted_release *release)
{
	struct sv_drift_verdict verdict = {0};
	const struct sv_summary *summary = facts->part->summary;
	if (release->action == SV_RELEASE_UNKNOWN || summary->deleting ||
	    sv_drift_is_only_previewed(facts, release))
		return verdict;
	if (release->values_replaced || release->version_replaced) {
		judge_replaced(&verdict, facts, release);
		return verdict;
	}
	if (release->action == SV_RELEASE_NOTHING)
		return verdict;
	if (release->action == SV_RELEASE_INSTALL && !release->pulled &&
	    sv_drift_records_release(facts, release)) {
		sv_drift_decide(&verdict, SV_MISSING,
				"installed earlier, and Helm no longer has the release");
		return verdict;
	}
	sv_drift_decide_pending(&verdict, facts, release->reason);
	return verdict;
}

struct sv_drift_verdict sv_drift_judge_flag(const struct sv_drift_case *facts)
{
	struct sv_drift_verdict verdict = {.notes = json_array()};
	sv_drift_decide(
		&verdict, SV_REPORTED,
		!facts->part->unreached.code
			? "Sveltos' agent reports drift, but no object is seen to differ"
			: "Sveltos' agent reports drift; which objects cannot be seen without "
			  "a way into the cluster");
	sv_json_each(resource, sv_at(facts->agent_details, "driftedResources")) {
		sv_auto_free char *name = sv_ref_describe(sv_ref_from_json(resource));
		if (sv_one_of(sv_text_at(resource, "featureID"), "",
			      sv_feature_name_peek(facts->part->feature)))
			json_array_append_new(verdict.notes,
					      sv_json_format("the agent names %s", name));
	}
	sv_json_each(chart, sv_at(facts->agent_details, "driftedHelmCharts"))
		if (facts->part->feature == SV_FEATURE_HELM)
			json_array_append_new(verdict.notes,
					      sv_json_format("the agent names the release %s/%s",
							     sv_text_at(chart, "releaseNamespace"),
							     sv_text_at(chart, "releaseName")));
	return verdict;
}
