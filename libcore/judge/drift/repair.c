/* Whether Sveltos will put an object back, and if not, why and what would. */
#include "base/clock.h"
#include "base/text.h"
#include "controller/compat/charts.h"
#include "controller/status.h"
#include "doc/pointer.h"
#include "judge/drift/chart_pass.h"
#include "judge/drift/drift.h"

/* The agent flags an edit within seconds and the repair follows within half a minute. */
#define UNFLAGGED_SECONDS 120
/* Long enough for a deploy that queues behind others, or waits for a chart. */
#define OVERDUE_SECONDS 900

const char *sv_drift_hold_peek(const struct sv_drift_case *facts)
{
	/* A source's edit reaches a paused profile, and a OneTime one that has yet to deploy. */
	unsigned holds = facts->holds & ~SV_HOLD_PROFILE_PAUSED;
	if (!sv_feature_is_deployed(facts->part->summary, facts->summary_object,
				    facts->part->feature))
		holds &= ~SV_HOLD_ONE_TIME;
	return sv_holds_clause_peek(holds);
}

/* The drift of one verdict, summed up. */
struct drift_tally {
	size_t all;
	size_t surviving;
	size_t unseen; /* by the agent */
	int64_t newest;
	int64_t newest_repairable;
};

static bool agent_misses(const struct sv_pair *pair, const char *path)
{
	return sv_pointer_within(path, "/metadata/finalizers") ||
	       sv_pointer_within(path, "/metadata/ownerReferences") ||
	       (sv_pointer_within(path, "/metadata/annotations") &&
		sv_object_is(pair->wanted->object, "", "ConfigMap"));
}

static struct drift_tally count_drift(const struct sv_pair *pair,
				      const struct sv_comparison *comparison)
{
	struct drift_tally tally = {0};
	for (size_t i = 0; pair && i < comparison->count; i++) {
		const struct sv_difference *difference = &comparison->all[i];
		if (difference->standing != SV_STANDING_DRIFT)
			continue;
		tally.all++;
		tally.surviving += difference->survives;
		tally.unseen += agent_misses(pair, difference->path);
		int64_t time = sv_time_of(difference->time);
		tally.newest = sv_later(tally.newest, time);
		if (!difference->survives)
			tally.newest_repairable = sv_later(tally.newest_repairable, time);
	}
	return tally;
}

static const char *why_unwatched(const struct sv_drift_case *facts, const struct sv_pair *pair,
				 const struct drift_tally *tally)
{
	if (facts->agent_stopped &&
	    !(facts->agent_report && facts->agent_report->flagged[facts->part->feature]))
		return "the cluster's drift agent is not running";
	if (!pair)
		return NULL;
	if (pair->wanted->local)
		return "Sveltos does not watch objects in the management cluster";
	if (pair->wanted->crd_rule && pair->wanted->crd_rule != SV_CRD_SHIPPED)
		return "the drift agent does not watch a chart's crds/";
	if (tally->all && tally->unseen == tally->all)
		return "the drift agent does not look at finalizers, owner references or a "
		       "ConfigMap's annotations";
	if (facts->part->summary->cluster->pull || facts->agent_reports_unread ||
	    sv_resource_summary_lists(facts->agent_details, facts->part->feature, pair->found.ref))
		return NULL;
	if (facts->holds & SV_HOLD_FAILING)
		return "the drift agent watches nothing of a feature whose deploy failed";
	return facts->agent_report ? "the drift agent was not told to watch this object"
				   : "no ResourceSummary tells the drift agent what to watch";
}

static const char *failure_clause_peek(struct sv_release_fate fate)
{
	return fate.loops ? "its chartVersion is no plain version, so Sveltos upgrades it to the "
			    "newest match, fails, and retries without end"
			  : "for the profile's extras, Sveltos since v1.12 applies its objects to "
			    "the management cluster, or fails for lack of rights there";
}

/* Says whether the pass over the charts would not put it back. */
static bool describe_failing_pass(const struct sv_drift_case *facts,
				  const struct sv_wanted_release *release,
				  const struct sv_pair *pair, struct sv_buffer *message)
{
	struct sv_chart_pass pass = {facts->install, facts->part->desired};
	struct sv_release_fate fate = sv_release_fate(&pass, release);
	const struct sv_wanted_release *blocker = sv_release_blocker_peek(&pass, release);
	if (blocker)
		sv_buffer_format(message, "the deploy stops at the release %s/%s: %s",
				 blocker->namespace, blocker->name,
				 failure_clause_peek(sv_release_fate(&pass, blocker)));
	else if (fate.uninstalled >= SV_LIKELY)
		sv_buffer_format(message, "the release %s", fate.uninstalled_since);
	else if (pair)
		sv_buffer_add(message,
			      sv_or(sv_release_neglect_peek(&pass, release, pair->found.ref,
							    !pair->found.live),
				    ""));
	return message->length;
}

static const char *find_obstacle(const struct sv_drift_case *facts, const struct sv_pair *pair,
				 const struct sv_wanted_release *release,
				 const struct drift_tally *tally, struct sv_buffer *message)
{
	enum sv_sync_mode mode = sv_spec_sync_mode(facts->part->summary->spec);
	if (facts->holds & SV_HOLD_PAUSED) {
		sv_buffer_format(message, "%s, and Sveltos does nothing until it is resumed",
				 sv_holds_clause_peek(facts->holds & SV_HOLD_PAUSED));
		return "Paused";
	}
	if (mode == SV_SYNC_DRY_RUN)
		sv_buffer_add(message, "the profile is in DryRun, which deploys nothing");
	else if (mode != SV_SYNC_DRIFT_DETECTION)
		sv_buffer_format(message, "syncMode is %s, so Sveltos does not look for drift",
				 mode == SV_SYNC_ONE_TIME ? "OneTime" : "Continuous");
	if (mode != SV_SYNC_DRIFT_DETECTION)
		return "DetectionOff";
	const char *why = why_unwatched(facts, pair, tally);
	if (why) {
		sv_buffer_add(message, why);
		return "NotWatched";
	}
	why = facts->agent_report
		      ? sv_resource_summary_ignored_peek(facts->agent_report, facts->now)
		      : NULL;
	if (why || facts->obstacle) {
		sv_buffer_format(message, "the controller ignores the drift report: %s",
				 why ? why : facts->obstacle);
		return "ReportIgnored";
	}
	why = sv_holds_clause_peek(facts->holds & ~SV_HOLD_PROFILE_PAUSED);
	if (why) {
		sv_buffer_add(message, why);
		return "RepairFailing";
	}
	if (facts->gate.closed) {
		sv_buffer_format(message, "Sveltos deploys nothing while %s", facts->gate.clause);
		return "RepairFailing";
	}
	if (release && describe_failing_pass(facts, release, pair, message))
		return "RepairFailing";
	if (tally->all && tally->surviving == tally->all) {
		sv_buffer_add(message, "deploying again leaves fields that others added");
		return "AddedField";
	}
	return NULL;
}

/* Since when Sveltos should have been at the repair, if that is too long ago; else 0. */
static int64_t overdue_since(const struct sv_drift_case *facts, const struct drift_tally *tally)
{
	const struct sv_summary *summary = facts->part->summary;
	const struct sv_resource_summary *report = facts->agent_report;
	const json_t *entry = sv_feature_status_peek(facts->summary_object, facts->part->feature);
	/* A deleted object has no time of its own, but its flag has, and then the reset. */
	int64_t since = tally->newest_repairable;
	if (report && report->flagged[facts->part->feature])
		since = sv_later(since, report->flagged_at);
	else if (entry && !sv_at(entry, "hash"))
		since = sv_later(since, summary->writes.status);
	else if (!sv_feature_is_deployed(summary, facts->summary_object, facts->part->feature))
		since = sv_later(since, report ? report->written_at : summary->writes.status);
	/* The cluster may only just have been resumed. */
	since = since ? sv_later(since, summary->cluster->writes.spec) : 0;
	return facts->now - since >= OVERDUE_SECONDS ? since : 0;
}

static void describe_promise(const struct sv_drift_case *facts, const struct drift_tally *tally,
			     bool overdue, struct sv_buffer *message)
{
	bool flagged = facts->agent_report && facts->agent_report->flagged[facts->part->feature];
	if (overdue)
		sv_buffer_add(message, "the repair is overdue: ");
	if (flagged)
		sv_buffer_add(message, "the drift is flagged, and ");
	sv_buffer_add(message, overdue ? "Sveltos should long have put it back"
				       : "Sveltos should put it back");
	if (tally->surviving)
		sv_buffer_add(message, ", all but the added fields");
	/* The controller lowers the flag when it resets the feature, and may deploy much later. */
	const json_t *entry = sv_feature_status_peek(facts->summary_object, facts->part->feature);
	bool heard = flagged || (entry && !sv_at(entry, "hash"));
	if (!heard && tally->newest && facts->now - tally->newest > UNFLAGGED_SECONDS)
		sv_buffer_format(message,
				 "; %sthe edit is old and not flagged, so it may have been missed",
				 overdue ? "" : "but ");
	if (facts->gate.clause)
		sv_buffer_format(message, "; it waits for checks, and %s", facts->gate.clause);
	if (facts->agent_reports_unread)
		sv_buffer_add(message, "; whether its agent watches this object could not be read");
	else if (facts->agent_report && facts->agent_report->routing == SV_ROUTING_UNLABELLED)
		sv_buffer_add(message, "; older agentless controllers ignore pull-mode reports");
}

/* What else the controller's own repair does to the release. */
static void describe_aftermath(const struct sv_drift_case *facts,
			       const struct sv_wanted_release *release, struct sv_buffer *message)
{
	struct sv_release_fate fate = sv_release_fate(
		&(struct sv_chart_pass){facts->install, facts->part->desired}, release);
	if (fate.loops || fate.misdirected)
		sv_buffer_format(message, ". Beware of the release: %s", failure_clause_peek(fate));
}

json_t *sv_drift_groups_by_name(const struct sv_part *part)
{
	json_t *kinds = json_object();
	for (size_t i = 0; i < part->desired->objects.count; i++) {
		struct sv_ref ref = sv_ref_of(part->desired->objects.all[i].object);
		sv_auto_free char *group = sv_group_of(ref.api_version);
		json_t *names = sv_json_ensure_object_peek(kinds, ref.kind);
		json_object_set_new(sv_json_ensure_object_peek(names, ref.name), group,
				    json_true());
	}
	return kinds;
}

static char *repair_command(const struct sv_drift_case *facts, struct sv_ref ref,
			    const struct sv_drift_verdict *verdict, const struct drift_tally *tally)
{
	const struct sv_summary *summary = facts->part->summary;
	if (facts->holds & (SV_HOLD_DELETING | SV_HOLD_DRY_RUN))
		return NULL;
	if (verdict->verdict == SV_REPORTED) {
		sv_auto_free char *flags = sv_place_flags(summary);
		return sv_format("kubectl sveltos reconcile %s", flags);
	}
	/* KIND/NAME alone would also select a namesake of another group. */
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_auto_free char *kind = sv_lower(ref.kind);
	sv_auto_free char *word = NULL;
	if (*ref.api_version && json_object_size(sv_at(facts->groups, ref.kind, ref.name)) > 1)
		word = sv_format("%s.%s.%s/%s", kind, sv_version_of_peek(ref.api_version), group,
				 ref.name);
	sv_auto_free char *command = sv_place_repair_command(summary, ref, word);
	return sv_format("%s%s", command, tally->surviving ? " --remove-added" : "");
}

json_t *sv_drift_repair(const struct sv_drift_case *facts, struct sv_ref ref,
			const struct sv_pair *pair, const struct sv_drift_verdict *verdict)
{
	struct drift_tally tally = count_drift(pair, &verdict->comparison);
	struct sv_chart_pass pass = {facts->install, facts->part->desired};
	const struct sv_wanted_release *release =
		pair ? pair->wanted->release : sv_chart_pass_release_peek(&pass, ref);
	sv_auto_buffer message = {0};
	/* An upgrade that replaces the object takes the added fields too. */
	struct drift_tally deployed = tally;
	if (release && !release->pulled &&
	    sv_compat_upgrade_method(facts->part->summary->cluster, release->entry) ==
		    SV_UPGRADE_REPLACES)
		deployed.surviving = 0;
	const char *reason = find_obstacle(facts, pair, release, &deployed, &message);
	sv_auto_free char *poll =
		reason ? NULL : sv_summary_next_poll(facts->summary_object, facts->now);
	int64_t late = reason || poll ? 0 : overdue_since(facts, &deployed);
	sv_auto_free char *late_text = late ? sv_time_format(late) : NULL;
	if (!reason)
		describe_promise(facts, &deployed, late, &message);
	if (poll)
		sv_buffer_add(&message, "; it waits for the summary's nextReconcileTime, its next "
					"poll of a remoteURL");
	if (!reason && release)
		describe_aftermath(facts, release, &message);
	json_t *repair = json_pack("{s:b, s:s}", "automatic", !reason, "reason",
				   reason ? reason : "WillRepair");
	sv_json_set_text(repair, "message", message.data);
	sv_json_set_text(repair, "notBefore", poll);
	sv_json_set_text(repair, "overdueSince", late_text);
	sv_auto_free char *command = repair_command(facts, ref, verdict, &tally);
	sv_json_set_text(repair, "command", command);
	return repair;
}
