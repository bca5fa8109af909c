#include "desired/lint.h"

#include "desired/source/sources.h"

/*
 * The profile whose dependency on `start` closes a cycle, or NULL. `reached_from` gains each
 * profile's predecessor. Breadth first, so the chain is the shortest and needs no deep stack.
 */
static const struct sv_profile *find_last_of_cycle(const struct sv_fleet *fleet,
						   const struct sv_profile *start,
						   json_t *reached_from)
{
	sv_auto_free const struct sv_profile **queue = NULL;
	size_t count = 0;
	*SV_APPEND(queue, count) = start;
	for (size_t next = 0; next < count; next++) {
		const struct sv_profile *profile = queue[next];
		sv_json_each(entry, sv_at(profile->spec, "dependsOn")) {
			const char *name = sv_json_text_peek(entry);
			const struct sv_profile *dependency = sv_fleet_profile_peek(
				fleet, profile->kind, profile->namespace, name);
			if (dependency == start)
				return profile;
			if (!dependency || dependency->deleting || sv_at(reached_from, name))
				continue;
			sv_json_set_text(reached_from, name, profile->name);
			*SV_APPEND(queue, count) = dependency;
		}
	}
	return NULL;
}

static void add_block(json_t *blocks, const char *name, json_t *message)
{
	json_array_append_new(
		blocks, json_pack("{so so}", "name", sv_json_string(name), "message", message));
}

static void check_cycle(const struct sv_fleet *fleet, const struct sv_profile *profile,
			json_t *blocks)
{
	json_auto_t *reached_from = json_object();
	const struct sv_profile *last = find_last_of_cycle(fleet, profile, reached_from);
	if (!last)
		return;
	json_auto_t *chain = json_pack("[o]", sv_json_string(profile->name));
	for (const char *name = last->name; *name; name = sv_text_at(reached_from, name))
		json_array_insert_new(chain, 0, sv_json_string(name));
	sv_auto_free char *names = sv_json_join(chain, " -> ");
	add_block(blocks, sv_json_text_peek(json_array_get(chain, 1)),
		  sv_json_format("dependsOn has a cycle, so none of these is ever deployed: %s",
				 names));
	json_object_set_new(json_array_get(blocks, json_array_size(blocks) - 1), "cycle",
			    json_true());
}

json_t *sv_lint_dependencies(const struct sv_fleet *fleet, const struct sv_profile *profile)
{
	json_t *blocks = json_array();
	json_auto_t *seen = json_object();
	sv_json_each(entry, sv_at(profile->spec, "dependsOn")) {
		const char *name = sv_json_text_peek(entry);
		const struct sv_profile *dependency =
			sv_fleet_profile_peek(fleet, profile->kind, profile->namespace, name);
		bool found = dependency && dependency->object;
		if ((!found || dependency->deleting) && !sv_at(seen, name))
			add_block(blocks, name,
				  sv_json_format("it depends on %s %s, which %s; Sveltos deploys "
						 "nothing without it",
						 profile->kind, name,
						 found ? "is deleted" : "was not found"));
		json_object_set_new(seen, name, json_true());
	}
	check_cycle(fleet, profile, blocks);
	return blocks;
}

const char *sv_lint_reach_peek(const struct sv_profile *profile)
{
	const json_t *spec = profile->spec;
	if (json_object_size(sv_at(spec, "clusterSelector", "matchLabels")) ||
	    json_array_size(sv_at(spec, "clusterSelector", "matchExpressions")) ||
	    json_array_size(sv_at(spec, "clusterRefs")) || json_array_size(sv_at(spec, "setRefs")))
		return NULL;
	return "its clusterSelector is empty, which matches no cluster; it is deployed only where "
	       "a "
	       "profile depends on it";
}

json_t *sv_lint_profile(const struct sv_fleet *fleet, const struct sv_profile *profile)
{
	json_t *warnings = json_array();
	if (sv_lint_reach_peek(profile))
		json_array_append_new(warnings, json_string(sv_lint_reach_peek(profile)));
	json_auto_t *blocks = sv_lint_dependencies(fleet, profile);
	sv_json_each(block, blocks)
		json_array_append(warnings, sv_at(block, "message"));
	return warnings;
}

json_t *sv_lint_duplicates(const struct sv_desired *desired, json_t *seen)
{
	json_t *warnings = json_array();
	for (size_t i = 0; i < desired->objects.count; i++) {
		const struct sv_wanted *wanted = &desired->objects.all[i];
		sv_auto_free char *identity = sv_ref_key(sv_ref_of(wanted->object));
		sv_auto_free char *key = sv_format("%d %s", wanted->local, identity);
		sv_auto_free char *source = sv_origin_describe(wanted->origin);
		sv_auto_free char *place =
			sv_format("%s%s%s%s of %s", source, *wanted->key ? " (" : "", wanted->key,
				  *wanted->key ? ")" : "", desired->summary->profile->id);
		sv_auto_free char *what = sv_ref_describe(sv_ref_of(wanted->object));
		if (sv_at(seen, key))
			json_array_append_new(
				warnings, sv_json_format("%s is defined twice: by %s, and by %s",
							 what, sv_text_at(seen, key), place));
		else
			sv_json_set_text(seen, key, place);
	}
	return warnings;
}
