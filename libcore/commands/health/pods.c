/* Why workloads are unfinished, from their pods. */
#include "base/map.h"
#include "base/text.h"
#include "commands/health/probes.h"
#include "doc/selector.h"
#include "judge/health/workload.h"

struct workload {
	struct sv_probe *probe;
	struct sv_selector *selector;
	enum sv_verdict verdict; /* of the worst pod so far */
	char *why;
};

/* The unfinished workloads of one namespace. */
struct workloads {
	struct workload *all;
	size_t count;
};

static void workloads_free(void *value)
{
	struct workloads *workloads = value;
	for (size_t i = 0; i < workloads->count; i++) {
		sv_selector_free(workloads->all[i].selector);
		free(workloads->all[i].why);
	}
	free(workloads->all);
	free(workloads);
}

static void add_workload(struct sv_map *namespaces, struct sv_probe *probe)
{
	const json_t *labels = sv_workload_selector_peek(probe->lookup.live);
	sv_auto_error err = {0};
	struct sv_selector *selector = labels ? sv_selector_from_json(labels, &err) : NULL;
	if (!selector)
		return;
	const char *namespace = sv_object_namespace(probe->lookup.live);
	struct workloads *workloads = sv_map_get_peek(namespaces, namespace);
	if (!workloads) {
		workloads = sv_alloc(1, sizeof(*workloads));
		sv_map_put(namespaces, namespace, workloads);
	}
	*SV_APPEND(workloads->all, workloads->count) =
		(struct workload){probe, selector, SV_HEALTHY};
}

/* Selectors may overlap. A ReplicaSet's name begins with its Deployment's. */
static bool belongs_to(const json_t *pod, const struct workload *workload)
{
	const json_t *owner = json_array_get(sv_at(pod, "metadata", "ownerReferences"), 0);
	return (!owner || sv_starts(sv_text_at(owner, "name"), workload->probe->lookup.ref.name)) &&
	       sv_selector_matches(workload->selector, sv_at(pod, "metadata", "labels"));
}

static void take_pod(void *context, json_t *pod)
{
	const struct workloads *workloads = context;
	sv_auto_buffer why = {0};
	enum sv_verdict verdict = sv_pod_judge(pod, &why);
	if (verdict == SV_HEALTHY || sv_object_is_deleting(pod))
		return;
	for (size_t i = 0; i < workloads->count; i++) {
		struct workload *workload = &workloads->all[i];
		if (verdict <= workload->verdict || !belongs_to(pod, workload))
			continue;
		free(workload->why);
		free(workload->probe->pod);
		workload->verdict = verdict;
		workload->why = sv_copy(sv_buffer_peek(&why));
		workload->probe->pod = sv_copy(sv_object_name(pod));
	}
}

static void conclude(const struct workload *workload, const struct sv_error *unread)
{
	struct sv_probe *probe = workload->probe;
	if (workload->why)
		sv_buffer_format(&probe->why, "; pod: %s", workload->why);
	else if (unread->code != SV_OK)
		sv_subject_unchecked(probe->subject, "the pods of its unfinished workloads",
				     unread);
	if (workload->verdict > probe->verdict)
		probe->verdict = workload->verdict;
}

void sv_probes_explain_by_pods(struct sv_probes *probes, struct sv_api *api)
{
	struct sv_map namespaces = {0};
	for (size_t i = 0; i < probes->count; i++)
		if (probes->all[i].verdict != SV_HEALTHY)
			add_workload(&namespaces, &probes->all[i]);
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < namespaces.count; i++) {
		struct workloads *workloads = namespaces.values[i];
		sv_auto_free char *labels =
			workloads->count == 1 ? sv_selector_format(workloads->all->selector) : NULL;
		sv_lists_add(&lists, (struct sv_list){"v1", "Pod",
						      sv_object_namespace(
							      workloads->all->probe->lookup.live),
						      labels, .skip_managed_fields = true,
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
