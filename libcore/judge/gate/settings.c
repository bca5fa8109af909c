#include "judge/gate/settings.h"

#include "base/buffer.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/prose/phrases.h"
#include "doc/selector.h"
#include "fleet/identity.h"
#include "fleet/names.h"
#include "karmada/policy/policies.h"

#define ENTRIES_NAMED 6
#define UNSET "none"

/* A setting has one value, or else entries: {what names one: all that it holds}. */
struct setting {
	const char *name;
	const char *fallback; /* what holds when the value is left out */
	char *(*value)(const json_t *object, const char *name);
	json_t *(*entries)(const json_t *object, const char *name);
};

static char *scalar(const json_t *object, const char *name)
{
	const json_t *value = sv_at(object, "spec", name);
	if (!value || json_is_null(value))
		return NULL;
	return json_is_string(value) ? sv_copy(json_string_value(value))
				     : sv_json_dump(value, SV_JSON_PLAIN);
}

static char *selector(const json_t *object, const char *name)
{
	sv_auto_error ignored = {0}; /* matching reports one that is invalid */
	sv_auto(sv_selector_freep) struct sv_selector *parsed =
		sv_selector_from_json(sv_at(object, "spec", name), &ignored);
	if (!parsed)
		return scalar(object, name);
	sv_auto_free char *text = sv_selector_format(parsed);
	return sv_selector_is_empty(parsed) ? NULL : sv_format("\"%s\"", text);
}

static char *pause_mark(const json_t *object, const char *name __attribute__((unused)))
{
	return sv_object_has_annotation(object, SV_PROFILE_PAUSED) ? sv_copy("true") : NULL;
}

static char *tenant(const json_t *object, const char *name __attribute__((unused)))
{
	const char *account = sv_object_label(object, SV_KEY("serviceaccount-name"));
	return *account ? sv_format("%s/%s",
				    sv_object_label(object, SV_KEY("serviceaccount-namespace")),
				    account)
			: NULL;
}

static void add_entry(json_t *entries, char *name, const json_t *content)
{
	json_array_append_new(sv_json_ensure_array_peek(entries, name), json_deep_copy(content));
	free(name);
}

static json_t *names(const json_t *object, const char *name)
{
	json_t *entries = json_object();
	sv_json_each(entry, sv_at(object, "spec", name))
		json_object_set_new(entries, sv_json_text_peek(entry), json_true());
	return entries;
}

static json_t *clusters(const json_t *object, const char *name)
{
	json_t *entries = json_object();
	sv_json_each(entry, sv_at(object, "spec", name))
		add_entry(entries,
			  sv_format("%s/%s",
				    sv_or(sv_text_at(entry, "namespace"),
					  sv_object_namespace(object)),
				    sv_text_at(entry, "name")),
			  sv_at(entry, "kind"));
	return entries;
}

static json_t *checks(const json_t *object, const char *name)
{
	json_t *entries = json_object();
	sv_json_each(entry, sv_at(object, "spec", name))
		add_entry(entries, sv_copy(sv_text_at(entry, "name")), entry);
	return entries;
}

static json_t *exclusions(const json_t *object, const char *name)
{
	json_t *entries = json_object();
	sv_json_each(entry, sv_at(object, "spec", name)) {
		const json_t *target = sv_at(entry, "target");
		sv_auto_free char *whose = sv_ref_describe((struct sv_ref){
			"", sv_or(sv_text_at(target, "kind"), "any kind"),
			sv_text_at(target, "namespace"), sv_text_at(target, "name")});
		sv_auto_free char *trimmed = sv_trim(whose);
		sv_json_each(path, sv_at(entry, "paths"))
			add_entry(entries, sv_format("%s of %s", sv_json_text_peek(path), trimmed),
				  target);
	}
	return entries;
}

static json_t *labels(const json_t *object, const char *name)
{
	json_t *entries = json_object();
	sv_json_each_member(key, value, sv_at(object, "metadata", name))
		add_entry(entries, sv_format("%s=%s", key, sv_json_text_peek(value)), NULL);
	return entries;
}

static json_t *parts(const json_t *object, const char *name)
{
	json_t *entries = json_object();
	sv_json_each_member(key, value, sv_at(object, "spec", name))
		if (!sv_json_is_zero(value))
			add_entry(entries, sv_copy(key), value);
	return entries;
}

static const struct setting of_profiles[] = {
	{"syncMode", "Continuous", scalar},
	{"tier", "100", scalar},
	{"clusterSelector", UNSET, selector},
	{"clusterRefs", .entries = clusters},
	{"setRefs", .entries = names},
	{"stopMatchingBehavior", "WithdrawPolicies", scalar},
	{"dependsOn", .entries = names},
	{"maxUpdate", UNSET, scalar},
	{"continueOnConflict", "false", scalar},
	{"continueOnError", "false", scalar},
	{"maxConsecutiveFailures", UNSET, scalar},
	{"reloader", "false", scalar},
	{"driftExclusions", .entries = exclusions},
	{"preDeployChecks", .entries = checks},
	{"validateHealths", .entries = checks},
	{"preDeleteChecks", .entries = checks},
	{"postDeleteChecks", .entries = checks},
	{"paused", "false", pause_mark},
	{"tenant", UNSET, tenant},
	{0},
};

static const struct setting of_clusters[] = {
	{"labels", .entries = labels},
	{"paused", "false", scalar},
	{0},
};

static const struct setting of_sets[] = {
	{"clusterSelector", UNSET, selector},
	{"clusterRefs", .entries = clusters},
	{"maxReplicas", UNSET, scalar},
	{0},
};

static const struct setting of_policies[] = {
	{"placement", .entries = parts},
	{"priority", "0", scalar},
	{"preemption", "Never", scalar},
	{"activationPreference", UNSET, scalar},
	{"propagateDeps", "false", scalar},
	{"dependentOverrides", .entries = names},
	{"conflictResolution", "Abort", scalar},
	{"preserveResourcesOnDeletion", "false", scalar},
	{"suspension", .entries = parts},
	{"failover", .entries = parts},
	{0},
};

static const struct setting *settings_peek(const json_t *object)
{
	if (sv_object_is_profile(object))
		return of_profiles;
	if (sv_object_is_cluster(object))
		return of_clusters;
	if (sv_policy_role_of(sv_ref_of(object)) == SV_PROPAGATION_POLICY)
		return of_policies;
	return sv_object_is_set(object) ? of_sets : NULL;
}

bool sv_object_has_settings(const json_t *object)
{
	return settings_peek(object) != NULL;
}

/* For the values whose names do not say what follows from them. */
static const char *effect_peek(const char *value)
{
	static const char *const effects[][2] = {
		{"Continuous", ", so hand edits stay until the next deploy"},
		{"ContinuousWithDriftDetection", ", so hand edits are put back from now on"},
		{"OneTime", ", so later changes are not deployed"},
		{"DryRun", ", so nothing is deployed or repaired any more"},
		{"LeavePolicies", ", so a cluster that stops matching keeps what it has"},
		{"WithdrawPolicies", ", so a cluster that stops matching loses what it has"},
		{"Lazy", ", so its edits wait for the next edit of each template"},
		{"Overwrite", ", so Karmada takes over objects that a member has already"},
	};
	for (size_t i = 0; i < SV_COUNT(effects); i++)
		if (sv_equal(value, effects[i][0]))
			return effects[i][1];
	return "";
}

/* These two give NULL when there is no change. */
static char *compare_values(const struct setting *setting, const json_t *before,
			    const json_t *after)
{
	sv_auto_free char *was = setting->value(before, setting->name);
	sv_auto_free char *is = setting->value(after, setting->name);
	const char *old = sv_or(was, setting->fallback), *new = sv_or(is, setting->fallback);
	return sv_equal(old, new) ? NULL : sv_format("from %s to %s%s", old, new, effect_peek(new));
}

static void add_clause(struct sv_buffer *clauses, const char *verb, const json_t *entries,
		       const json_t *others, bool shared)
{
	json_auto_t *keys = sv_json_sorted_keys(entries);
	json_auto_t *named = json_array();
	sv_json_each(key, keys) {
		const char *name = sv_json_text_peek(key);
		const json_t *other = sv_at(others, name);
		if (shared ? other && !sv_json_equal(other, sv_at(entries, name)) : !other)
			json_array_append(named, key);
	}
	if (!json_array_size(named))
		return;
	sv_auto_free char *some = sv_phrase_some(named, ENTRIES_NAMED, ", ");
	sv_buffer_format(clauses, "%s %s %s", clauses->length ? ";" : "by", verb, some);
}

static char *compare_entries(const struct setting *setting, const json_t *before,
			     const json_t *after)
{
	json_auto_t *old = setting->entries(before, setting->name);
	json_auto_t *new = setting->entries(after, setting->name);
	struct sv_buffer clauses = {0};
	add_clause(&clauses, "removing", old, new, false);
	add_clause(&clauses, "adding", new, old, false);
	add_clause(&clauses, "editing", new, old, true);
	return clauses.data;
}

json_t *sv_settings_compare(const json_t *before, const json_t *after, bool discreet)
{
	json_t *sentences = json_array();
	for (const struct setting *each = settings_peek(after); each && each->name; each++) {
		sv_auto_free char *how =
			(each->value ? compare_values : compare_entries)(each, before, after);
		if (how)
			json_array_append_new(
				sentences,
				sv_json_format("changes %s %s", each->name,
					       discreet ? "in a way that a Secret may shape; "
							  "--show-secrets shows how"
							: how));
	}
	return sentences;
}
