#include "judge/readiness/census.h"

#include "base/text.h"
#include "judge/readiness/rules.h"
#include "judge/readiness/times.h"

/* Pods that one step of a controller makes are created within this of each other. */
#define ONE_BATCH_SECONDS 60

struct arrival {
	int64_t created;
	int64_t available;
};

struct sv_census {
	const json_t *workload;
	struct sv_selector *selector;
	int64_t now;
	struct sv_readiness worst;   /* among equals, the one that has waited longest */
	struct sv_readiness failed;  /* the latest pod that has ended in failure */
	int64_t last_step;           /* of any pod */
	struct sv_readiness crashed; /* the worst that has lately crashed */
	struct arrival *ready;
	size_t ready_count;
	bool any_runs;
};

static bool is_kind(const struct sv_census *census, const char *kind)
{
	return sv_equal(sv_object_kind(census->workload), kind);
}

static struct sv_selector *selector_of(const json_t *workload)
{
	sv_auto_error ignored = {0}; /* the server accepts no such workload */
	const char *kind = sv_object_kind(workload);
	const json_t *labels = sv_at(workload, "spec", "selector");
	if (sv_equal(kind, "CronJob") || (sv_equal(kind, "Job") && !labels))
		return sv_selector_parse("", &ignored);
	if (!sv_equal(kind, "ReplicationController"))
		return labels ? sv_selector_from_json(labels, &ignored) : NULL;
	json_auto_t *wrapped = json_pack("{so*}", "matchLabels", json_deep_copy(labels));
	return sv_selector_from_json(wrapped, &ignored);
}

struct sv_census *sv_census_new(const json_t *workload, int64_t now)
{
	struct sv_selector *selector = selector_of(workload);
	if (!selector)
		return NULL;
	struct sv_census *census = sv_alloc(1, sizeof(*census));
	*census = (struct sv_census){workload, selector, now, {SV_HEALTHY}, {SV_HEALTHY}};
	return census;
}

void sv_census_free(struct sv_census *census)
{
	if (!census)
		return;
	sv_selector_free(census->selector);
	sv_readiness_clear(&census->worst);
	sv_readiness_clear(&census->failed);
	sv_readiness_clear(&census->crashed);
	free(census->ready);
	free(census);
}

char *sv_census_selector(const struct sv_census *census)
{
	return sv_selector_format(census->selector);
}

/* A ReplicaSet is named for its Deployment, and a Job for its CronJob: NAME-SUFFIX. */
static bool is_named_for(const char *name, const json_t *maker, const char *suffix_bytes)
{
	if (!sv_starts(name, sv_object_name(maker)))
		return false;
	const char *rest = name + strlen(sv_object_name(maker));
	return *rest == '-' && !rest[1 + strspn(rest + 1, suffix_bytes)];
}

/*
 * A run that a later success or an edit has overtaken says nothing, unless it holds up the next.
 * While a Job is active, it retries its own failed pods, and those of the run before it count.
 */
static bool is_of_telling_run(const json_t *cron_job, const char *job, const json_t *pod)
{
	const json_t *active = sv_at(cron_job, "status", "active");
	int64_t created = sv_time_or(sv_created_at(pod), INT64_MAX);
	if (!json_array_size(active))
		return is_named_for(job, cron_job, SV_DIGITS) &&
		       created >= sv_instant_at(cron_job, "status", "lastScheduleTime");
	bool failed = sv_equal(sv_text_at(pod, "status", "phase"), "Failed");
	bool overtaken = created < sv_later(sv_instant_at(cron_job, "status", "lastSuccessfulTime"),
					    sv_edited_at(cron_job));
	if (!sv_json_find_peek(active, "name", job))
		return failed && !overtaken && is_named_for(job, cron_job, SV_DIGITS);
	return !failed && (!overtaken ||
			   sv_equal(sv_text_at(cron_job, "spec", "concurrencyPolicy"), "Forbid"));
}

/* Selectors may overlap: a chart often gives its Job the labels of its Deployment. */
static bool owns(const struct sv_census *census, const json_t *pod)
{
	const json_t *workload = census->workload;
	const json_t *owner = json_array_get(sv_at(pod, "metadata", "ownerReferences"), 0);
	const char *name = owner ? sv_text_at(owner, "name") : sv_object_label(pod, "job-name");
	const char *kind = owner ? sv_object_kind(owner) : "Job";
	if (!sv_selector_matches(census->selector, sv_at(pod, "metadata", "labels")))
		return false;
	if (!*name)
		return !sv_selector_is_empty(census->selector);
	if (is_kind(census, "Deployment"))
		return sv_equal(kind, "ReplicaSet") &&
		       is_named_for(name, workload, SV_ALPHANUMERIC);
	if (is_kind(census, "CronJob"))
		return sv_equal(kind, "Job") && is_of_telling_run(workload, name, pod);
	return is_kind(census, kind) && sv_equal(name, sv_object_name(workload));
}

/* Takes over `state`. */
static void keep(struct sv_readiness *slot, struct sv_readiness *state, json_t *pod)
{
	sv_readiness_clear(slot);
	*slot = *state;
	slot->pod = json_incref(pod);
	*state = (struct sv_readiness){SV_HEALTHY};
}

static bool is_worse(const struct sv_readiness *state, const struct sv_readiness *than)
{
	if (state->verdict != than->verdict)
		return state->verdict > than->verdict;
	return state->since < than->since;
}

/* Its deletionTimestamp is when its grace period ends. */
static void judge_leaving(struct sv_census *census, const json_t *pod, struct sv_readiness *state)
{
	state->since = sv_instant_at(pod, "metadata", "deletionTimestamp");
	/* The others make its successor without waiting for it. */
	if (is_kind(census, "StatefulSet") || is_kind(census, "DaemonSet") ||
	    sv_equal(sv_text_at(census->workload, "spec", "strategy", "type"), "Recreate"))
		sv_readiness_set(state, SV_PROGRESSING, "still terminating");
}

static void keep_if_crashed(struct sv_census *census, json_t *pod, const struct sv_readiness *state)
{
	const json_t *ready = sv_object_condition_peek(pod, "Ready");
	int64_t unready = sv_condition_since(ready),
		written = sv_status_written_at(census->workload);
	/* One that was down before the workload counted its pods is not among those it needs. */
	bool just_crashed = state->verdict == SV_UNHEALTHY && written && unready >= written;
	if (!state->container || !is_worse(state, &census->crashed) ||
	    !(sv_condition_holds(ready) || just_crashed))
		return;
	sv_auto_readiness copy = {SV_HEALTHY};
	sv_judge_pod(pod, census->now, &copy);
	keep(&census->crashed, &copy, pod);
}

void sv_census_add(struct sv_census *census, json_t *pod)
{
	if (!owns(census, pod))
		return;
	sv_auto_readiness state = {SV_HEALTHY};
	const char *phase = sv_text_at(pod, "status", "phase");
	bool leaving = sv_object_is_deleting(pod);
	if (leaving)
		judge_leaving(census, pod, &state);
	else
		sv_judge_pod(pod, census->now, &state);
	if (sv_equal(phase, "Failed")) {
		if (!census->failed.pod || state.since > census->failed.since)
			keep(&census->failed, &state, pod);
		return;
	}
	if (state.verdict == SV_HEALTHY && !leaving && sv_equal(phase, "Running")) {
		if (state.since)
			state.since +=
				(int32_t)sv_integer_at(census->workload, "spec", "minReadySeconds");
		*SV_APPEND(census->ready, census->ready_count) =
			(struct arrival){sv_created_at(pod), state.since};
	}
	keep_if_crashed(census, pod, &state);
	census->last_step = sv_later(census->last_step, state.since);
	census->any_runs |= !leaving && (sv_equal(phase, "Running") || state.container);
	if (state.verdict != SV_HEALTHY && is_worse(&state, &census->worst))
		keep(&census->worst, &state, pod);
}

static bool has_same_images(const json_t *spec, const json_t *template)
{
	const char *const lists[] = {"initContainers", "containers"};
	for (size_t i = 0; i < SV_COUNT(lists); i++) {
		sv_json_each(wanted, sv_at(template, lists[i])) {
			const json_t *own = sv_json_find_peek(sv_at(spec, lists[i]), "name",
							      sv_text_at(wanted, "name"));
			if (!sv_equal(sv_text_at(own, "image"), sv_text_at(wanted, "image")))
				return false;
		}
	}
	return true;
}

static void blame_pod(struct sv_readiness *state, const struct sv_census *census,
		      const struct sv_readiness *pod)
{
	sv_buffer_format(&state->why, "; pod: %s", sv_buffer_peek(&pod->why));
	state->pod = json_incref(pod->pod);
	state->container = sv_copy(pod->container);
	state->needs = pod->needs;
	if (pod->verdict != SV_UNHEALTHY)
		return;
	if (state->verdict != SV_UNHEALTHY)
		state->since = pod->since;
	state->verdict = SV_UNHEALTHY;
	/* The pod of an earlier template is on its way out. */
	state->final |=
		pod->final && has_same_images(sv_at(pod->pod, "spec"),
					      sv_at(census->workload, "spec", "template", "spec"));
}

/*
 * In a rollout any pod's step is progress. Otherwise pods that come and go must not hide one that
 * never gets ready, so only those count that were made along with it, or before.
 */
static int64_t last_progress(const struct sv_census *census)
{
	if (sv_workload_is_rolling(census->workload))
		return census->last_step;
	int64_t latest = census->worst.since;
	int64_t batch_ends =
		sv_first_known(sv_created_at(census->worst.pod), latest) + ONE_BATCH_SECONDS;
	for (size_t i = 0; i < census->ready_count; i++)
		if (census->ready[i].created <= batch_ends)
			latest = sv_later(latest, census->ready[i].available);
	/* Nor does it help that the pods of a workload that is down are replaced. */
	const json_t *available = sv_object_condition_peek(census->workload, "Available");
	if (!census->ready_count && available && !sv_condition_holds(available))
		latest = sv_first_known(latest, sv_condition_since(available));
	return latest;
}

static bool says_why_pods_lack(const json_t *workload)
{
	return sv_condition_holds(sv_object_condition_peek(workload, "ReplicaFailure"));
}

static void weigh_for_replicas(struct sv_readiness *state, const struct sv_census *census)
{
	const json_t *workload = census->workload;
	if (census->worst.pod)
		blame_pod(state, census, &census->worst);
	else if (!says_why_pods_lack(workload))
		state->needs = SV_NEEDS_EVENTS;
	if (state->verdict != SV_PROGRESSING)
		return;
	if (census->worst.pod) {
		state->since = sv_later(state->since, last_progress(census));
		return;
	}
	const json_t *available = sv_object_condition_peek(workload, "Available");
	if (!state->since && !sv_condition_holds(available))
		state->since = sv_condition_since(available);
	if (!state->since)
		state->since = sv_status_written_at(workload);
	state->since = sv_later(state->since, census->last_step);
}

/* It has all the pods that it needs, so only a crash says more than it does. */
static void weigh_for_ready(struct sv_readiness *state, const struct sv_census *census)
{
	if (!census->crashed.pod)
		return;
	sv_readiness_set(state, SV_PROGRESSING, "its pods are ready for the moment");
	state->since = census->crashed.since;
	blame_pod(state, census, &census->crashed);
}

static void weigh_for_job(struct sv_readiness *state, const struct sv_census *census)
{
	if (state->verdict == SV_HEALTHY && census->failed.pod) {
		sv_readiness_set(state, SV_UNHEALTHY, "its last run did not succeed");
		state->since = sv_created_at(census->failed.pod);
	}
	if (state->verdict == SV_UNHEALTHY) {
		const struct sv_readiness *pod =
			census->failed.pod ? &census->failed : &census->worst;
		if (pod->pod)
			blame_pod(state, census, pod);
		state->needs |= pod->pod ? 0 : SV_NEEDS_EVENTS;
		return;
	}
	/* A pod that failed is retried, so it is the Job that says when that is over. */
	if (census->any_runs && census->worst.verdict != SV_UNHEALTHY)
		return;
	if (!census->worst.pod) {
		state->needs = state->patience == SV_NEVER_STUCK ? 0 : SV_NEEDS_EVENTS;
		state->since =
			sv_later(state->since, sv_later(census->last_step, census->failed.since));
		return;
	}
	bool routine = is_kind(census, "CronJob");
	sv_readiness_set(state, SV_PROGRESSING, "%s",
			 routine ? "its Job cannot run" : "it cannot run");
	state->patience = routine ? SV_HEALTHY_TILL_STUCK : SV_STUCK_IN_TIME;
	/* Each new run of a CronJob waits anew, which is no progress. */
	state->since = routine ? census->worst.since : census->last_step;
	blame_pod(state, census, &census->worst);
}

void sv_readiness_weigh_pods(struct sv_readiness *state, const struct sv_census *census, bool whole)
{
	bool batch = is_kind(census, "Job") || is_kind(census, "CronJob");
	state->needs = 0;
	if (!whole && census->worst.verdict != SV_UNHEALTHY) {
		/* Without its pods, only the writes of its status show whether it advances. */
		if (!batch && !state->since && !sv_status_written_at(census->workload))
			state->patience = SV_NEVER_STUCK;
	} else if (batch) {
		weigh_for_job(state, census);
	} else if (state->verdict == SV_HEALTHY) {
		weigh_for_ready(state, census);
	} else {
		weigh_for_replicas(state, census);
	}
}
