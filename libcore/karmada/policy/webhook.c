#include "karmada/policy/webhook.h"

#include "base/text.h"
#include "doc/object.h"
#include "doc/pointer.h"
#include "doc/selector.h"
#include "karmada/policy/workload.h"

struct check {
	const json_t *policy;
	json_t *faults;
	struct sv_buffer pointer; /* of the value at hand */
};

typedef void checker(struct check *check, const json_t *value);

static void refuse_if(struct check *check, bool wrong, const char *why)
{
	const char *pointer = sv_buffer_peek(&check->pointer);
	if (wrong)
		json_array_append_new(check->faults,
				      json_pack("{ss so}", "pointer", pointer, "message",
						sv_json_format("Karmada's webhook refuses %s: %s",
							       pointer, why)));
}

/* Checks the member `key`, if it is there; of a list, each item. */
static void descend(struct check *check, const json_t *holder, const char *key, checker *visit)
{
	const json_t *value = sv_at(holder, key);
	size_t outer = check->pointer.length;
	sv_pointer_add(&check->pointer, key);
	size_t inner = check->pointer.length;
	if (json_is_object(value))
		visit(check, value);
	for (size_t i = 0; i < json_array_size(value); i++) {
		sv_pointer_add_index(&check->pointer, i);
		visit(check, json_array_get(value, i));
		sv_buffer_set_length(&check->pointer, inner);
	}
	sv_buffer_set_length(&check->pointer, outer);
}

static bool has_twins(const json_t *items, const char *key)
{
	json_auto_t *seen = json_object();
	sv_json_each(item, items) {
		const char *text = sv_text_at(item, key);
		if (*text && json_object_get(seen, text))
			return true;
		json_object_set_new(seen, text, json_true());
	}
	return false;
}

static void check_selector(struct check *check, const json_t *selector)
{
	const char *namespace = sv_object_namespace(check->policy);
	refuse_if(check, *namespace && !sv_equal(sv_text_at(selector, "namespace"), namespace),
		  "a policy selects only within its own namespace");
	refuse_if(check,
		  sv_equal(sv_text_at(check->policy, "spec", "preemption"), "Always") &&
			  !*sv_text_at(selector, "name"),
		  "with preemption, each selector needs a name");
}

static void check_affinity(struct check *check, const json_t *affinity)
{
	sv_json_each(term, sv_at(affinity, "fieldSelector", "matchExpressions"))
		refuse_if(check,
			  !sv_one_of(sv_text_at(term, "key"), "provider", "region", "zone") ||
				  !sv_one_of(sv_text_at(term, "operator"), "In", "NotIn"),
			  "a fieldSelector takes provider, region or zone, with In or NotIn");
}

static void check_group(struct check *check, const json_t *group)
{
	check_affinity(check, group);
	refuse_if(check, !sv_label_key_is_valid(sv_text_at(group, "affinityName")),
		  "affinityName must be fit for a label's key");
	refuse_if(check,
		  sv_at(group, "overflowAffinities") &&
			  !sv_binding_divides_by_capacity(check->policy),
		  "overflowAffinities need dynamic weights or Aggregated");
	descend(check, group, "overflowAffinities", check_group);
}

static void check_spread(struct check *check, const json_t *constraint)
{
	json_int_t least = sv_integer_at(constraint, "minGroups");
	json_int_t most = sv_integer_at(constraint, "maxGroups");
	refuse_if(check,
		  *sv_text_at(constraint, "spreadByField") &&
			  *sv_text_at(constraint, "spreadByLabel"),
		  "give either spreadByField or spreadByLabel");
	refuse_if(check, least < 0 || (most && most < least),
		  "minGroups must lie between 0 and maxGroups");
}

static void check_toleration(struct check *check, const json_t *toleration)
{
	refuse_if(check, sv_one_of(sv_text_at(toleration, "operator"), "Lt", "Gt"),
		  "the operator must be Exists or Equal");
}

static void check_placement(struct check *check, const json_t *placement)
{
	const json_t *groups = sv_at(placement, "clusterAffinities");
	const json_t *spreads = sv_at(placement, "spreadConstraints");
	refuse_if(check, sv_at(placement, "clusterAffinity") && json_array_size(groups),
		  "give either clusterAffinity or clusterAffinities");
	refuse_if(check, has_twins(groups, "affinityName"), "each affinityName must be unique");
	refuse_if(check, has_twins(spreads, "spreadByField"), "spread by each field only once");
	bool by_field = false;
	sv_json_each(constraint, spreads)
		by_field |= *sv_text_at(constraint, "spreadByField") != '\0';
	refuse_if(check, by_field && !sv_json_find_peek(spreads, "spreadByField", "cluster"),
		  "a spread by another field also needs one by cluster");
	descend(check, placement, "clusterAffinity", check_affinity);
	descend(check, placement, "clusterAffinities", check_group);
	descend(check, placement, "spreadConstraints", check_spread);
	descend(check, placement, "clusterTolerations", check_toleration);
}

static void check_failover(struct check *check, const json_t *failover)
{
	const json_t *application = sv_at(failover, "application");
	const json_t *grace = sv_at(application, "gracePeriodSeconds");
	refuse_if(check, application && !sv_true_at(check->policy, "spec", "propagateDeps"),
		  "application failover needs propagateDeps");
	refuse_if(check, sv_integer_at(application, "decisionConditions", "tolerationSeconds") < 0,
		  "tolerationSeconds cannot be negative");
	refuse_if(check,
		  grace && (sv_json_integer(grace) <= 0 ||
			    !sv_equal(sv_text_at(application, "purgeMode"), "Gracefully")),
		  "gracePeriodSeconds must be positive, and needs the purgeMode Gracefully");
}

static void check_suspension(struct check *check, const json_t *suspension)
{
	refuse_if(
		check,
		sv_true_at(suspension, "dispatching") &&
			json_array_size(sv_at(suspension, "dispatchingOnClusters", "clusterNames")),
		"give either dispatching or dispatchingOnClusters");
}

static void check_pointer(struct check *check, const char *pointer)
{
	refuse_if(check, *pointer && *pointer != '/', "a path must start with /");
}

static void check_image(struct check *check, const json_t *overrider)
{
	check_pointer(check, sv_text_at(overrider, "predicate", "path"));
}

static void check_annotations(struct check *check, const json_t *overrider)
{
	sv_json_each_member(key, value, sv_at(overrider, "value")) {
		sv_auto_free char *lowered = sv_lower(key);
		refuse_if(check, !sv_label_key_is_valid(lowered), "a key is not valid");
	}
}

static void check_labels(struct check *check, const json_t *overrider)
{
	sv_json_each_member(key, value, sv_at(overrider, "value"))
		refuse_if(check,
			  !sv_label_key_is_valid(key) ||
				  !sv_label_value_is_valid(sv_json_text_peek(value)),
			  "a label is not valid");
}

static void check_operation(struct check *check, const json_t *operation)
{
	check_pointer(check, sv_text_at(operation, "subPath"));
	refuse_if(check,
		  sv_equal(sv_text_at(operation, "operator"), "remove") ==
			  (sv_at(operation, "value") != NULL),
		  "add and replace need a value, and remove takes none");
}

static void check_field(struct check *check, const json_t *overrider)
{
	refuse_if(check,
		  !json_array_size(sv_at(overrider, "json")) ==
			  !json_array_size(sv_at(overrider, "yaml")),
		  "give either json or yaml");
	check_pointer(check, sv_text_at(overrider, "fieldPath"));
	descend(check, overrider, "json", check_operation);
	descend(check, overrider, "yaml", check_operation);
}

static void check_overriders(struct check *check, const json_t *overriders)
{
	descend(check, overriders, "imageOverrider", check_image);
	descend(check, overriders, "labelsOverrider", check_labels);
	descend(check, overriders, "annotationsOverrider", check_annotations);
	descend(check, overriders, "fieldOverrider", check_field);
}

static void check_rule(struct check *check, const json_t *rule)
{
	descend(check, rule, "targetCluster", check_affinity);
	descend(check, rule, "overriders", check_overriders);
}

static void check_spec(struct check *check, const json_t *spec)
{
	refuse_if(check,
		  sv_at(spec, "overrideRules") && (sv_at(spec, "targetCluster") ||
						   json_object_size(sv_at(spec, "overriders"))),
		  "with overrideRules, put targetCluster and overriders into each rule");
	descend(check, spec, "resourceSelectors", check_selector);
	descend(check, spec, "placement", check_placement);
	descend(check, spec, "failover", check_failover);
	descend(check, spec, "suspension", check_suspension);
	descend(check, spec, "targetCluster", check_affinity);
	descend(check, spec, "overrideRules", check_rule);
}

json_t *sv_policy_faults(const json_t *policy, const json_t *stored)
{
	struct check check = {policy, json_array()};
	descend(&check, policy, "spec", check_spec);
	const json_t *scheduler = sv_at(stored, "spec", "schedulerName");
	sv_buffer_add(&check.pointer, "/spec/schedulerName");
	refuse_if(&check,
		  scheduler && !sv_json_equal(scheduler, sv_at(policy, "spec", "schedulerName")),
		  "it cannot be changed; make a new policy");
	sv_buffer_clear(&check.pointer);
	return check.faults;
}
