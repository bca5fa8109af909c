#include "judge/diff/refusal.h"

#include "base/text.h"
#include "desired/applied.h"
#include "desired/proposal/fault.h"
#include "desired/proposal/shape.h"
#include "desired/proposal/syntax.h"
#include "desired/proposal/validation.h"
#include "doc/prose/phrases.h"
#include "doc/selector.h"
#include "fleet/schema.h"

#define FAULTS_SAID 3

static bool has_rule_for(const json_t *rules, const json_t *crd)
{
	sv_json_each(rule, rules) {
		const json_t *groups = sv_at(rule, "apiGroups"), *names = sv_at(rule, "resources");
		if ((sv_json_has_text(groups, "*") ||
		     sv_json_has_text(groups, sv_text_at(crd, "spec", "group"))) &&
		    (sv_json_has_text(names, "*") || sv_json_has_text(names, "*/*") ||
		     sv_json_has_text(names, sv_text_at(crd, "spec", "names", "plural"))))
			return true;
	}
	return false;
}

enum sv_mutation sv_mutation_of(const json_t *mutators, const json_t *crd)
{
	sv_json_each(mutator, mutators) {
		if (has_rule_for(sv_at(mutator, "spec", "matchConstraints", "resourceRules"), crd))
			return SV_MUTATION_POSSIBLE;
		sv_json_each(webhook, sv_at(mutator, "webhooks"))
			if (has_rule_for(sv_at(webhook, "rules"), crd))
				return SV_MUTATION_POSSIBLE;
	}
	return mutators ? SV_MUTATION_NONE : SV_MUTATION_UNKNOWN;
}

bool sv_step_is_applied(const struct sv_step *step)
{
	return !sv_is_crd(sv_step_ref(step)) &&
	       sv_wanted_upgrade_method(step->intent->parts[step->feature]->desired,
					step->wanted) == SV_UPGRADE_APPLIES;
}

bool sv_step_keeps_shape(const struct sv_step *step)
{
	sv_json_each_member(key, value, step->body)
		if (!sv_one_of(key, "metadata", "status") &&
		    !sv_shape_is_within(value, sv_at(step->live, key)))
			return false;
	return true;
}

static void check_selector(const json_t *object, json_t *faults)
{
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	const json_t *written = sv_at(object, "spec", "selector");
	if (!sv_equal(group, "apps") || !json_is_object(written))
		return;
	sv_auto_error ignored = {0};
	sv_auto(sv_selector_freep) struct sv_selector *selector =
		sv_selector_from_json(written, &ignored);
	if (selector &&
	    !sv_selector_matches(selector, sv_at(object, "spec", "template", "metadata", "labels")))
		sv_fault_add_peek(faults, 0, "/spec/selector",
				  "spec.selector does not match the labels of spec.template");
}

void sv_refusal_check_syntax(const struct sv_step *step, json_t *faults)
{
	json_auto_t *object = json_deep_copy(step->body);
	json_auto_t *found = json_array();
	if (*sv_object_name(object))
		sv_syntax_check_metadata(object, found);
	if (sv_object_is_data(object))
		sv_syntax_check_source(object, found);
	check_selector(step->after, found);
	sv_json_each(fault, found)
		if (sv_step_is_applied(step) || !sv_fault_is(fault, SV_FAULT_STRAY))
			json_array_append(faults, fault);
}

void sv_refusal_check_shape(const struct sv_step *step, const json_t *shape, json_t *faults)
{
	if (shape && sv_step_is_applied(step))
		sv_validate(step->body, NULL, shape, faults);
}

static json_t *defaulted(const json_t *object, const json_t *schema)
{
	json_t *copy = json_deep_copy(object);
	sv_validation_default(copy, schema);
	return copy;
}

/* The server lets pass what was wrong before, and validates what others have written too. */
static void check_values(const struct sv_step *step, const json_t *schema, json_t *mendable)
{
	bool converted = step->live && step->wanted->unserved;
	if (!step->after || converted)
		return;
	json_auto_t *old = defaulted(step->live, schema);
	json_auto_t *next = defaulted(step->after, schema);
	json_auto_t *earlier = json_array();
	json_auto_t *found = json_array();
	if (old)
		sv_validate(old, NULL, schema, earlier);
	sv_validate(next, old, schema, found);
	sv_json_each(fault, found)
		if (!sv_fault_is(fault, SV_FAULT_UNKNOWN) &&
		    !sv_json_find_peek(earlier, "message", sv_text_at(fault, "message")))
			json_array_append(mendable, fault);
}

void sv_refusal_check_crd(const struct sv_step *step, const json_t *crd, json_t *faults,
			  json_t *mendable)
{
	struct sv_ref ref = sv_step_ref(step);
	const json_t *version = sv_json_find_peek(sv_at(crd, "spec", "versions"), "name",
						  sv_version_of_peek(ref.api_version));
	if (!sv_true_at(version, "served")) {
		sv_fault_add_peek(faults, 0, "/apiVersion", "its CRD would not serve %s",
				  ref.api_version);
		return;
	}
	sv_syntax_check_custom_name(step->body, faults);
	const json_t *schema = sv_crd_schema_peek(crd, ref.api_version);
	if (!schema || sv_true_at(crd, "spec", "preserveUnknownFields"))
		return;
	json_auto_t *shape = sv_shape_of_schema(schema);
	sv_refusal_check_shape(step, shape, faults);
	if (!json_array_size(faults))
		check_values(step, schema, mendable);
}

/* Webhooks often fill in what is missing, and seldom correct what is written. */
void sv_refusal_settle(enum sv_mutation mutation, json_t *mendable, json_t *faults)
{
	for (size_t i = 0; mutation != SV_MUTATION_POSSIBLE && i < json_array_size(mendable);) {
		json_t *fault = json_array_get(mendable, i);
		if (mutation == SV_MUTATION_UNKNOWN && sv_fault_is(fault, SV_FAULT_LACK)) {
			i++;
			continue;
		}
		json_array_append(faults, fault);
		json_array_remove(mendable, i);
	}
}

static char *describe(const json_t *faults, bool discreet)
{
	if (discreet)
		return sv_format(
			"it has %s that the server refuses; --show-secrets shows which",
			sv_fault_is(json_array_get(faults, 0), SV_FAULT_UNKNOWN | SV_FAULT_STRAY)
				? "a field"
				: "a value");
	json_auto_t *messages = json_array();
	sv_json_each(fault, faults)
		json_array_append_new(messages, sv_json_string(sv_text_at(fault, "message")));
	return sv_phrase_some(messages, FAULTS_SAID, "; ");
}

void sv_refusal_conclude(struct sv_step *step, const json_t *faults, const json_t *mendable,
			 bool discreet)
{
	if (json_array_size(faults)) {
		sv_auto_free char *text = describe(faults, discreet);
		sv_step_conclude(step, SV_WOULD_FAIL, "%s", text);
	} else if (json_array_size(mendable)) {
		sv_auto_free char *text = describe(mendable, discreet);
		sv_step_note(step, "it fails unless a webhook mends it: %s", text);
	}
}
