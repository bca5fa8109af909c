#include "fleet/match.h"

#include "base/text.h"
#include "doc/selector.h"
#include "fleet/identity.h"

struct match_rule {
	const struct sv_profile *profile;
	struct sv_selector *selector;
	json_t *named; /* keys of the clusters in clusterRefs and sets */
	struct sv_error error;
	/* This rule and those of all that depend on its profile, directly or not. */
	const struct match_rule **sources;
	size_t source_count;
	struct match_rule **dependents;
	size_t dependent_count;
	const struct match_rule *visited_for;
};

struct sv_matcher {
	const struct sv_fleet *fleet;
	struct sv_map rules; /* by profile id */
};

static void name_clusters(struct match_rule *rule, const json_t *references)
{
	sv_json_each(reference, references) {
		sv_auto_free char *key = sv_cluster_key_of_ref(reference);
		json_object_set_new(rule->named, key, json_true());
	}
}

static void name_sets(struct match_rule *rule, struct sv_management_cache *cache)
{
	const char *namespace = rule->profile->namespace;
	sv_json_each(name, sv_at(rule->profile->spec, "setRefs")) {
		struct sv_ref ref = {SV_LIB_API, *namespace ? "Set" : "ClusterSet", namespace,
				     sv_json_text_peek(name)};
		sv_auto_error cause = {0};
		const json_t *set = sv_cache_get_peek(cache, ref, &cause);
		name_clusters(rule, sv_at(set, "status", "selectedClusterRefs"));
		if (!set && !sv_error_is_absence(&cause))
			sv_error_copy(&rule->error, &cause);
	}
}

static struct match_rule *rule_new(const struct sv_profile *profile,
				   struct sv_management_cache *cache)
{
	struct match_rule *rule = sv_alloc(1, sizeof(*rule));
	rule->profile = profile;
	rule->named = json_object();
	rule->selector =
		sv_selector_from_json(sv_at(profile->spec, "clusterSelector"), &rule->error);
	name_clusters(rule, sv_at(profile->spec, "clusterRefs"));
	name_sets(rule, cache);
	if (rule->error.code)
		sv_error_wrap(&rule->error, "cannot tell which clusters %s matches", profile->id);
	return rule;
}

static void rule_free(void *value)
{
	struct match_rule *rule = value;
	sv_selector_free(rule->selector);
	json_decref(rule->named);
	sv_error_clear(&rule->error);
	free(rule->sources);
	free(rule->dependents);
	free(rule);
}

static void link_dependencies(struct sv_matcher *matcher, struct match_rule *rule)
{
	const struct sv_profile *profile = rule->profile;
	sv_json_each(name, sv_at(profile->spec, "dependsOn")) {
		sv_auto_free char *id =
			sv_profile_id(profile->kind, profile->namespace, sv_json_text_peek(name));
		struct match_rule *dependency = sv_map_get_peek(&matcher->rules, id);
		if (dependency)
			*SV_APPEND(dependency->dependents, dependency->dependent_count) = rule;
	}
}

static void collect_sources(struct match_rule *rule)
{
	rule->visited_for = rule;
	*SV_APPEND(rule->sources, rule->source_count) = rule;
	for (size_t next = 0; next < rule->source_count; next++) {
		const struct match_rule *source = rule->sources[next];
		for (size_t i = 0; i < source->dependent_count; i++) {
			struct match_rule *dependent = source->dependents[i];
			if (dependent->visited_for != rule)
				*SV_APPEND(rule->sources, rule->source_count) = dependent;
			dependent->visited_for = rule;
		}
	}
}

struct sv_matcher *sv_matcher_new(const struct sv_fleet *fleet, struct sv_management_cache *cache)
{
	struct sv_matcher *matcher = sv_alloc(1, sizeof(*matcher));
	matcher->fleet = fleet;
	for (size_t i = 0; i < fleet->profile_count; i++) {
		const struct sv_profile *profile = fleet->profiles[i];
		if (profile->object && !profile->deleting)
			sv_map_put(&matcher->rules, profile->id, rule_new(profile, cache));
	}
	const char *automatic =
		sv_install_flag_peek(&fleet->install, "", "auto-deploy-dependencies");
	for (size_t i = 0; !sv_equal(automatic, "false") && i < matcher->rules.count; i++)
		link_dependencies(matcher, matcher->rules.values[i]);
	for (size_t i = 0; i < matcher->rules.count; i++)
		collect_sources(matcher->rules.values[i]);
	return matcher;
}

void sv_matcher_free(struct sv_matcher *matcher)
{
	if (!matcher)
		return;
	sv_map_clear(&matcher->rules, rule_free);
	free(matcher);
}

static bool selects(const struct match_rule *rule, const struct sv_cluster *cluster)
{
	const char *namespace = rule->profile->namespace;
	return rule->selector && !sv_selector_is_empty(rule->selector) &&
	       (!*namespace || sv_equal(namespace, cluster->namespace)) &&
	       sv_selector_matches(rule->selector, sv_at(cluster->object, "metadata", "labels"));
}

enum sv_match sv_matcher_test(const struct sv_matcher *matcher, const struct sv_profile *profile,
			      const struct sv_cluster *cluster, struct sv_error *err)
{
	const struct match_rule *rule = sv_map_get_peek(&matcher->rules, profile->id);
	sv_auto_free char *key = sv_cluster_key(cluster->type, cluster->namespace, cluster->name);
	bool selectable = cluster->ready && !cluster->deleting &&
			  sv_cluster_is_onboarded(matcher->fleet, cluster);
	const struct sv_error *doubt = NULL;
	for (size_t i = 0; rule && i < rule->source_count; i++) {
		const struct match_rule *source = rule->sources[i];
		bool named = json_object_get(source->named, key);
		if (named || (selectable && selects(source, cluster)))
			return source != rule ? SV_MATCH_DEPENDENCY
			       : named        ? SV_MATCH_NAMED
					      : SV_MATCH_SELECTOR;
		if (source->error.code)
			doubt = &source->error;
	}
	if (doubt)
		sv_error_copy(err, doubt);
	return doubt ? SV_MATCH_UNKNOWN : SV_MATCH_NONE;
}

bool sv_matcher_matches(const struct sv_matcher *matcher, const struct sv_profile *profile,
			const struct sv_cluster *cluster)
{
	sv_auto_error ignored = {0};
	return sv_matcher_test(matcher, profile, cluster, &ignored) > SV_MATCH_UNKNOWN;
}
