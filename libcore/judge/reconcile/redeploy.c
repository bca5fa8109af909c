#include "judge/reconcile/redeploy.h"

#include "base/text.h"
#include "controller/holds.h"
#include "controller/status.h"
#include "judge/health/summary.h"
#include "judge/reconcile/repair.h"
#include "judge/reconcile/status.h"
#include "report/quote.h"

static void add_entry(json_t *releases, const json_t *entry)
{
	sv_auto_free char *id = sv_release_entry_id(entry);
	/* Another summary manages it, and would not hear of this. */
	if (sv_release_entry_is_managed(entry))
		sv_json_add_unique(releases, id);
}

void sv_releases_add_reported(json_t *releases, const json_t *summary_object,
			      const json_t *drifted_charts)
{
	const json_t *entries = sv_release_entries_peek(summary_object);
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
	sv_each_finding(finding, facts->findings) {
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
	sv_json_each(entry, sv_release_entries_peek(facts->object))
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
	sv_json_each(entry, sv_release_entries_peek(facts->object))
		if (facts->feature == SV_FEATURE_HELM && sv_release_entry_fails(entry))
			return sv_or(sv_text_at(entry, "failureMessage"),
				     sv_text_at(entry, "conflictMessage"));
	return NULL;
}

static bool is_unanswered(const struct sv_redeploy_case *facts)
{
	const json_t *entry = sv_feature_status_peek(facts->object, facts->feature);
	return sv_equal(sv_text_at(entry, "status"), "Provisioning") &&
	       sv_reset_is_untaken(entry) &&
	       sv_spec_entries_peek(facts->summary->spec, facts->feature);
}

static void refuse_if_held(const struct sv_redeploy_case *facts, struct sv_finding *repair)
{
	sv_auto_health health = {0};
	const char *obstacle = sv_holds_clause_peek(
		sv_cluster_holds(facts->health.fleet, facts->summary->cluster) &
		(SV_HOLD_CLUSTER_GONE | SV_HOLD_NOT_READY | SV_HOLD_CAPI_VERSION));
	if (sv_summary_judge_hold(&facts->health, facts->summary, facts->object, &health)) {
		const char *next = sv_text_at(health.root, "next");
		sv_repair_refuse(repair, sv_text_at(health.root, "reason"), "%s%s%s",
				 sv_text_at(health.root, "message"), *next ? "; " : "", next);
	} else if (obstacle) {
		sv_repair_refuse(repair, "ClusterNotReady", "%s, so Sveltos deploys nothing to it",
				 obstacle);
	}
}

static void add_cautions(const struct sv_redeploy_case *facts, struct sv_finding *repair)
{
	const struct sv_cluster *cluster = facts->summary->cluster;
	const struct sv_controller *controller = sv_install_controller_peek(
		&facts->health.fleet->install, SV_ROLE_ADDONS, cluster->shard);
	sv_auto_health health = {0};
	sv_cluster_judge(&facts->health, cluster, &health);
	const char *heartbeat =
		sv_equal(sv_text_at(health.root, "reason"), "NoHeartbeat")
			? sv_text_at(cluster->object, "status", "agentLastReportTime")
			: "";
	if (health.root)
		sv_details_note(repair->details, "%s%s%s", sv_text_at(health.root, "message"),
				*heartbeat ? " since " : "", heartbeat);
	if (sv_cluster_holds(facts->health.fleet, cluster) & SV_HOLD_STOPPED)
		sv_details_note(repair->details, "the controller %s/%s has no available pod",
				controller->namespace, controller->name);
	sv_auto_free char *poll = sv_summary_next_poll(facts->object, facts->health.now);
	sv_json_set_text(repair->details, "notBefore", poll);
	sv_json_each(cause, sv_at(repair->details, "causes"))
		if (sv_fields_count_added(sv_at(cause, "fields")))
			sv_details_note(repair->details,
					"Sveltos leaves fields that were added by hand; "
					"--direct --remove-added removes them");
	if (sv_spec_sync_mode(facts->summary->spec) == SV_SYNC_ONE_TIME)
		sv_details_note(repair->details,
				"although the profile is OneTime, all of its features are "
				"deployed with today's sources");
}

/* The first of Drift, Failure, Forced and Unanswered that holds, or NULL. */
static const char *find_trigger(const struct sv_redeploy_case *facts)
{
	sv_each_finding(finding, facts->findings)
		if (sv_finding_needs_repair(finding))
			return "Drift";
	if (facts->by_object && !facts->findings.count)
		return NULL;
	if (failure_peek(facts))
		return "Failure";
	if (facts->force && sv_spec_entries_peek(facts->summary->spec, facts->feature))
		return "Forced";
	return is_unanswered(facts) ? "Unanswered" : NULL;
}

static void describe(const struct sv_redeploy_case *facts, const char *trigger, json_t *details)
{
	sv_json_set_text(details, "method", "Controller");
	sv_json_set_text(details, "trigger", trigger);
	sv_each_finding(finding, facts->findings)
		if (sv_finding_needs_repair(finding))
			json_array_append_new(sv_json_ensure_array_peek(details, "causes"),
					      sv_finding_brief(finding));
	sv_json_set_text(details, "failure",
			 sv_quote_peek(facts->health.quotes, facts->summary,
				       sv_or(failure_peek(facts), "")));
}

struct sv_finding sv_redeploy_plan(const struct sv_redeploy_case *facts)
{
	const char *trigger = find_trigger(facts);
	if (!trigger)
		return (struct sv_finding){0};
	sv_auto_finding repair = {
		sv_place_object(facts->summary, facts->feature, sv_summary_ref(facts->summary)),
		.details = json_object()};
	describe(facts, trigger, repair.details);
	refuse_if_held(facts, &repair);
	/* DryRun leaves features unanswered, and so does a pause at the right moment. */
	if (repair.verdict)
		return sv_equal(trigger, "Unanswered") ? (struct sv_finding){0}
						       : sv_finding_share(&repair);
	json_auto_t *releases = facts->feature == SV_FEATURE_HELM ? choose_releases(facts) : NULL;
	if (json_array_size(releases))
		json_object_set(repair.details, "releases", releases);
	if (is_ignored_mirror(facts))
		json_object_set_new(repair.details, "report",
				    sv_ref_to_json(sv_resource_summary_ref(facts->agent_report)));
	add_cautions(facts, &repair);
	return sv_finding_share(&repair);
}

void sv_redeploy_weigh_gate(struct sv_finding *repair, struct sv_gate gate, bool may_open)
{
	if (gate.closed && !may_open)
		sv_repair_refuse(
			repair, "PreDeployCheck",
			"Sveltos deploys nothing while %s. Mend that, use --direct, or add "
			"--force to leave the request standing",
			gate.clause);
	else if (gate.clause)
		sv_details_note(repair->details, "the deploy waits for checks, and %s",
				gate.clause);
}
