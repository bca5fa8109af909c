/* What Karmada has placed where: by which policy, how many, and with which overrides. */
#include "base/clock.h"
#include "base/text.h"
#include "commands/inventory/views.h"
#include "judge/binding/gaps.h"
#include "karmada/binding.h"
#include "karmada/evidence/asked.h"
#include "karmada/evidence/overrides.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/placement.h"
#include "karmada/policy/workload.h"

static void set_unless_empty(json_t *item, const char *key, json_t *array)
{
	if (json_array_size(array))
		json_object_set(item, key, array);
}

/* The Work's count goes before the schedule's, since an override may have changed it. */
static void add_replicas(json_t *item, const json_t *binding, const json_t *work,
			 const char *member)
{
	const json_t *share = sv_json_find_peek(sv_at(binding, "spec", "clusters"), "name", member);
	bool counted =
		share && sv_binding_is_workload(binding) && !sv_at(binding, "spec", "components");
	long long scheduled = sv_integer_at(share, "replicas");
	long long given = sv_at(work, "replicas") ? sv_integer_at(work, "replicas") : scheduled;
	if (counted || sv_at(work, "replicas"))
		json_object_set_new(item, "replicas", json_integer(given));
	if (counted && given != scheduled)
		sv_details_note(item, "its share is %lld", scheduled);
}

static void add_dependents(json_t *item, const json_t *binding, const char *member)
{
	json_auto_t *dependents = json_array();
	sv_json_each(entry, sv_at(binding, "spec", "requiredBy"))
		if (sv_json_find_peek(sv_at(entry, "clusters"), "name", member))
			json_array_append_new(dependents,
					      sv_ref_to_json(sv_binding_dependent(entry)));
	set_unless_empty(item, "requiredBy", dependents);
}

static bool asks_for_any(struct sv_selection *selection, const json_t *policies)
{
	sv_json_each(policy, policies)
		if (sv_asks_for_policy(selection, sv_ref_from_json(policy)))
			return true;
	return false;
}

/* Says whether one that an argument names is among them. */
static bool add_overrides(json_t *item, struct sv_selection *selection,
			  const struct sv_binding_evidence *evidence, const char *member)
{
	sv_auto_override_check check = sv_overrides_check(evidence, member);
	json_auto_t *overrides = check.state == SV_OVERRIDES_UNREAD
					 ? sv_overrides_recorded(evidence, member)
					 : json_incref(check.in_effect);
	set_unless_empty(item, "overrides", overrides);
	sv_auto_free char *names = sv_override_check_names(&check);
	if (check.state == SV_OVERRIDES_UNREAD && json_array_size(overrides))
		sv_details_note(item, "its overrides are unconfirmed, and may be from before");
	else if (check.state == SV_OVERRIDES_FAILING)
		sv_details_note(item, "an override fails: %s", check.failure.text);
	else if (check.state == SV_OVERRIDES_UNDECIDED)
		sv_details_note(item, "its Work may not be up to date with %s", names);
	else if (*names)
		sv_details_note(item, "a change of %s has not reached its Work", names);
	return asks_for_any(selection, overrides) || asks_for_any(selection, check.differing);
}

/* Why the member may not have what is listed, or not for long. NULL when it should. */
static const char *doubt_peek(const struct sv_binding_evidence *evidence, const char *member,
			      const json_t *reported)
{
	const json_t *binding = evidence->binding;
	if (sv_object_is_deleting(binding))
		return "it is being deleted";
	if (sv_binding_eviction_peek(binding, member))
		return "it has failed over, and this copy is kept meanwhile";
	if (sv_binding_suspends(binding, member))
		return "dispatch is suspended";
	if (!evidence->works_unread && !sv_at(evidence->works, member))
		return "it has no Work";
	return sv_true_at(reported, "applied") ? NULL : "it is not applied";
}

struct placing {
	struct sv_selection *selection;
	const struct sv_binding_evidence *evidence;
	bool dependencies_only;
};

static void add_item(const struct placing *placing, const char *member, const json_t *reported,
		     struct sv_findings *findings)
{
	const struct sv_binding_evidence *evidence = placing->evidence;
	const json_t *binding = evidence->binding;
	const json_t *work = sv_at(evidence->works, member);
	sv_auto_finding finding = {{member, SV_MEMBER_TYPE, .object = sv_binding_template(binding)},
				   .details = json_object()};
	json_t *item = finding.details;
	json_object_set_new(item, "binding", sv_ref_to_json(sv_ref_of(binding)));
	if (*sv_claim_recorded(binding).name)
		json_object_set_new(item, "owner", sv_ref_to_json(sv_claim_recorded(binding)));
	else if (sv_binding_was_made_by_policy(binding))
		sv_details_note(item, "it has lost its policy");
	add_dependents(item, binding, member);
	if (placing->dependencies_only && !sv_at(item, "requiredBy"))
		return;
	add_replicas(item, binding, work, member);
	if (!add_overrides(item, placing->selection, evidence, member) &&
	    evidence->asked == SV_ASKED_BY_OVERRIDE)
		return;
	int64_t built = sv_integer_at(work, "editedAt");
	sv_auto_free char *time = built ? sv_time_format(built) : NULL;
	sv_json_set_text(item, "time", time);
	const char *doubt = doubt_peek(evidence, member, reported);
	if (doubt)
		sv_details_note(item, "%s", doubt);
	sv_findings_add(findings, sv_finding_share(&finding));
}

static void find(const struct placing *placing, struct sv_findings *findings)
{
	const struct sv_binding_evidence *evidence = placing->evidence;
	json_auto_t *reported = sv_binding_reports(evidence->binding);
	sv_json_each(member, evidence->targets)
		add_item(placing, json_string_value(member),
			 sv_at(reported, json_string_value(member)), findings);
}

void sv_placed_find(const struct sv_plane *plane, const struct sv_binding_evidence *evidence,
		    struct sv_findings *findings)
{
	find(&(struct placing){plane->selection, evidence}, findings);
}

struct listing {
	const struct sv_scan *scan;
	struct sv_findings *findings;
	bool overridden; /* some Work records an override */
};

static void list_binding(void *context, const struct sv_binding_evidence *evidence)
{
	struct listing *listing = context;
	const struct sv_scan *scan = listing->scan;
	struct sv_ref template = sv_binding_template(evidence->binding);
	if (!sv_selects_kind(scan->selection, template.api_version, template.kind))
		return;
	sv_json_each(target, evidence->targets) {
		const char *member = json_string_value(target);
		listing->overridden |= sv_at(evidence->works, member, "overrides") != NULL;
		sv_findings_examined(listing->findings, (struct sv_place){member, SV_MEMBER_TYPE});
	}
	find(&(struct placing){scan->selection, evidence, scan->options.usage}, listing->findings);
}

void sv_placed_report(const struct sv_scan *scan, struct sv_findings *findings)
{
	struct listing listing = {scan, findings};
	sv_plane_each(scan->karmada, list_binding, &listing);
	sv_plane_report_gaps(scan->karmada,
			     listing.overridden || sv_asks_for_policies(scan->selection), findings);
	if (scan->options.usage)
		sv_findings_note(findings, SV_NO_PLACE,
				 "Karmada knows what a workload uses only if its policy has "
				 "propagateDeps, so what is not listed may still be in use");
}
