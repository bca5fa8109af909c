#include "judge/reconcile/redeploy.h"

#include "base/text.h"
#include "controller/holds.h"
#include "controller/status.h"
#include "judge/reconcile/repair.h"
#include "report/note.h"
#include "report/place.h"

char *sv_release_entry_id(const json_t *entry)
{
	return sv_format("%s/%s", sv_text_at(entry, "releaseNamespace"),
			 sv_text_at(entry, "releaseName"));
}

static void add_entry(json_t *releases, const json_t *entry)
{
	sv_auto_free char *id = sv_release_entry_id(entry);
	/* Another summary manages it, and would not hear of this. */
	if (!sv_equal(sv_text_at(entry, "status"), "Conflict"))
		sv_json_add_unique(releases, id);
}

void sv_releases_add_reported(json_t *releases, const json_t *summary_object,
			      const json_t *drifted_charts)
{
	const json_t *entries = sv_at(summary_object, "status", "helmReleaseSummaries");
	json_auto_t *named = json_array();
	sv_json_each(chart, drifted_charts)
		add_entry(named, chart);
	json_auto_t *matching = json_array();
	sv_json_each(entry, entries) {
		sv_auto_free char *id = sv_release_entry_id(entry);
		if (sv_json_has_text(named, id))
			json_array_append_new(matching, json_deep_copy(entry));
	}
	sv_json_each(entry, json_array_size(matching) ? matching : entries)
		add_entry(releases, entry);
}

static bool is_ignored_mirror(const struct sv_redeploy_case *facts)
{
	const struct sv_resource_summary *agent_report = facts->agent_report;
	return agent_report && agent_report->routing == SV_ROUTING_UNLABELLED &&
	       agent_report->flagged[facts->feature];
}

static json_t *choose_releases(const struct sv_redeploy_case *facts)
{
	json_t *releases = json_array();
	bool reported = is_ignored_mirror(facts);
	sv_json_each(finding, facts->findings) {
		sv_auto_free char *id = sv_finding_release(finding);
		bool needed = sv_finding_needs_repair(finding);
		if (id && (needed || facts->force))
			sv_json_add_unique(releases, id);
		reported |= needed && !id;
	}
	if (reported) {
		json_auto_t *details = facts->agent_report
					       ? sv_resource_summary_details(facts->agent_report)
					       : NULL;
		sv_releases_add_reported(releases, facts->object,
					 sv_at(details, "driftedHelmCharts"));
	}
	sv_json_each(entry, sv_at(facts->object, "status", "helmReleaseSummaries"))
		if (!facts->by_object && (facts->force || sv_release_entry_fails(entry)))
			add_entry(releases, entry);
	sv_json_sort(releases, sv_json_compare_texts);
	return releases;
}

/* Sveltos' message, which may be "", or NULL when nothing of the feature has failed. */
static const char *failure_peek(const struct sv_redeploy_case *facts)
{
	if (sv_feature_state(facts->summary, facts->object, facts->feature) >= SV_FEATURE_RETRYING)
		return sv_text_at(sv_feature_status_peek(facts->object, facts->feature),
				  "failureMessage");
	sv_json_each(entry, sv_at(facts->object, "status", "helmReleaseSummaries"))
		if (facts->feature == SV_FEATURE_HELM && sv_release_entry_fails(entry))
			return sv_or(sv_text_at(entry, "failureMessage"),
				     sv_text_at(entry, "conflictMessage"));
	return NULL;
}

/* The controller stores a hash as soon as it queues a deploy. */
static bool is_unanswered(const struct sv_redeploy_case *facts)
{
	const json_t *entry = sv_feature_status_peek(facts->object, facts->feature);
	return sv_equal(sv_text_at(entry, "status"), "Provisioning") && !sv_at(entry, "hash") &&
	       sv_spec_entries_peek(facts->summary->spec, facts->feature);
}

static void refuse_if_held(const struct sv_redeploy_case *facts, json_t *item)
{
	sv_auto_health health = {0};
	const char *obstacle = sv_holds_clause_peek(
		sv_cluster_holds(facts->judge->fleet, facts->summary->cluster) &
		(SV_HOLD_CLUSTER_GONE | SV_HOLD_NOT_READY));
	if (sv_summary_judge_hold(facts->judge, facts->summary, facts->object, &health)) {
		const char *next = sv_text_at(health.root, "next");
		sv_repair_refuse(item, sv_text_at(health.root, "reason"), "%s%s%s",
				 sv_text_at(health.root, "message"), *next ? "; " : "", next);
	} else if (obstacle) {
		sv_repair_refuse(item, "ClusterNotReady", "%s, so Sveltos deploys nothing to it",
				 obstacle);
	}
}

static void add_cautions(const struct sv_redeploy_case *facts, json_t *item)
{
	const struct sv_cluster *cluster = facts->summary->cluster;
	const struct sv_controller *controller = sv_install_controller_peek(
		&facts->judge->fleet->install, SV_ROLE_ADDONS, cluster->shard);
	sv_auto_health health = {0};
	sv_cluster_judge(facts->judge, cluster, &health);
	if (health.root)
		sv_item_note(item, "%s", sv_text_at(health.root, "message"));
	if (controller && controller->stopped)
		sv_item_note(item, "the controller %s/%s has no available pod",
			     controller->namespace, controller->name);
	sv_json_each(cause, sv_at(item, "causes"))
		if (sv_finding_count_added(cause))
			sv_item_note(item, "Sveltos leaves fields that were added by hand; "
					   "--direct --remove-added removes them");
	if (sv_spec_sync_mode(facts->summary->spec) == SV_SYNC_ONE_TIME)
		sv_item_note(item, "although the profile is OneTime, all of its features are "
				   "deployed with today's sources");
}

/* The first of Drift, Failure, Forced and Unanswered that holds, or NULL. */
static const char *find_trigger(const struct sv_redeploy_case *facts)
{
	sv_json_each(finding, facts->findings)
		if (sv_finding_needs_repair(finding))
			return "Drift";
	if (facts->by_object && !facts->findings)
		return NULL;
	if (failure_peek(facts))
		return "Failure";
	if (facts->force && sv_spec_entries_peek(facts->summary->spec, facts->feature))
		return "Forced";
	return is_unanswered(facts) ? "Unanswered" : NULL;
}

json_t *sv_redeploy_plan(const struct sv_redeploy_case *facts)
{
	const char *trigger = find_trigger(facts);
	if (!trigger)
		return NULL;
	json_auto_t *item =
		sv_place_object(facts->summary, facts->feature, sv_summary_ref(facts->summary));
	sv_json_set_text(item, "method", "Controller");
	sv_json_set_text(item, "trigger", trigger);
	sv_json_each(finding, facts->findings)
		if (sv_finding_needs_repair(finding))
			json_array_append_new(sv_json_ensure_array_peek(item, "causes"),
					      sv_finding_brief(finding));
	const char *failure = failure_peek(facts);
	if (!sv_empty(failure)) {
		sv_auto_free char *text = sv_summary_quote(facts->judge, facts->summary, failure);
		sv_json_set_text(item, "failure", text);
	}
	refuse_if_held(facts, item);
	/* DryRun leaves features in this state, and so does a pause at the right moment. */
	if (!sv_repair_is_open(item))
		return sv_equal(trigger, "Unanswered") ? NULL : json_incref(item);

	json_auto_t *releases = facts->feature == SV_FEATURE_HELM ? choose_releases(facts) : NULL;
	if (json_array_size(releases))
		json_object_set(item, "releases", releases);
	if (is_ignored_mirror(facts))
		json_object_set_new(item, "report",
				    sv_ref_to_json(sv_resource_summary_ref(facts->agent_report)));
	add_cautions(facts, item);
	return json_incref(item);
}
