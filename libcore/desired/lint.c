#include "desired/lint.h"

#include "desired/source/sources.h"
#include "doc/pointer.h"
#include "fleet/identity.h"
#include "fleet/names.h"
#include "template/template.h"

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

static void collect(json_t *found, const json_t *value, const char *pointer, const char *path)
{
	if (!value)
		return;
	if (!*path) {
		json_array_append_new(found, sv_json_string(pointer));
		return;
	}
	size_t length = strcspn(path + 1, "/");
	const char *rest = path + 1 + length;
	if (path[1] != '*') {
		sv_auto_free char *next = sv_format("%s/%.*s", pointer, (int)length, path + 1);
		collect(found, json_object_getn(value, path + 1, length), next, rest);
	}
	for (size_t i = 0; path[1] == '*' && i < json_array_size(value); i++) {
		sv_auto_free char *next = sv_format("%s/%zu", pointer, i);
		collect(found, json_array_get(value, i), next, rest);
	}
}

/* The JSON Pointers that `paths` stand for in the object. In a path, a star is each item. */
static json_t *pointers_at(const json_t *object, const char *const *paths)
{
	json_t *found = json_array();
	for (; *paths; paths++)
		collect(found, object, "", *paths);
	return found;
}

static json_t *check_pointers(const json_t *object)
{
	if (sv_object_is(object, SV_CONFIG_GROUP, "ClusterPromotion"))
		return pointers_at(object,
				   SV_WORDS("/spec/stages/*/trigger/auto/postDelayHealthChecks",
					    "/spec/stages/*/trigger/manual/postDelayHealthChecks"));
	if (sv_object_is_profile(object) || sv_object_is(object, SV_LIB_GROUP, "EventTrigger"))
		return pointers_at(object,
				   SV_WORDS("/spec/validateHealths", "/spec/preDeployChecks",
					    "/spec/preDeleteChecks", "/spec/postDeleteChecks"));
	return NULL;
}

static json_t *agent_script_pointers(const json_t *object)
{
	if (sv_object_is(object, SV_LIB_GROUP, "EventSource"))
		return pointers_at(object, SV_WORDS("/spec/resourceSelectors/*/evaluate",
						    "/spec/aggregatedSelection"));
	if (sv_object_is(object, SV_LIB_GROUP, "HealthCheck"))
		return pointers_at(object, SV_WORDS("/spec/resourceSelectors/*/evaluate",
						    "/spec/evaluateHealth"));
	if (sv_object_is(object, SV_LIB_GROUP, "Classifier"))
		return pointers_at(
			object,
			SV_WORDS("/spec/deployedResourceConstraint/resourceSelectors/*/evaluate",
				 "/spec/deployedResourceConstraint/aggregatedClassification"));
	return NULL;
}

static json_t *rule_pointers(const json_t *object, const json_t *check_lists)
{
	json_t *found = json_array();
	sv_json_each(list, check_lists)
		collect(found, sv_pointer_peek(object, sv_json_text_peek(list)),
			sv_json_text_peek(list), "/*/evaluateCEL/*");
	if (sv_object_is(object, SV_LIB_GROUP, "EventSource") ||
	    sv_object_is(object, SV_LIB_GROUP, "HealthCheck"))
		collect(found, object, "", "/spec/resourceSelectors/*/evaluateCEL/*");
	if (sv_object_is(object, SV_LIB_GROUP, "Classifier"))
		collect(found, object, "",
			"/spec/deployedResourceConstraint/resourceSelectors/*/evaluateCEL/*");
	return found;
}

static void add_rules(json_t *scripts, const json_t *object, const json_t *check_lists)
{
	json_auto_t *pointers = rule_pointers(object, check_lists);
	sv_json_each(entry, pointers) {
		const char *pointer = sv_json_text_peek(entry);
		const json_t *rule = sv_pointer_peek(object, pointer);
		json_array_append_new(
			scripts,
			json_pack("{so so so sb}", "pointer", sv_json_format("%s/rule", pointer),
				  "label", sv_json_format("CEL rule %s", sv_text_at(rule, "name")),
				  "text", sv_json_string(sv_text_at(rule, "rule")), "cel", true));
	}
}

json_t *sv_lint_scripts(const json_t *object)
{
	json_t *scripts = json_array();
	json_auto_t *lists = check_pointers(object);
	sv_json_each(entry, lists) {
		const char *list = sv_json_text_peek(entry);
		const json_t *checks = sv_pointer_peek(object, list);
		for (size_t i = 0; i < json_array_size(checks); i++) {
			const json_t *check = json_array_get(checks, i);
			json_array_append_new(
				scripts,
				json_pack("{so so so so sb}", "pointer",
					  sv_json_format("%s/%zu/script", list, i), "label",
					  sv_json_format("%s of %s", sv_text_at(check, "name"),
							 strrchr(list, '/') + 1),
					  "text", sv_json_string(sv_text_at(check, "script")),
					  "check", json_deep_copy(check), "deletes",
					  sv_ends(list, "DeleteChecks")));
		}
	}
	add_rules(scripts, object, lists);
	json_auto_t *others = agent_script_pointers(object);
	sv_json_each(entry, others) {
		const char *pointer = sv_json_text_peek(entry);
		const char *text = sv_json_text_peek(sv_pointer_peek(object, pointer));
		json_array_append_new(scripts, json_pack("{ss ss so}", "pointer", pointer, "label",
							 strrchr(pointer, '/') + 1, "text",
							 sv_json_string(text)));
	}
	return scripts;
}

static void add_fixed_sources(json_t *sources, const struct sv_profile *profile,
			      const char *const *paths, bool instantiated)
{
	json_auto_t *pointers = pointers_at(profile->spec, paths);
	sv_json_each(pointer, pointers) {
		const json_t *entry = sv_pointer_peek(profile->spec, sv_json_text_peek(pointer));
		struct sv_ref ref = sv_source_ref(entry);
		/* No namespace means the cluster's. */
		bool readable =
			sv_one_of(ref.kind, "ConfigMap", "Secret") || sv_flux_kind_peek(ref.kind);
		if (!readable || sv_at(entry, "remoteURL") || !*ref.namespace || !*ref.name ||
		    sv_template_has_actions(ref.namespace) || sv_template_has_actions(ref.name))
			continue;
		json_array_append_new(
			sources,
			json_pack("{so so sb sb}", "pointer",
				  sv_json_format("/spec%s", sv_json_text_peek(pointer)), "name",
				  sv_ref_to_json(ref), "optional", sv_true_at(entry, "optional"),
				  "instantiated", instantiated));
	}
}

json_t *sv_lint_fixed_sources(const struct sv_profile *profile)
{
	json_t *sources = json_array();
	add_fixed_sources(sources, profile,
			  SV_WORDS("/policyRefs/*", "/helmCharts/*/valuesFrom/*",
				   "/kustomizationRefs/*/valuesFrom/*"),
			  true);
	add_fixed_sources(sources, profile, SV_WORDS("/kustomizationRefs/*", "/patchesFrom/*"),
			  false);
	return sources;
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
