/* StorageClasses and Events, which are read only where an object is unfinished. */
#include "commands/health/probes.h"
#include "judge/readiness/events.h"
#include "judge/readiness/storage.h"

static void explain_by_classes(struct sv_probes *probes, struct sv_api *api)
{
	sv_auto(sv_list_clear) struct sv_list list = {"storage.k8s.io/v1", "StorageClass",
						      .skip_managed_fields = true};
	bool read = false;
	for (size_t i = 0; i < probes->count; i++) {
		struct sv_probe *probe = &probes->all[i];
		if (!(probe->state.needs & SV_NEEDS_STORAGE_CLASS))
			continue;
		if (!read)
			sv_api_list(api, &list, 1);
		read = true;
		sv_readiness_weigh_classes(&probe->state, probe->lookup.live,
					   list.error.code ? NULL : list.items);
		if (list.error.code)
			sv_subject_list_unchecked(probe->subject,
						  "the StorageClasses of its claims", &list.error);
	}
}

static void take_event(void *index, json_t *event)
{
	sv_events_index(index, event);
}

static void explain_by_events(struct sv_probes *probes, struct sv_api *api)
{
	json_auto_t *indexes = json_object();
	json_auto_t *positions = json_object();
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < probes->count; i++) {
		const char *namespace = sv_object_namespace(probes->all[i].lookup.live);
		if (!(probes->all[i].state.needs & SV_NEEDS_EVENTS) || sv_at(positions, namespace))
			continue;
		json_object_set_new(positions, namespace, json_integer((json_int_t)lists.count));
		sv_lists_add(&lists,
			     (struct sv_list){
				     "v1", "Event", namespace, .field_selector = SV_TELLING_EVENTS,
				     .skip_managed_fields = true, .each = take_event,
				     .context = sv_json_ensure_object_peek(indexes, namespace)});
	}
	if (!lists.count)
		return;
	sv_api_list(api, lists.all, lists.count);
	for (size_t i = 0; i < probes->count; i++) {
		struct sv_probe *probe = &probes->all[i];
		if (!(probe->state.needs & SV_NEEDS_EVENTS))
			continue;
		const struct sv_list *list = &lists.all[sv_integer_at(
			positions, sv_object_namespace(probe->lookup.live))];
		sv_readiness_weigh_events(&probe->state, probe->lookup.live, list->context);
		if (list->error.code)
			sv_subject_list_unchecked(probe->subject, "the Events that may say why",
						  &list->error);
	}
}

void sv_probes_explain_by_surroundings(struct sv_probes *probes, struct sv_api *api)
{
	explain_by_classes(probes, api);
	explain_by_events(probes, api);
}
