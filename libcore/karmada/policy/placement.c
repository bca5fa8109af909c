#include "karmada/policy/placement.h"

#include "base/text.h"

static const char *const COPIED[] = {
	"placement",          "propagateDeps", "schedulerName",
	"conflictResolution", "failover",      "preserveResourcesOnDeletion",
};

static bool is_unset(const json_t *value)
{
	sv_json_each_member(key, member, value)
		if (!is_unset(member))
			return false;
	return json_is_object(value) || sv_json_is_zero(value);
}

bool sv_settings_equal(const json_t *left, const json_t *right)
{
	if (json_is_object(left) && json_is_object(right)) {
		sv_json_each_member(key, value, left)
			if (!sv_settings_equal(value, json_object_get(right, key)))
				return false;
		sv_json_each_member(key, value, right)
			if (!json_object_get(left, key) && !is_unset(value))
				return false;
		return true;
	}
	if (!json_is_array(left) || !json_is_array(right))
		return sv_json_equal(left, right) || (is_unset(left) && is_unset(right));
	bool equal = json_array_size(left) == json_array_size(right);
	for (size_t i = 0; equal && i < json_array_size(left); i++)
		equal = sv_settings_equal(json_array_get(left, i), json_array_get(right, i));
	return equal;
}

/* A ClusterResourceBinding keeps the propagateDeps that it was made with, which has no effect. */
static bool is_followed(const json_t *binding, const char *field)
{
	return *sv_object_namespace(binding) || !sv_equal(field, "propagateDeps");
}

void sv_binding_follow(json_t *binding, const json_t *policy)
{
	const json_t *given = sv_at(policy, "spec");
	json_t *spec = sv_json_ensure_object_peek(binding, "spec");
	for (size_t i = 0; i < SV_COUNT(COPIED); i++)
		if (is_followed(binding, COPIED[i]))
			sv_json_mirror_member(spec, given, COPIED[i]);
	sv_json_ensure_object_peek(spec, "placement");
	/* Its "scheduling" is not the policy's, and stays. */
	json_t *suspension = sv_json_ensure_object_peek(spec, "suspension");
	sv_json_mirror_member(suspension, sv_at(given, "suspension"), "dispatching");
	sv_json_mirror_member(suspension, sv_at(given, "suspension"), "dispatchingOnClusters");
}

json_t *sv_binding_lag(const json_t *binding, const json_t *policy)
{
	json_auto_t *followed = json_object();
	sv_json_set_text(sv_json_ensure_object_peek(followed, "metadata"), "namespace",
			 sv_object_namespace(binding));
	sv_json_copy_member(sv_json_ensure_object_peek(followed, "spec"), sv_at(binding, "spec"),
			    "suspension");
	sv_binding_follow(followed, policy);
	json_t *lag = json_array();
	for (size_t i = 0; i <= SV_COUNT(COPIED); i++) {
		const char *field = i < SV_COUNT(COPIED) ? COPIED[i] : "suspension";
		if (is_followed(binding, field) &&
		    !sv_settings_equal(sv_at(binding, "spec", field),
				       sv_at(followed, "spec", field)))
			sv_json_add_unique(lag, field);
	}
	/* An empty placement means every member; a binding that is only a dependency has none. */
	if (!sv_at(binding, "spec", "placement"))
		sv_json_add_unique(lag, "placement");
	return lag;
}

bool sv_binding_suspends(const json_t *binding, const char *member)
{
	const json_t *suspension = sv_at(binding, "spec", "suspension");
	return sv_true_at(suspension, "dispatching") ||
	       sv_json_has_text(sv_at(suspension, "dispatchingOnClusters", "clusterNames"), member);
}

bool sv_binding_overwrites(const json_t *binding)
{
	return sv_equal(sv_text_at(binding, "spec", "conflictResolution"), "Overwrite");
}
