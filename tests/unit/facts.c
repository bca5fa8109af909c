#include "facts.h"

#include "kube/snapshot/memory_transport.h"
#include "support.h"

struct sv_options options_of(const char *command, json_t *request)
{
	struct sv_options options;
	sv_auto_error err = {0};
	sv_json_set_text(request, "command", command);
	if (!sv_options_parse(&options, request, &err))
		fail_msg("%s", err.text);
	return options;
}

static enum sv_verdict verdict_of(const char *name, enum sv_command_id command)
{
	const struct sv_verdict_row *row = sv_verdicts;
	while (row->verdict && !((row->commands & command) && sv_equal(row->name, name)))
		row++;
	assert_string_equal(row->name, name);
	return row->verdict;
}

struct sv_finding finding_of(const json_t *item, enum sv_command_id command)
{
	static const char *const own_keys[] = {"cluster", "clusterType", "profile",
					       "feature", "object",      "verdict"};
	struct sv_finding finding = {
		{sv_text_at(item, "cluster"), sv_text_at(item, "clusterType"),
		 sv_text_at(item, "profile"), sv_text_at(item, "feature"),
		 sv_ref_from_json(sv_at(item, "object")),
		 .in_management = sv_true_at(item, "inManagement")},
		verdict_of(sv_text_at(item, "verdict"), command),
		json_deep_copy(item),
		.accepted = sv_at(item, "accepted"),
	};
	for (size_t i = 0; i < SV_COUNT(own_keys); i++)
		json_object_del(finding.details, own_keys[i]);
	return finding;
}

struct sv_finding_list findings_of(const json_t *items, enum sv_command_id command)
{
	struct sv_finding_list list = {0};
	sv_json_each(item, items)
		*SV_APPEND(list.all, list.count) = finding_of(item, command);
	return list;
}

struct loaded load_fleet(const char *objects, const char *request, enum sv_extent extent)
{
	json_auto_t *all = document(objects);
	json_auto_t *parsed = document(request);
	struct sv_options options = options_of("drift", parsed);
	sv_auto_error err = {0};
	struct loaded loaded = {sv_endpoint_from_objects(all)};
	loaded.cache = sv_cache_new(loaded.endpoint, &(struct sv_api_options){0});
	loaded.selection = sv_selection_new(&options, &err);
	loaded.fleet = sv_fleet_load(loaded.cache, loaded.selection, extent, &err);
	assert_non_null(loaded.fleet);
	return loaded;
}

void unload(struct loaded *loaded)
{
	sv_fleet_free(loaded->fleet);
	sv_selection_free(loaded->selection);
	sv_cache_free(loaded->cache);
	sv_endpoint_free(loaded->endpoint);
}
