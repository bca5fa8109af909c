#include "karmada/plane.h"

#include "fleet/members.h"
#include "karmada/binding.h"

const struct sv_error *sv_plane_error_peek(const struct sv_plane *plane, struct sv_list_run run)
{
	for (size_t i = run.first; i < run.first + run.count; i++)
		if (plane->lists.all[i].error.code != SV_OK)
			return &plane->lists.all[i].error;
	return NULL;
}

bool sv_plane_is_narrowed(const struct sv_plane *plane)
{
	return plane->selection->clusters.count || plane->selection->labels;
}

static bool selects_member(const struct sv_plane *plane, const char *name)
{
	const json_t *member = json_object_get(plane->members, name);
	return !sv_plane_is_narrowed(plane) ||
	       (member ? sv_true_at(member, "selected")
		       : sv_selects_cluster(plane->selection, SV_MEMBER_TYPE, "", name, NULL));
}

json_t *sv_plane_targets(const struct sv_plane *plane, const json_t *binding)
{
	json_auto_t *all = sv_binding_targets(binding);
	sv_json_each(task,
		     plane->as_placed ? sv_at(binding, "spec", "gracefulEvictionTasks") : NULL)
		if (sv_binding_eviction_peek(binding, sv_text_at(task, "fromCluster")))
			sv_json_add_unique(all, sv_text_at(task, "fromCluster"));
	json_t *selected = json_array();
	sv_json_each(target, all)
		if (selects_member(plane, json_string_value(target)))
			json_array_append(selected, target);
	return selected;
}

bool sv_plane_names(const struct sv_plane *plane, const json_t *binding)
{
	struct sv_ref template = sv_binding_template(binding);
	template.namespace = sv_object_namespace(binding);
	bool by_name = sv_selects_object(plane->selection, sv_ref_of(binding));
	bool by_template = sv_selects_object(plane->selection, template);
	return by_name || by_template;
}
