#include "karmada/policy/policies.h"

#include "base/text.h"
#include "karmada/policy/affinity.h"

#define DEFAULT_TOLERATION_SECONDS 300
#define DEFAULT_GRACE_SECONDS 600

enum sv_policy_role sv_policy_role_of(struct sv_ref ref)
{
	if (!sv_starts(ref.api_version, SV_POLICY_GROUP "/"))
		return SV_NO_POLICY;
	if (sv_one_of(ref.kind, "PropagationPolicy", "ClusterPropagationPolicy"))
		return SV_PROPAGATION_POLICY;
	return sv_one_of(ref.kind, "OverridePolicy", "ClusterOverridePolicy") ? SV_OVERRIDE_POLICY
									      : SV_NO_POLICY;
}

char *sv_policy_id(struct sv_ref ref)
{
	return sv_empty(ref.namespace) ? sv_format("%s/%s", ref.kind, ref.name)
				       : sv_format("%s/%s/%s", ref.kind, ref.namespace, ref.name);
}

/* These two do nothing to an absent object. */
static void default_text(json_t *object, const char *key, const char *text)
{
	if (json_is_object(object) && !*sv_text_at(object, key))
		sv_json_set_text(object, key, text);
}

static void default_number(json_t *object, const char *key, json_int_t number)
{
	if (json_is_object(object) && !json_is_number(sv_at(object, key)))
		json_object_set_new(object, key, json_integer(number));
}

static void default_placement(json_t *placement)
{
	sv_json_each(constraint, sv_at(placement, "spreadConstraints")) {
		if (!*sv_text_at(constraint, "spreadByLabel"))
			default_text(constraint, "spreadByField", "cluster");
		if (!sv_integer_at(constraint, "minGroups"))
			json_object_set_new(constraint, "minGroups", json_integer(1));
	}
	json_t *scheduling = sv_at(placement, "replicaScheduling");
	default_text(scheduling, "replicaSchedulingType", "Divided");
	if (sv_equal(sv_text_at(scheduling, "replicaSchedulingType"), "Divided"))
		default_text(scheduling, "replicaDivisionPreference", "Weighted");
}

static void default_failover(json_t *failover)
{
	json_t *application = sv_at(failover, "application");
	default_text(sv_at(failover, "cluster"), "purgeMode", "Gracefully");
	default_text(application, "purgeMode", "Gracefully");
	default_number(sv_at(application, "decisionConditions"), "tolerationSeconds",
		       DEFAULT_TOLERATION_SECONDS);
	if (sv_equal(sv_text_at(application, "purgeMode"), "Gracefully"))
		default_number(application, "gracePeriodSeconds", DEFAULT_GRACE_SECONDS);
}

void sv_policy_default(json_t *policy)
{
	json_t *spec = sv_at(policy, "spec");
	sv_json_each(selector, sv_at(spec, "resourceSelectors"))
		default_text(selector, "namespace", sv_object_namespace(policy));
	if (sv_policy_role_of(sv_ref_of(policy)) != SV_PROPAGATION_POLICY)
		return;
	default_number(spec, "priority", 0);
	default_text(spec, "preemption", "Never");
	default_text(spec, "schedulerName", "default-scheduler");
	default_text(spec, "conflictResolution", "Abort");
	default_placement(sv_at(spec, "placement"));
	default_failover(sv_at(spec, "failover"));
	if (sv_json_find_peek(sv_at(spec, "resourceSelectors"), "kind", "ServiceImport"))
		json_object_set_new(spec, "propagateDeps", json_true());
}

static enum sv_specificity selector_selects(const json_t *selector, const json_t *template)
{
	struct sv_ref wanted = sv_ref_from_json(selector);
	struct sv_ref ref = sv_ref_of(template);
	if (!sv_equal(wanted.api_version, ref.api_version) || !sv_equal(wanted.kind, ref.kind) ||
	    (*wanted.namespace && !sv_equal(wanted.namespace, ref.namespace)))
		return SV_NOT_SELECTED;
	if (*wanted.name)
		return sv_equal(wanted.name, ref.name) ? SV_SELECTED_BY_NAME : SV_NOT_SELECTED;
	const json_t *labels = sv_at(selector, "labelSelector");
	if (!json_is_object(labels))
		return SV_SELECTED_BY_KIND;
	return sv_labels_selected(labels, template) ? SV_SELECTED_BY_LABEL : SV_NOT_SELECTED;
}

static bool selects_everything(const json_t *policy)
{
	return !json_array_size(sv_at(policy, "spec", "resourceSelectors")) &&
	       sv_policy_role_of(sv_ref_of(policy)) == SV_OVERRIDE_POLICY;
}

bool sv_policy_may_override_secrets(const json_t *policy)
{
	return selects_everything(policy) ||
	       (sv_policy_role_of(sv_ref_of(policy)) == SV_OVERRIDE_POLICY &&
		sv_json_find_peek(sv_at(policy, "spec", "resourceSelectors"), "kind", "Secret"));
}

enum sv_specificity sv_policy_selects(const json_t *policy, const json_t *template)
{
	const char *namespace = sv_object_namespace(policy);
	if (*namespace && !sv_equal(namespace, sv_object_namespace(template)))
		return SV_NOT_SELECTED;
	enum sv_specificity best =
		selects_everything(policy) ? SV_SELECTED_BY_KIND : SV_NOT_SELECTED;
	sv_json_each(selector, sv_at(policy, "spec", "resourceSelectors")) {
		enum sv_specificity specificity = selector_selects(selector, template);
		best = specificity > best ? specificity : best;
	}
	return best;
}

/* An empty part stands for any. */
static char *selector_key(const char *kind, const char *namespace, const char *name)
{
	return sv_format("%s/%s/%s", kind, namespace, name);
}

static void index_under(struct sv_policies *policies, const char *id, const char *namespace,
			const json_t *selector)
{
	sv_auto_free char *key = selector_key(sv_text_at(selector, "kind"),
					      sv_or(namespace, sv_text_at(selector, "namespace")),
					      sv_text_at(selector, "name"));
	json_object_set_new(sv_json_ensure_object_peek(policies->by_selector, key), id,
			    json_true());
}

void sv_policies_add(struct sv_policies *policies, const json_t *policy)
{
	if (!policies->by_id)
		*policies = (struct sv_policies){json_object(), json_object()};
	json_t *kept = json_deep_copy(policy);
	json_object_del(sv_at(kept, "metadata"), "managedFields");
	sv_policy_default(kept);
	sv_auto_free char *id = sv_policy_id(sv_ref_of(kept));
	json_object_set_new(policies->by_id, id, kept);
	if (selects_everything(kept))
		index_under(policies, id, sv_object_namespace(kept), NULL);
	sv_json_each(selector, sv_at(kept, "spec", "resourceSelectors"))
		index_under(policies, id, sv_object_namespace(kept), selector);
}

/* Its entries under the selectors stay, as each is checked against the policy when it is used. */
void sv_policies_remove(struct sv_policies *policies, struct sv_ref ref)
{
	sv_auto_free char *id = sv_policy_id(ref);
	json_object_del(policies->by_id, id);
}

const json_t *sv_policies_peek(const struct sv_policies *policies, struct sv_ref ref)
{
	sv_auto_free char *id = sv_policy_id(ref);
	return json_object_get(policies->by_id, id);
}

void sv_policies_clear(struct sv_policies *policies)
{
	json_decref(policies->by_id);
	json_decref(policies->by_selector);
	*policies = (struct sv_policies){0};
}

static json_t *candidate_ids(const struct sv_policies *policies, struct sv_ref ref)
{
	const char *const kinds_and_names[][2] = {{ref.kind, ref.name}, {ref.kind, ""}, {"", ""}};
	const char *const namespaces[] = {ref.namespace, ""};
	json_t *ids = json_object();
	for (size_t i = 0; i < SV_COUNT(kinds_and_names); i++) {
		for (size_t n = 0; n < SV_COUNT(namespaces); n++) {
			sv_auto_free char *key = selector_key(kinds_and_names[i][0], namespaces[n],
							      kinds_and_names[i][1]);
			sv_json_each_member(id, mark, json_object_get(policies->by_selector, key))
				json_object_set_new(ids, id, json_true());
		}
	}
	return ids;
}

static int compare_matches(const void *left_match, const void *right_match)
{
	const struct sv_policy_match *left = left_match;
	const struct sv_policy_match *right = right_match;
	int order = strcmp(sv_object_namespace(left->policy), sv_object_namespace(right->policy));
	if (!order)
		order = (int)left->specificity - (int)right->specificity;
	return order ? order : strcmp(sv_object_name(left->policy), sv_object_name(right->policy));
}

struct sv_policy_match *sv_policies_selecting(const struct sv_policies *policies,
					      enum sv_policy_role role, const json_t *template)
{
	json_auto_t *ids = candidate_ids(policies, sv_ref_of(template));
	struct sv_policy_match *matches = sv_alloc(json_object_size(ids) + 1, sizeof(*matches));
	size_t count = 0;
	sv_json_each_member(id, mark, ids) {
		const json_t *policy = json_object_get(policies->by_id, id);
		if (sv_policy_role_of(sv_ref_of(policy)) != role)
			continue;
		enum sv_specificity specificity = sv_policy_selects(policy, template);
		if (specificity)
			matches[count++] = (struct sv_policy_match){policy, specificity};
	}
	qsort(matches, count, sizeof(*matches), compare_matches);
	return matches;
}
