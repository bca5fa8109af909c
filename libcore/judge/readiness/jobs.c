/* Jobs and CronJobs. */
#include "base/text.h"
#include "judge/readiness/rules.h"
#include "judge/readiness/schedule.h"
#include "judge/readiness/times.h"

/* With less, a Job can be gone before its CronJob has seen it succeed. */
#define SHORTEST_SEEN_TTL_SECONDS 60

static const json_t *holding_peek(const json_t *object, const char *type)
{
	const json_t *condition = sv_object_condition_peek(object, type);
	return sv_condition_holds(condition) ? condition : NULL;
}

static void judge_unfinished_job(const json_t *object, struct sv_readiness *state)
{
	json_int_t completions = sv_integer_at(object, "spec", "completions");
	json_int_t failures = sv_status_count(object, "failed");
	bool active = sv_status_count(object, "active");
	sv_readiness_set(state, SV_PROGRESSING, "%s",
			 active                                 ? "it is running"
			 : sv_at(object, "status", "startTime") ? "it has no active pod"
								: "not started yet");
	if (completions > 1)
		sv_buffer_format(&state->why, ", with %lld of %lld completions",
				 (long long)sv_status_count(object, "succeeded"),
				 (long long)completions);
	if (failures)
		sv_buffer_format(&state->why, ", after %lld failed pod%s", (long long)failures,
				 failures == 1 ? "" : "s");
	state->since = sv_instant_at(object, "status", "startTime");
	if (active)
		state->patience = SV_NEVER_STUCK;
	else if (failures || sv_status_count(object, "succeeded"))
		state->since = sv_later(state->since, sv_status_written_at(object));
	state->needs = SV_NEEDS_PODS;
}

void sv_judge_job(const json_t *object, int64_t now, struct sv_readiness *state)
{
	(void)now;
	const json_t *failed = holding_peek(object, "Failed");
	failed = failed ? failed : holding_peek(object, "FailureTarget");
	const json_t *parallelism = sv_at(object, "spec", "parallelism");
	if (failed) {
		sv_readiness_by_condition(state, SV_UNHEALTHY, failed);
		state->final = true;
		state->needs = SV_NEEDS_PODS;
	} else if (holding_peek(object, "Complete") || sv_at(object, "status", "completionTime")) {
		return;
	} else if (sv_true_at(object, "spec", "suspend")) {
		sv_readiness_set(state, SV_SUSPENDED, "it is suspended");
		state->since = sv_condition_since(holding_peek(object, "Suspended"));
	} else if (parallelism && !sv_json_integer(parallelism)) {
		sv_readiness_set(state, SV_SUSPENDED, "it is suspended by a parallelism of 0");
	} else {
		judge_unfinished_job(object, state);
	}
}

static bool hides_its_outcome(const json_t *cron_job)
{
	const json_t *ttl =
		sv_at(cron_job, "spec", "jobTemplate", "spec", "ttlSecondsAfterFinished");
	return ttl && sv_json_integer(ttl) < SHORTEST_SEEN_TTL_SECONDS;
}

static void judge_last_run(const json_t *object, int64_t scheduled, struct sv_readiness *state)
{
	int64_t succeeded = sv_instant_at(object, "status", "lastSuccessfulTime");
	if (succeeded >= scheduled || hides_its_outcome(object))
		return;
	if (sv_edited_at(object) > scheduled) {
		sv_readiness_set(state, SV_HEALTHY,
				 "its last run did not succeed, and it has not run since its edit");
		return;
	}
	sv_readiness_set(state, SV_UNHEALTHY, "its last run did not succeed%s",
			 succeeded ? "" : ", nor has any other");
	state->since = scheduled;
	state->needs = SV_NEEDS_PODS;
}

void sv_judge_cron_job(const json_t *object, int64_t now, struct sv_readiness *state)
{
	/* Many are shipped suspended, as the model of a Job to start by hand. */
	if (sv_true_at(object, "spec", "suspend")) {
		sv_readiness_set(state, SV_HEALTHY, "it is suspended, and starts no Job");
		return;
	}
	if (json_array_size(sv_at(object, "status", "active"))) {
		state->needs = SV_NEEDS_PODS;
		return;
	}
	int64_t scheduled = sv_instant_at(object, "status", "lastScheduleTime");
	judge_last_run(object, scheduled, state);
	int64_t last =
		sv_later(scheduled ? scheduled : sv_created_at(object), sv_edited_at(object));
	/* A long run may have made it skip those that fell due meanwhile. */
	last = sv_later(last, sv_instant_at(object, "status", "lastSuccessfulTime"));
	const char *zone = sv_text_at(object, "spec", "timeZone");
	int64_t due = sv_schedule_overdue_since(sv_text_at(object, "spec", "schedule"),
						*zone && !sv_ends(zone, "UTC"), last, now);
	if (!due || state->verdict != SV_HEALTHY)
		return;
	sv_readiness_set(state, SV_PROGRESSING, "it has missed its schedule (%s)",
			 sv_text_at(object, "spec", "schedule"));
	state->since = due;
	state->patience = SV_HEALTHY_TILL_STUCK;
	state->needs = SV_NEEDS_EVENTS;
}
