#include "karmada/evidence/asked.h"

#include "base/text.h"
#include "fleet/kind_names.h"
#include "karmada/binding.h"
#include "karmada/evidence/overrides.h"
#include "karmada/policy/claim.h"

static const char *policy_kind_peek(const struct sv_pattern *pattern)
{
	for (const char *const *kind = SV_WORDS(SV_POLICY_KINDS); pattern->kind && *kind; kind++)
		if (sv_kind_is_named(pattern->kind, SV_POLICY_API, *kind))
			return *kind;
	return NULL;
}

bool sv_asks_for_policies(const struct sv_selection *selection)
{
	for (size_t i = 0; i < selection->objects.count; i++)
		if (policy_kind_peek(&selection->objects.all[i]))
			return true;
	return false;
}

bool sv_asks_for_policy(struct sv_selection *selection, struct sv_ref policy)
{
	bool asked = false;
	for (size_t i = 0; i < selection->objects.count; i++) {
		struct sv_pattern *pattern = &selection->objects.all[i];
		if (sv_equal(pattern->name, policy.name) &&
		    sv_equal(policy_kind_peek(pattern), policy.kind)) {
			pattern->matched = true;
			asked = true;
		}
	}
	return asked;
}

static bool admits(const char *part, const char *value)
{
	return !*part || sv_equal(part, value);
}

static bool is_among(struct sv_ref template, struct sv_ref some)
{
	return sv_equal(some.kind, template.kind) && admits(some.namespace, template.namespace) &&
	       admits(some.name, template.name);
}

bool sv_policies_may_concern(const struct sv_selection *selection, const json_t *named,
			     const json_t *binding)
{
	/* An override may be on record where it no longer selects, or no longer exists. */
	for (size_t i = 0; i < selection->objects.count; i++)
		if (sv_ends(policy_kind_peek(&selection->objects.all[i]), "OverridePolicy"))
			return true;
	struct sv_ref template = sv_binding_template(binding);
	sv_json_each(policy, named) {
		if (!admits(sv_object_namespace(policy), sv_object_namespace(binding)))
			continue;
		if (sv_at(binding, "spec", "requiredBy"))
			return true;
		sv_json_each(selector, sv_at(policy, "spec", "resourceSelectors"))
			if (is_among(template, sv_ref_from_json(selector)))
				return true;
	}
	return false;
}

static bool follows_named_policy(struct sv_selection *selection, const json_t *claimed,
				 const struct sv_binding_evidence *evidence)
{
	sv_json_each(dependent, sv_at(evidence->binding, "spec", "requiredBy")) {
		sv_auto_free char *key = sv_ref_key(sv_binding_dependent(dependent));
		if (sv_at(claimed, key))
			return true;
	}
	if (sv_asks_for_policy(selection, sv_claim_recorded(evidence->binding)))
		return true;
	const json_t *next = evidence->outline
				     ? sv_claim_decide(evidence->policies, evidence->outline).policy
				     : NULL;
	return next && sv_asks_for_policy(selection, sv_ref_of(next));
}

static bool meets_named_override(struct sv_selection *selection,
				 const struct sv_binding_evidence *evidence)
{
	sv_json_each(target, evidence->targets) {
		json_auto_t *recorded = sv_overrides_recorded(evidence, json_string_value(target));
		sv_json_each(reference, recorded)
			if (sv_asks_for_policy(selection, sv_ref_from_json(reference)))
				return true;
	}
	/* A template that cannot be read is still known by its kind and name. */
	const json_t *resource = sv_at(evidence->binding, "spec", "resource");
	json_auto_t *unlabelled = json_deep_copy(resource);
	json_object_set_new(unlabelled, "metadata", json_deep_copy(resource));
	sv_auto_free struct sv_policy_match *matches =
		sv_policies_selecting(evidence->policies, SV_OVERRIDE_POLICY,
				      evidence->outline ? evidence->outline : unlabelled);
	for (const struct sv_policy_match *match = matches; match->policy; match++)
		if (sv_asks_for_policy(selection, sv_ref_of(match->policy)))
			return true;
	return false;
}

enum sv_asked sv_asked_by_policies(struct sv_selection *selection, const json_t *claimed,
				   const struct sv_binding_evidence *evidence)
{
	if (follows_named_policy(selection, claimed, evidence))
		return SV_ASKED_BY_POLICY;
	return meets_named_override(selection, evidence) ? SV_ASKED_BY_OVERRIDE : SV_NOT_ASKED;
}

json_t *sv_sought_templates(struct sv_selection *selection, const json_t *policy,
			    const json_t *selector)
{
	json_t *sought = json_array();
	struct sv_ref selected = sv_ref_from_json(selector);
	if (selection->namespace && !admits(selected.namespace, selection->namespace))
		return sought;
	selected.namespace = sv_or(selection->namespace, selected.namespace);
	if (!selection->objects.count || sv_asks_for_policy(selection, sv_ref_of(policy)))
		json_array_append_new(sought, sv_ref_to_json(selected));
	for (size_t i = 0; i < selection->objects.count; i++) {
		const struct sv_pattern *pattern = &selection->objects.all[i];
		struct sv_ref named = selected;
		named.name = pattern->name;
		if (pattern->kind && admits(selected.name, pattern->name) &&
		    sv_kind_is_named(pattern->kind, selected.api_version, selected.kind))
			json_array_append_new(sought, sv_ref_to_json(named));
	}
	return sought;
}

bool sv_template_is_sought(struct sv_selection *selection, const json_t *policy,
			   struct sv_ref template)
{
	/* As with kubectl, -n does not get in the way of a cluster-scoped object that is named. */
	if (!*template.namespace && selection->objects.count)
		template.namespace = sv_or(selection->namespace, "");
	sv_json_each(selector, sv_at(policy, "spec", "resourceSelectors")) {
		json_auto_t *sought = sv_sought_templates(selection, policy, selector);
		sv_json_each(some, sought)
			if (is_among(template, sv_ref_from_json(some)))
				return true;
	}
	return false;
}

bool sv_policy_spells_out(const json_t *policy, struct sv_ref template)
{
	sv_json_each(selector, sv_at(policy, "spec", "resourceSelectors")) {
		struct sv_ref some = sv_ref_from_json(selector);
		if ((*some.namespace || *some.name) && is_among(template, some))
			return true;
	}
	return false;
}
