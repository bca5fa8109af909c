#include "judge/reconcile/repair.h"

#include "base/text.h"
#include "judge/drift/drift.h"

void sv_repair_refuse(struct sv_finding *repair, const char *reason, const char *format, ...)
{
	sv_auto_free char *outcome = SV_FORMATTED(format);
	sv_json_set_text(repair->details, "reason", reason);
	sv_finding_settle(repair, SV_REFUSED, "%s", outcome);
}

void sv_repair_fail(struct sv_finding *repair, const struct sv_error *err)
{
	if (err->code == SV_EXPIRED)
		sv_finding_settle(repair, SV_CHANGED_MEANWHILE, "%s; run reconcile again",
				  err->text);
	else if (err->code == SV_CANCELLED)
		sv_finding_settle(repair, SV_INTERRUPTED, "%s; run reconcile again", err->text);
	else
		sv_finding_settle(repair, SV_CHANGE_FAILED, "%s", err->text);
}

bool sv_finding_needs_repair(const struct sv_finding *finding)
{
	return sv_drift_is_repairable(finding->verdict) && !finding->accepted;
}

json_t *sv_finding_brief(const struct sv_finding *finding)
{
	json_t *brief = sv_place_to_json(
		(struct sv_place){.object = finding->place.object, .local = finding->place.local});
	sv_json_set_text(brief, "verdict", sv_verdict_name_peek(finding->verdict));
	sv_json_copy_member(brief, finding->details, "message");
	sv_json_copy_member(brief, finding->details, "fields");
	return brief;
}

size_t sv_fields_count_added(const json_t *fields)
{
	size_t count = 0;
	sv_json_each(field, fields)
		count += sv_true_at(field, "survivesRedeploy");
	return count;
}

char *sv_finding_release(const struct sv_finding *finding)
{
	const json_t *source = sv_at(finding->details, "source");
	struct sv_ref release = source ? sv_ref_from_json(source) : finding->place.object;
	return sv_equal(release.kind, "HelmRelease")
		       ? sv_format("%s/%s", release.namespace, release.name)
		       : NULL;
}

const char *sv_summary_change_peek(const struct sv_summary *summary, const json_t *fresh)
{
	json_auto_t *judged = sv_summary_object(summary);
	if (!sv_equal(sv_text_at(fresh, "metadata", "uid"), sv_text_at(judged, "metadata", "uid")))
		return "its ClusterSummary was replaced meanwhile";
	if (sv_object_is_deleting(fresh))
		return "its ClusterSummary is now being deleted";
	if (sv_integer_at(fresh, "metadata", "generation") !=
	    sv_integer_at(judged, "metadata", "generation"))
		return "its profile changed meanwhile";
	if (!summary->paused && sv_object_has_annotation(fresh, SV_CAPI_GROUP "/paused"))
		return "its ClusterSummary was paused meanwhile";
	return NULL;
}

void sv_repair_conclude(struct sv_finding *repair, struct sv_finding_list remaining,
			const char *unseen)
{
	bool only_added = true;
	sv_each_finding(finding, remaining) {
		/* The agent also flags the repair itself, so what can be seen decides. */
		if ((finding->verdict == SV_REPORTED && !unseen) || finding->accepted)
			continue;
		const json_t *fields = sv_at(finding->details, "fields");
		only_added &= json_array_size(fields) &&
			      sv_fields_count_added(fields) == json_array_size(fields);
		json_array_append_new(sv_json_ensure_array_peek(repair->details, "remaining"),
				      sv_finding_brief(finding));
	}
	if (repair->verdict == SV_TIMED_OUT)
		return;
	if (sv_at(repair->details, "remaining"))
		sv_finding_settle(repair, SV_STILL_DIFFERENT, "%s",
				  only_added ? "fields that were added by hand stay; --direct "
					       "--remove-added removes them"
					     : "it was deployed again and still differs; kubectl "
					       "sveltos drift shows who wrote what");
	else if (unseen)
		sv_details_note(repair->details, "it could not be compared again: %s", unseen);
	else
		sv_finding_settle(repair, SV_REPAIRED, "%s", "");
}
