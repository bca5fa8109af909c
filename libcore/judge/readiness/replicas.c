/* The kinds that keep a number of pods running. */
#include "base/text.h"
#include "judge/readiness/rules.h"
#include "judge/readiness/times.h"

static json_int_t wanted_replicas(const json_t *object)
{
	const json_t *replicas = sv_at(object, "spec", "replicas");
	return replicas ? sv_json_integer(replicas) : 1;
}

static bool lacks(const json_t *object, const char *key, json_int_t wanted, const char *adjective,
		  struct sv_readiness *state)
{
	json_int_t present = sv_status_count(object, key);
	if (present < wanted)
		sv_readiness_set(state, SV_PROGRESSING, "%lld of %lld pods %s", (long long)present,
				 (long long)wanted, adjective);
	return present < wanted;
}

static bool has_extra_pods(const json_t *object, struct sv_readiness *state)
{
	json_int_t present = sv_status_count(object, "replicas");
	json_int_t wanted = wanted_replicas(object);
	if (present > wanted)
		sv_readiness_set(state, SV_PROGRESSING, "%lld pods where %lld should be",
				 (long long)present, (long long)wanted);
	return present > wanted;
}

static bool updates_on_delete(const json_t *object)
{
	return sv_equal(sv_text_at(object, "spec", "updateStrategy", "type"), "OnDelete");
}

/* How many of `all` its controller brings to the new revision by itself. */
static json_int_t due_for_update(const json_t *object, json_int_t all)
{
	json_int_t held =
		sv_integer_at(object, "spec", "updateStrategy", "rollingUpdate", "partition");
	return updates_on_delete(object) || held < 0 || held >= all ? 0 : all - held;
}

bool sv_workload_is_rolling(const json_t *object)
{
	if (sv_equal(sv_object_kind(object), "DaemonSet")) {
		json_int_t nodes = sv_status_count(object, "desiredNumberScheduled");
		return sv_status_count(object, "updatedNumberScheduled") <
		       due_for_update(object, nodes);
	}
	json_int_t wanted = wanted_replicas(object);
	bool has_revisions = sv_one_of(sv_object_kind(object), "Deployment", "StatefulSet");
	return sv_status_count(object, "replicas") != wanted ||
	       (has_revisions &&
		sv_status_count(object, "updatedReplicas") < due_for_update(object, wanted));
}

/* A quota or an admission rule leaves no pod to explain it. */
static void look_outside(const json_t *object, struct sv_readiness *state)
{
	const json_t *failure = sv_object_condition_peek(object, "ReplicaFailure");
	state->needs = SV_NEEDS_PODS;
	if (!sv_condition_holds(failure))
		return;
	sv_auto_free char *text = sv_condition_text(failure);
	sv_buffer_join(&state->why, "; ", text);
	if (state->verdict == SV_PROGRESSING)
		state->since = sv_later(state->since, sv_condition_since(failure));
}

/*
 * A crash loop may be ready just now. Each of its crashes changes the workload's status, so one
 * whose status has stood still has none, and its pods need not be read.
 */
static void look_further(const json_t *object, int64_t now, struct sv_readiness *state)
{
	int64_t written = sv_status_written_at(object);
	if (state->verdict != SV_HEALTHY)
		look_outside(object, state);
	else if (wanted_replicas(object) && (!written || now - written < SV_CRASH_MEMORY_SECONDS))
		state->needs = SV_NEEDS_PODS;
}

/* Pausing holds back a rollout. It does not excuse pods that are down. */
static bool judge_paused(const json_t *object, struct sv_readiness *state)
{
	json_int_t wanted = wanted_replicas(object);
	bool never_started = !sv_status_count(object, "replicas");
	if (!sv_true_at(object, "spec", "paused") ||
	    (sv_status_count(object, "availableReplicas") < wanted && !never_started))
		return false;
	if (!sv_workload_is_rolling(object)) {
		sv_readiness_set(state, SV_HEALTHY, "it is paused, so an edit would not roll out");
		return true;
	}
	sv_readiness_set(state, SV_SUSPENDED,
			 "its rollout is paused, with %lld of %lld pods updated",
			 (long long)sv_status_count(object, "updatedReplicas"), (long long)wanted);
	state->since = sv_condition_since(sv_object_condition_peek(object, "Progressing"));
	return true;
}

static void judge_rollout(const json_t *object, bool finished, struct sv_readiness *state)
{
	json_int_t wanted = wanted_replicas(object);
	if (lacks(object, "replicas", wanted, "created", state) ||
	    lacks(object, "updatedReplicas", wanted, "updated", state) ||
	    has_extra_pods(object, state) ||
	    lacks(object, "availableReplicas", wanted, "available", state) ||
	    lacks(object, "readyReplicas", wanted, "ready", state))
		return;
	/* Without a deadline the controller sets no Progressing condition. */
	json_int_t deadline = sv_integer_at(object, "spec", "progressDeadlineSeconds");
	if (deadline && deadline != INT32_MAX && !finished)
		sv_readiness_set(state, SV_PROGRESSING, "its new ReplicaSet is not available yet");
	else if (!sv_condition_holds(sv_object_condition_peek(object, "Available")))
		sv_readiness_set(state, SV_PROGRESSING, "not available yet");
}

void sv_judge_deployment(const json_t *object, int64_t now, struct sv_readiness *state)
{
	const json_t *progress = sv_object_condition_peek(object, "Progressing");
	const char *reason = sv_text_at(progress, "reason");
	bool finished = sv_condition_holds(progress) && sv_equal(reason, "NewReplicaSetAvailable");
	if (sv_equal(reason, "ProgressDeadlineExceeded")) {
		sv_readiness_set(state, SV_UNHEALTHY, "%s", reason);
		state->since = sv_condition_since(progress);
		state->final = true;
	} else if (!judge_paused(object, state)) {
		judge_rollout(object, finished, state);
		/* The controller renews this time at each step of a rollout. */
		if (!finished && sv_condition_holds(progress))
			state->since = sv_instant_at(progress, "lastUpdateTime");
	}
	if (state->verdict != SV_SUSPENDED)
		look_further(object, now, state);
}

static void note_old_pods(struct sv_readiness *state, json_int_t old)
{
	if (old > 0)
		sv_readiness_set(
			state, SV_HEALTHY,
			"its strategy is OnDelete, and %lld of its pods will keep an older "
			"revision until they are deleted",
			(long long)old);
}

static void judge_revision(const json_t *object, json_int_t wanted, struct sv_readiness *state)
{
	bool two_revisions = !sv_equal(sv_text_at(object, "status", "currentRevision"),
				       sv_text_at(object, "status", "updateRevision"));
	if (updates_on_delete(object))
		note_old_pods(state, two_revisions
					     ? wanted - sv_status_count(object, "updatedReplicas")
					     : 0);
	else if (sv_at(object, "spec", "updateStrategy", "rollingUpdate", "partition"))
		lacks(object, "updatedReplicas", due_for_update(object, wanted), "updated", state);
	else if (!lacks(object, "currentReplicas", wanted, "at one revision", state) &&
		 two_revisions)
		sv_readiness_set(state, SV_PROGRESSING, "its pods are not at the new revision yet");
}

void sv_judge_stateful_set(const json_t *object, int64_t now, struct sv_readiness *state)
{
	json_int_t wanted = wanted_replicas(object);
	if (!lacks(object, "replicas", wanted, "created", state) &&
	    !lacks(object, "readyReplicas", wanted, "ready", state) &&
	    !(sv_integer_at(object, "spec", "minReadySeconds") &&
	      lacks(object, "availableReplicas", wanted, "available", state)) &&
	    !has_extra_pods(object, state))
		judge_revision(object, wanted, state);
	look_further(object, now, state);
}

void sv_judge_daemon_set(const json_t *object, int64_t now, struct sv_readiness *state)
{
	json_int_t wanted = sv_status_count(object, "desiredNumberScheduled");
	if (!sv_at(object, "status", "observedGeneration"))
		sv_readiness_set(state, SV_PROGRESSING, "its controller has not seen it yet");
	else if (!lacks(object, "currentNumberScheduled", wanted, "scheduled", state) &&
		 !lacks(object, "updatedNumberScheduled", due_for_update(object, wanted), "updated",
			state) &&
		 !lacks(object, "numberAvailable", wanted, "available", state) &&
		 !lacks(object, "numberReady", wanted, "ready", state) && updates_on_delete(object))
		note_old_pods(state, wanted - sv_status_count(object, "updatedNumberScheduled"));
	look_further(object, now, state);
}

void sv_judge_replica_set(const json_t *object, int64_t now, struct sv_readiness *state)
{
	json_int_t wanted = wanted_replicas(object);
	if (!lacks(object, "fullyLabeledReplicas", wanted, "created", state) &&
	    !lacks(object, "availableReplicas", wanted, "available", state) &&
	    !lacks(object, "readyReplicas", wanted, "ready", state))
		has_extra_pods(object, state);
	look_further(object, now, state);
}
