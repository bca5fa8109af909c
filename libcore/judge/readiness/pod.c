/* One pod, from its status. */
#include "judge/readiness/pod.h"

#include "base/text.h"
#include "judge/readiness/rules.h"
#include "judge/readiness/times.h"

#define RESTARTS_OF_A_LOOP 3
/* One or two restarts cast doubt only after a run this short. */
#define BRIEF_RUN_SECONDS 120
/* A container has got over its crash once it has run half as long again as before, and this. */
#define PROOF_SECONDS 30

static const char *const container_lists[] = {"initContainerStatuses", "containerStatuses"};

#define last_run_peek(container) sv_at(container, "lastState", "terminated")

bool sv_container_has_crashed(const json_t *pod, const char *name)
{
	for (size_t i = 0; i < SV_COUNT(container_lists); i++) {
		const json_t *container =
			sv_json_find_peek(sv_at(pod, "status", container_lists[i]), "name", name);
		if (!container || sv_at(container, "state", "terminated"))
			continue;
		const json_t *last = last_run_peek(container);
		if (!sv_at(container, "state", "running"))
			return last || sv_integer_at(container, "restartCount");
		/* A crash from long before it was last ready says nothing of today's trouble. */
		int64_t ended = sv_instant_at(last, "finishedAt");
		int64_t unready = sv_condition_since(sv_object_condition_peek(pod, "Ready"));
		return last && (!ended || ended + SV_CRASH_MEMORY_SECONDS >= unready);
	}
	return false;
}

static void blame_exit(struct sv_readiness *state, const json_t *container, const char *how,
		       const json_t *ended)
{
	const char *name = sv_text_at(container, "name");
	sv_readiness_set(state, SV_UNHEALTHY, "container %s %s", name, how);
	if (ended)
		sv_buffer_format(&state->why, " (%s, exit code %lld)", sv_text_at(ended, "reason"),
				 (long long)sv_integer_at(ended, "exitCode"));
	free(state->container);
	state->container = sv_copy(name);
}

static bool runs_between_crashes(const json_t *container, int64_t now)
{
	const json_t *last = last_run_peek(container);
	return sv_at(container, "state", "running") && !sv_true_at(container, "ready") &&
	       sv_integer_at(container, "restartCount") >= RESTARTS_OF_A_LOOP &&
	       sv_integer_at(last, "exitCode") &&
	       sv_instant_at(last, "finishedAt") - sv_instant_at(last, "startedAt") <
		       SV_CRASH_MEMORY_SECONDS &&
	       now - sv_instant_at(last, "finishedAt") < SV_CRASH_MEMORY_SECONDS;
}

/* Without a readiness probe, or with one that passes, a crash loop is ready between its crashes. */
static void judge_ready_container(const json_t *container, int64_t now, struct sv_readiness *state)
{
	const json_t *last = last_run_peek(container);
	int64_t began = sv_instant_at(last, "startedAt"), ended = sv_instant_at(last, "finishedAt");
	int64_t started = sv_instant_at(container, "state", "running", "startedAt");
	int64_t ran = ended - began, runs = now - started;
	if (!began || !ended || !started || ran >= SV_CRASH_MEMORY_SECONDS ||
	    runs >= sv_earlier(ran + ran / 2 + PROOF_SECONDS, SV_CRASH_MEMORY_SECONDS))
		return;
	if (sv_integer_at(container, "restartCount") >= RESTARTS_OF_A_LOOP) {
		blame_exit(state, container, "keeps exiting", last);
		state->since = ended;
	} else if (ran < BRIEF_RUN_SECONDS && state->verdict == SV_HEALTHY) {
		blame_exit(state, container, "has just restarted", last);
		state->verdict = SV_PROGRESSING;
		state->since = started;
	}
}

static void judge_container(const json_t *pod, const json_t *container, int64_t now,
			    struct sv_readiness *state)
{
	const char *waiting = sv_text_at(container, "state", "waiting", "reason");
	const json_t *ended = sv_at(container, "state", "terminated");
	const char *name = sv_text_at(container, "name");
	if (sv_one_of(waiting, "ImagePullBackOff", "ErrImagePull", "ErrImageNeverPull",
		      "InvalidImageName")) {
		sv_readiness_set(state, SV_UNHEALTHY, "container %s is in %s (%s)", name, waiting,
				 sv_text_at(container, "image"));
		state->final = sv_equal(waiting, "InvalidImageName");
	} else if (sv_one_of(waiting, "CreateContainerConfigError", "CreateContainerError",
			     "RunContainerError")) {
		sv_readiness_set(state, SV_UNHEALTHY, "container %s is in %s (%s)", name, waiting,
				 sv_text_at(container, "state", "waiting", "message"));
	} else if (sv_equal(waiting, "CrashLoopBackOff")) {
		blame_exit(state, container, "is in CrashLoopBackOff", last_run_peek(container));
	} else if (sv_integer_at(ended, "exitCode") && sv_integer_at(container, "restartCount")) {
		/* A crash loop looks like this between two back-offs. */
		blame_exit(state, container, "keeps exiting", ended);
	} else if (sv_integer_at(ended, "exitCode") &&
		   sv_equal(sv_text_at(pod, "status", "phase"), "Failed")) {
		blame_exit(state, container, "failed", ended);
	} else if (runs_between_crashes(container, now)) {
		blame_exit(state, container, "keeps exiting", last_run_peek(container));
	}
}

static const char *unready_container_peek(const json_t *pod, const char *list)
{
	sv_json_each(container, sv_at(pod, "status", list))
		if (sv_at(container, "state", "running") && !sv_true_at(container, "ready"))
			return sv_text_at(container, "name");
	return NULL;
}

static void judge_wait(const json_t *pod, const char *phase, struct sv_readiness *state)
{
	const json_t *scheduled = sv_object_condition_peek(pod, "PodScheduled");
	const char *initialiser = unready_container_peek(pod, "initContainerStatuses");
	if (sv_equal(sv_text_at(scheduled, "status"), "False")) {
		sv_readiness_by_condition(state, SV_PROGRESSING, scheduled);
		/* The scheduler does not say why a claim is unbound. */
		if (sv_contains(sv_text_at(scheduled, "message"), "PersistentVolumeClaim"))
			state->needs = SV_NEEDS_EVENTS;
	} else if (sv_equal(phase, "Running")) {
		sv_readiness_set(state, SV_PROGRESSING, "running but not ready");
		const char *name = unready_container_peek(pod, "containerStatuses");
		state->container = sv_copy(name ? name : initialiser);
		state->needs = state->container ? 0 : SV_NEEDS_EVENTS;
	} else if (initialiser) {
		sv_readiness_set(state, SV_PROGRESSING, "init container %s is running",
				 initialiser);
		state->container = sv_copy(initialiser);
	} else {
		sv_readiness_set(state, SV_PROGRESSING, "in phase %s", phase);
		if (*sv_text_at(pod, "status", "reason"))
			sv_buffer_format(&state->why, " (%s)", sv_text_at(pod, "status", "reason"));
		state->needs = SV_NEEDS_EVENTS;
	}
}

/* A restart is no step forward. */
static int64_t last_step(const json_t *pod)
{
	int64_t latest = 0;
	sv_json_each(condition, sv_at(pod, "status", "conditions"))
		latest = sv_later(latest, sv_condition_since(condition));
	sv_json_each(container, sv_at(pod, "status", "initContainerStatuses")) {
		const json_t *ended = sv_at(container, "state", "terminated");
		if (!sv_integer_at(ended, "exitCode"))
			latest = sv_later(latest, sv_instant_at(ended, "finishedAt"));
	}
	/* The first start ends the pull of an image, which may have been long. */
	sv_json_each(container, sv_at(pod, "status", "containerStatuses"))
		if (!sv_integer_at(container, "restartCount") && !sv_true_at(container, "ready"))
			latest = sv_later(
				latest, sv_instant_at(container, "state", "running", "startedAt"));
	return latest ? latest : sv_created_at(pod);
}

void sv_judge_pod(const json_t *pod, int64_t now, struct sv_readiness *state)
{
	const char *phase = sv_or(sv_text_at(pod, "status", "phase"), "Pending");
	const json_t *ready = sv_object_condition_peek(pod, "Ready");
	state->since = sv_condition_since(ready);
	if (sv_equal(phase, "Succeeded"))
		return;
	bool serves = sv_equal(phase, "Running") && sv_condition_holds(ready);
	for (size_t i = 0; i < SV_COUNT(container_lists); i++) {
		sv_json_each(container, sv_at(pod, "status", container_lists[i])) {
			if (serves)
				judge_ready_container(container, now, state);
			else if (state->verdict == SV_HEALTHY)
				judge_container(pod, container, now, state);
		}
	}
	if (serves)
		return;
	if (state->verdict == SV_HEALTHY)
		judge_wait(pod, phase, state);
	if (!state->since || state->verdict == SV_PROGRESSING)
		state->since = last_step(pod);
}

/* Nothing replaces a pod that has no controller. */
void sv_judge_bare_pod(const json_t *pod, int64_t now, struct sv_readiness *state)
{
	sv_judge_pod(pod, now, state);
	if (sv_equal(sv_text_at(pod, "status", "phase"), "Failed")) {
		state->verdict = SV_UNHEALTHY;
		state->final = true;
	}
	if (state->verdict != SV_HEALTHY)
		state->pod = json_deep_copy(pod);
}
