/* The causes that the status of a summary's features and releases gives. */
#include "base/text.h"
#include "controller/failure.h"
#include "controller/status.h"
#include "judge/health/causes.h"
#include "report/quote.h"

struct deploys {
	const struct sv_health_facts *facts;
	const struct sv_summary *summary;
	const json_t *object;
	struct sv_health *health;
};

void sv_cause_suggest_reconcile(json_t *cause, const struct sv_summary *summary)
{
	sv_auto_free char *flags = sv_place_flags(summary);
	json_object_set_new(cause, "command",
			    sv_json_format("kubectl sveltos reconcile %s", flags));
}

void sv_cause_suggest_restoring(json_t *cause, const struct sv_summary *summary, struct sv_ref ref)
{
	sv_auto_free char *command = sv_place_repair_command(summary, ref, NULL);
	sv_json_set_text(cause, "command", command);
}

/* The profile that a conflict message names, directly or by its summary, or NULL. */
static char *conflict_holder(const struct deploys *deploys, const char *message)
{
	char *profile =
		sv_failure_name_after(message, "currently deploying this resource is ", ";\n");
	if (profile) {
		char *space = strchr(profile, ' ');
		if (space)
			*space = '/';
		return profile;
	}
	sv_auto_free char *name = sv_failure_name_after(message, "ClusterSummary ", " ");
	if (!name || !sv_contains(message, " managing it"))
		return NULL;
	const struct sv_summary *holder = sv_fleet_summary_peek(
		deploys->facts->fleet, deploys->summary->cluster->namespace, name);
	return holder ? sv_copy(holder->profile->id) : sv_format("ClusterSummary/%s", name);
}

static void name_holder(json_t *cause, const char *holder)
{
	sv_json_set_text(cause, "reason", "Conflict");
	sv_json_set_text(cause, "holder", holder);
	sv_cause_advise(cause,
			"%s holds it: remove it from one of the two profiles, or give the one that "
			"should win a lower tier",
			holder);
}

static void advise(const struct deploys *deploys, json_t *cause, const json_t *entry, bool gave_up)
{
	const char *message = sv_text_at(entry, "failureMessage");
	json_int_t failures = sv_integer_at(entry, "consecutiveFailures");
	json_int_t limit = sv_integer_at(deploys->summary->spec, "maxConsecutiveFailures");
	sv_auto_free char *holder = conflict_holder(deploys, message);
	if (failures)
		json_object_set_new(cause, "failures", json_integer(failures));
	if (holder) {
		name_holder(cause, holder);
	} else if (!gave_up) {
		sv_cause_advise(cause,
				"Sveltos keeps retrying, and will succeed once this is fixed");
	} else {
		bool exhausted = (limit && failures >= limit) ||
				 sv_contains(message, "maximum number of consecutive errors");
		if (exhausted)
			sv_json_set_text(cause, "reason", "RetriesExhausted");
		sv_cause_advise(
			cause, "%s, so waiting will not help: fix the cause, then reconcile",
			exhausted ? "its retries are exhausted" : "Sveltos has stopped retrying");
		sv_cause_suggest_reconcile(cause, deploys->summary);
	}
}

static json_t *blame_feature(const struct deploys *deploys, enum sv_feature feature, bool gave_up)
{
	const json_t *entry = sv_feature_status_peek(deploys->object, feature);
	const char *name = sv_feature_name_peek(feature);
	const char *message = sv_text_at(entry, "failureMessage");
	if (!gave_up && sv_failure_is_status_conflict(message))
		return sv_health_cause_peek(deploys->health, SV_PROGRESSING, "StatusConflict",
					    "%s reads %s only because a write of Sveltos' own "
					    "records conflicted; it will try again",
					    name, sv_text_at(entry, "status"));

	const char *text = sv_or(sv_quote_peek(deploys->facts->quotes, deploys->summary, message),
				 "the deploy failed, and Sveltos recorded no message");
	json_t *cause = sv_health_cause_peek(deploys->health, SV_FAILED, "DeployFailed", "%s: %s",
					     name, text);
	advise(deploys, cause, entry, gave_up);
	return cause;
}

static json_t *await_feature(const struct deploys *deploys, enum sv_feature feature)
{
	const char *status = sv_text_at(sv_feature_status_peek(deploys->object, feature), "status");
	return sv_health_cause_peek(deploys->health, SV_PROGRESSING, "Provisioning", "%s is %s",
				    sv_feature_name_peek(feature),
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
	sv_auto_free char *holder = conflict ? conflict_holder(deploys, message) : NULL;
	sv_auto_free char *text =
		conflict
			? sv_format("it is managed by %s", sv_or(holder, "another profile"))
			: sv_copy(sv_quote_peek(deploys->facts->quotes, deploys->summary, message));
	json_t *cause =
		sv_health_cause_peek(deploys->health, SV_FAILED, "ReleaseFailed",
				     "release %s/%s: %s", release.namespace, release.name, text);
	sv_json_set_text(cause, "feature", sv_feature_name_peek(SV_FEATURE_HELM));
	json_object_set_new(cause, "object", sv_ref_to_json(release));
	if (holder)
		name_holder(cause, holder);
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
	if (*message)
		sv_health_cause_peek(health, SV_FAILED, "ReconcileFailed", "%s",
				     sv_quote_peek(facts->quotes, summary, message));
}
