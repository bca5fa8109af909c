#include "commands/health/pods.h"

#include "base/map.h"
#include "base/text.h"
#include "doc/selector.h"
#include "judge/health/workload.h"

struct suspect {
	struct sv_probe *probe;
	struct sv_selector *selector;
	enum sv_verdict verdict; /* of the worst pod so far */
	char *why;
};

/* The unfinished workloads of one namespace. */
struct suspects {
	struct suspect *all;
	size_t count;
};

static void suspects_free(void *value)
{
	struct suspects *suspects = value;
	for (size_t i = 0; i < suspects->count; i++) {
		sv_selector_free(suspects->all[i].selector);
		free(suspects->all[i].why);
	}
	free(suspects->all);
	free(suspects);
}

static void enlist(struct sv_map *namespaces, struct sv_probe *probe)
{
	const json_t *labels = sv_workload_selector_peek(probe->lookup.live);
	sv_auto_error err = {0};
	struct sv_selector *selector = labels ? sv_selector_from_json(labels, &err) : NULL;
	if (!selector)
		return;
	const char *namespace = sv_object_namespace(probe->lookup.live);
	struct suspects *suspects = sv_map_get_peek(namespaces, namespace);
	if (!suspects) {
		suspects = sv_alloc(1, sizeof(*suspects));
		sv_map_put(namespaces, namespace, suspects);
	}
	*SV_APPEND(suspects->all, suspects->count) = (struct suspect){probe, selector, SV_HEALTHY};
}

/* Selectors may overlap. A ReplicaSet's name begins with its Deployment's. */
static bool belongs_to(const json_t *pod, const struct suspect *suspect)
{
	const json_t *owner = json_array_get(sv_at(pod, "metadata", "ownerReferences"), 0);
	return (!owner || sv_starts(sv_text_at(owner, "name"), suspect->probe->lookup.ref.name)) &&
	       sv_selector_matches(suspect->selector, sv_at(pod, "metadata", "labels"));
}

static void take_pod(void *context, json_t *pod)
{
	const struct suspects *suspects = context;
	sv_auto_buffer why = {0};
	enum sv_verdict verdict = sv_pod_judge(pod, &why);
	if (verdict == SV_HEALTHY || sv_object_is_deleting(pod))
		return;
	for (size_t i = 0; i < suspects->count; i++) {
		struct suspect *suspect = &suspects->all[i];
		if (verdict <= suspect->verdict || !belongs_to(pod, suspect))
			continue;
		free(suspect->why);
		free(suspect->probe->pod);
		suspect->verdict = verdict;
		suspect->why = sv_copy(sv_buffer_peek(&why));
		suspect->probe->pod = sv_copy(sv_object_name(pod));
	}
}

static void conclude(const struct suspect *suspect, const struct sv_error *unread)
{
	struct sv_probe *probe = suspect->probe;
	if (suspect->why)
		sv_buffer_format(&probe->why, "; pod: %s", suspect->why);
	else if (unread->code != SV_OK)
		sv_subject_unchecked(probe->subject, "the pods of its unfinished workloads",
				     unread);
	if (suspect->verdict > probe->verdict)
		probe->verdict = suspect->verdict;
}

void sv_probes_explain_by_pods(struct sv_probes *probes, struct sv_api *api)
{
	struct sv_map namespaces = {0};
	for (size_t i = 0; i < probes->count; i++) {
		if (probes->all[i].verdict != SV_HEALTHY)
			enlist(&namespaces, &probes->all[i]);
	}
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < namespaces.count; i++) {
		struct suspects *suspects = namespaces.values[i];
		sv_auto_free char *labels =
			suspects->count == 1 ? sv_selector_format(suspects->all->selector) : NULL;
		sv_lists_add(&lists, (struct sv_list){
					     "v1", "Pod",
					     sv_object_namespace(suspects->all->probe->lookup.live),
					     labels, .skip_managed_fields = true, .each = take_pod,
					     .context = suspects});
	}
	if (lists.count)
		sv_api_list(api, lists.all, lists.count);
	for (size_t i = 0; i < lists.count; i++) {
		const struct suspects *suspects = lists.all[i].context;
		for (size_t s = 0; s < suspects->count; s++)
			conclude(&suspects->all[s], &lists.all[i].error);
	}
	sv_map_clear(&namespaces, suspects_free);
}
