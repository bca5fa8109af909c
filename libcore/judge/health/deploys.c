/* The causes that the status of a summary's features and releases gives. */
#include "base/clock.h"
#include "base/text.h"
#include "controller/conflict.h"
#include "controller/failure.h"
#include "controller/freshness.h"
#include "controller/status.h"
#include "judge/health/causes.h"
#include "judge/health/progress.h"
#include "judge/health/suggest.h"
#include "report/quote.h"

struct deploys {
	const struct sv_health_facts *facts;
	const struct sv_summary *summary;
	const json_t *object;
	struct sv_health *health;
};

void sv_cause_suggest_reconcile(json_t *cause, const struct sv_summary *summary)
{
	sv_suggest_own(cause, "reconcile", summary);
}

void sv_cause_suggest_restoring(json_t *cause, const struct sv_summary *summary, struct sv_ref ref)
{
	sv_auto_free char *command = sv_place_repair_command(summary, ref, NULL);
	sv_json_set_text(cause, "command", command);
}

static char *shown_message(const struct deploys *deploys, const char *message)
{
	return sv_conflict_naming_profiles(
		deploys->summary->cluster,
		sv_quote_peek(deploys->facts->quotes, deploys->summary, message));
}

static bool failure_is_current(const struct deploys *deploys, enum sv_feature feature)
{
	return sv_feature_failure_is_current(deploys->facts, deploys->summary, deploys->object,
					     feature);
}

/* One change can move something to another profile, which conflicts until the first lets go. */
static bool may_let_go(const struct deploys *deploys, const struct sv_profile *holder)
{
	if (!holder || !holder->object)
		return true;
	const struct sv_summary *held = sv_cluster_summary_peek(deploys->summary->cluster, holder);
	bool just_edited = sv_integer_at(holder->object, "metadata", "generation") > 1 &&
			   deploys->facts->now - holder->writes.spec < SV_SETTLE_SECONDS;
	return holder->deleting || just_edited || (held && held->deleting);
}

static void name_holder(const struct deploys *deploys, json_t *cause, const char *holder,
			bool lasting)
{
	sv_json_set_text(cause, "reason", "Conflict");
	sv_json_set_text(cause, "holder", holder);
	bool itself = sv_equal(holder, deploys->summary->profile->id);
	if (itself)
		sv_cause_advise(cause, "two of the profile's sources give it: remove it from one");
	else
		sv_cause_advise(cause,
				"%s holds it: remove it from one of the two profiles, or give the "
				"one that should win a lower tier",
				holder);
	const struct sv_profile *profile =
		sv_fleet_profile_by_id_peek(deploys->facts->fleet, holder);
	if (lasting && (itself || !may_let_go(deploys, profile)))
		sv_cause_final(cause);
	if (!profile || !profile->object) {
		sv_suggest_for_cluster(cause, "stale", deploys->summary->cluster);
		return;
	}
	sv_auto(sv_summary_freep) struct sv_summary *holding =
		sv_summary_propose(profile, deploys->summary->cluster);
	sv_suggest_own(cause, "inventory", holding);
}

static void advise_on_giving_up(const struct deploys *deploys, json_t *cause, const json_t *entry)
{
	json_int_t limit = sv_integer_at(deploys->summary->spec, "maxConsecutiveFailures");
	bool exhausted = (limit && sv_integer_at(entry, "consecutiveFailures") >= limit) ||
			 sv_contains(sv_text_at(entry, "failureMessage"),
				     "maximum number of consecutive errors");
	if (exhausted)
		sv_json_set_text(cause, "reason", "RetriesExhausted");
	sv_cause_advise(cause, "%s, so waiting will not help: fix the cause, then reconcile",
			exhausted ? "its retries are exhausted" : "Sveltos has stopped retrying");
	sv_cause_suggest_reconcile(cause, deploys->summary);
}

static void advise(const struct deploys *deploys, json_t *cause, enum sv_feature feature,
		   bool gave_up)
{
	const json_t *entry = sv_feature_status_peek(deploys->object, feature);
	const char *message = sv_text_at(entry, "failureMessage");
	json_int_t failures = sv_integer_at(entry, "consecutiveFailures");
	sv_auto_free char *holder = sv_conflict_holder(deploys->summary->cluster, message);
	if (failures)
		json_object_set_new(cause, "failures", json_integer(failures));
	if (holder) {
		/* The holder's sources are not read, so only a retry shows that it keeps the
		 * object. */
		name_holder(deploys, cause, holder,
			    (gave_up || failures != 1) && failure_is_current(deploys, feature));
	} else if (gave_up) {
		advise_on_giving_up(deploys, cause, entry);
		if (failure_is_current(deploys, feature))
			sv_cause_final(cause);
	} else {
		sv_cause_advise(cause,
				"Sveltos keeps retrying, and will succeed once this is fixed");
		/* diff renders and asks the server, but a check is about what is there already. */
		if (!sv_starts(message, "health check ") && !sv_failure_is_gate(message))
			sv_suggest_own(cause, "diff", deploys->summary);
	}
}

static int64_t failing_since(const struct deploys *deploys, enum sv_feature feature)
{
	return sv_feature_failing_since(deploys->facts, deploys->summary, deploys->object, feature);
}

static json_t *blame_feature(const struct deploys *deploys, enum sv_feature feature, bool gave_up)
{
	const json_t *entry = sv_feature_status_peek(deploys->object, feature);
	const char *name = sv_feature_name_peek(feature);
	const char *message = sv_text_at(entry, "failureMessage");
	if (!gave_up && sv_failure_is_status_conflict(message))
		return sv_summary_await_peek(deploys->facts, deploys->summary,
					     failing_since(deploys, feature), deploys->health,
					     "StatusConflict",
					     "%s reads %s only because a write of Sveltos' own "
					     "records conflicted; it will try again",
					     name, sv_text_at(entry, "status"));

	sv_auto_free char *text = shown_message(deploys, message);
	json_t *cause = sv_health_cause_peek(
		deploys->health, SV_FAILED, "DeployFailed", "%s: %s", name,
		sv_or(text, "the deploy failed, and Sveltos recorded no message"));
	sv_cause_since(cause, failing_since(deploys, feature));
	advise(deploys, cause, feature, gave_up);
	return cause;
}

/* A deploy takes its charts in turn, and may wait for the hooks and pods of each. */
static int64_t helm_patience(const struct sv_summary *summary)
{
	int64_t seconds = 0;
	sv_json_each(entry, sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM))
		seconds += sv_release_timeout_seconds(entry);
	return seconds;
}

static json_t *await_feature(const struct deploys *deploys, enum sv_feature feature)
{
	const char *status = sv_text_at(sv_feature_status_peek(deploys->object, feature), "status");
	int64_t asked_at =
		sv_feature_asked_at(deploys->facts, deploys->summary, deploys->object, feature);
	const char *untraced = sv_feature_untraced_peek(deploys->facts, deploys->summary,
							deploys->object, feature);
	if (untraced)
		sv_health_unchecked(deploys->health, "whether %s is stuck: %s",
				    sv_feature_name_peek(feature), untraced);
	struct sv_health_facts facts = *deploys->facts;
	if (feature == SV_FEATURE_HELM && facts.stuck_seconds)
		facts.stuck_seconds =
			sv_later(facts.stuck_seconds, helm_patience(deploys->summary));
	return sv_summary_await_peek(&facts, deploys->summary, asked_at, deploys->health,
				     "Provisioning", "%s is %s", sv_feature_name_peek(feature),
				     sv_or(status, "not deployed yet"));
}

static void judge_feature(const struct deploys *deploys, enum sv_feature feature)
{
	enum sv_feature_state state = sv_feature_state(deploys->summary, deploys->object, feature);
	if (state <= SV_FEATURE_PROVISIONED)
		return;
	json_t *cause = state == SV_FEATURE_PENDING
				? await_feature(deploys, feature)
				: blame_feature(deploys, feature, state == SV_FEATURE_GAVE_UP);
	sv_json_set_text(cause, "feature", sv_feature_name_peek(feature));
}

/* A release can fail while its feature still reads Provisioned. */
static void judge_release(const struct deploys *deploys, const json_t *entry)
{
	const char *message =
		sv_or(sv_text_at(entry, "failureMessage"), sv_text_at(entry, "conflictMessage"));
	const char *told = sv_text_at(sv_feature_status_peek(deploys->object, SV_FEATURE_HELM),
				      "failureMessage");
	if (!sv_release_entry_fails(entry) || sv_failure_is_status_conflict(message) ||
	    (*message && sv_contains(told, message)))
		return;

	struct sv_ref release = sv_release_entry_ref(entry);
	bool conflict = !sv_release_entry_is_managed(entry);
	sv_auto_free char *holder =
		conflict ? sv_conflict_holder(deploys->summary->cluster, message) : NULL;
	sv_auto_free char *text =
		conflict
			? sv_format("it is managed by %s", sv_or(holder, "another profile"))
			: sv_copy(sv_quote_peek(deploys->facts->quotes, deploys->summary, message));
	json_t *cause =
		sv_health_cause_peek(deploys->health, SV_FAILED, "ReleaseFailed",
				     "release %s/%s: %s", release.namespace, release.name, text);
	sv_json_set_text(cause, "feature", sv_feature_name_peek(SV_FEATURE_HELM));
	json_object_set_new(cause, "object", sv_ref_to_json(release));
	sv_cause_since(cause, failing_since(deploys, SV_FEATURE_HELM));
	if (holder)
		name_holder(deploys, cause, holder, failure_is_current(deploys, SV_FEATURE_HELM));
	else
		sv_suggest_own(cause, "diff", deploys->summary);
}

void sv_summary_judge_deploys(const struct sv_health_facts *facts, const struct sv_summary *summary,
			      const json_t *object, struct sv_health *health)
{
	const struct deploys deploys = {facts, summary, object, health};
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		judge_feature(&deploys, feature);
	sv_json_each(entry, sv_release_entries_peek(object))
		judge_release(&deploys, entry);

	const char *message = sv_text_at(object, "status", "failureMessage");
	if (!*message)
		return;
	json_t *cause = sv_health_cause_peek(health, SV_FAILED, "ReconcileFailed", "%s",
					     sv_quote_peek(facts->quotes, summary, message));
	sv_cause_since(cause, sv_time_or(summary->writes.status, summary->writes.edit));
	sv_suggest_controller_log(cause, facts->fleet, summary);
}
