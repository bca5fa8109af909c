/* Why workloads are unfinished, and whether ready ones stay so, from their pods. */
#include "base/map.h"
#include "base/text.h"
#include "commands/health/probes.h"
#include "judge/readiness/census.h"

struct workload {
	struct sv_probe *probe;
	struct sv_census *census;
};

/* Those of one namespace that need their pods. */
struct workloads {
	struct workload *all;
	size_t count;
};

static void workloads_free(void *value)
{
	struct workloads *workloads = value;
	for (size_t i = 0; i < workloads->count; i++)
		sv_census_free(workloads->all[i].census);
	free(workloads->all);
	free(workloads);
}

static void add_workload(struct sv_map *namespaces, struct sv_probe *probe)
{
	struct sv_census *census =
		sv_census_new(probe->lookup.live, sv_run_now(probe->subject->job->scan->run));
	if (!census)
		return;
	const char *namespace = sv_object_namespace(probe->lookup.live);
	struct workloads *workloads = sv_map_get_peek(namespaces, namespace);
	if (!workloads) {
		workloads = sv_alloc(1, sizeof(*workloads));
		sv_map_put(namespaces, namespace, workloads);
	}
	*SV_APPEND(workloads->all, workloads->count) = (struct workload){probe, census};
}

static void take_pod(void *context, json_t *pod)
{
	const struct workloads *workloads = context;
	for (size_t i = 0; i < workloads->count; i++)
		sv_census_add(workloads->all[i].census, pod);
}

static void conclude(const struct workload *workload, const struct sv_error *unread)
{
	static const char what[] = "the pods of its unfinished workloads";
	struct sv_probe *probe = workload->probe;
	sv_readiness_weigh_pods(&probe->state, workload->census, !unread->code);
	if (!unread->code || probe->state.pod)
		return;
	bool replicated = !sv_starts(probe->lookup.ref.api_version, "batch/");
	if (replicated && probe->state.verdict == SV_HEALTHY) {
		/* An older snapshot has no such pods, and nobody can mend that. */
		if (!probe->subject->job->scan->options.from)
			sv_subject_list_unchecked(probe->subject,
						  "whether its pods have just restarted", unread);
		return;
	}
	/* Only its pods tell a rollout from a crash. A Job says for itself when it has failed. */
	if (probe->state.verdict == SV_PROGRESSING &&
	    sv_starts(probe->lookup.ref.api_version, "apps/"))
		sv_subject_unchecked(probe->subject, what, unread);
	else
		sv_subject_list_unchecked(probe->subject, what, unread);
}

void sv_probes_explain_by_pods(struct sv_probes *probes, struct sv_api *api)
{
	struct sv_map namespaces = {0};
	for (size_t i = 0; i < probes->count; i++)
		if (probes->all[i].state.needs & SV_NEEDS_PODS)
			add_workload(&namespaces, &probes->all[i]);
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < namespaces.count; i++) {
		struct workloads *workloads = namespaces.values[i];
		sv_auto_free char *labels =
			workloads->count == 1 ? sv_census_selector(workloads->all->census) : NULL;
		sv_lists_add(
			&lists,
			(struct sv_list){"v1", "Pod",
					 sv_object_namespace(workloads->all->probe->lookup.live),
					 sv_or(labels, NULL), .skip_managed_fields = true,
					 .each = take_pod, .context = workloads});
	}
	sv_api_list(api, lists.all, lists.count);
	for (size_t i = 0; i < lists.count; i++) {
		const struct workloads *workloads = lists.all[i].context;
		for (size_t s = 0; s < workloads->count; s++)
			conclude(&workloads->all[s], &lists.all[i].error);
	}
	sv_map_clear(&namespaces, workloads_free);
}
