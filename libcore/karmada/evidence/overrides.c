#include "karmada/evidence/overrides.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "karmada/binding.h"
#include "karmada/evidence/digests.h"
#include "karmada/policy/affinity.h"
#include "karmada/policy/manifest.h"
#include "karmada/policy/placement.h"
#include "karmada/policy/workload.h"

static const struct record {
	const char *kind;
	bool namespaced;
} RECORDS[] = {
	{"ClusterOverridePolicy", false},
	{"OverridePolicy", true},
};

static struct sv_ref policy_ref(const struct sv_binding_evidence *evidence,
				const struct record *record, const char *name)
{
	return (struct sv_ref){SV_POLICY_API, record->kind,
			       record->namespaced ? sv_object_namespace(evidence->binding) : "",
			       name};
}

/* The overriders of each rule on record, by its policy's name. */
static json_t *recorded_rules(const json_t *work, const struct record *record)
{
	const char *text = sv_text_at(work, "overrides", record->kind);
	sv_auto_error ignored = {0}; /* a record that is no JSON bears nothing out */
	json_auto_t *entries = *text ? sv_json_parse(text, strlen(text), &ignored) : NULL;
	json_t *rules = json_object();
	sv_json_each(entry, entries)
		json_array_append(sv_json_ensure_array_peek(rules, sv_text_at(entry, "policyName")),
				  entry);
	return rules;
}

/* The same of the rules that select the member now. */
static json_t *wanted_rules(const struct sv_policy_match *matches, const struct record *record,
			    const json_t *cluster)
{
	json_t *rules = json_object();
	for (const struct sv_policy_match *match = matches; match->policy; match++) {
		if (!sv_equal(sv_object_kind(match->policy), record->kind))
			continue;
		json_t *spec = sv_at(match->policy, "spec");
		json_auto_t *own = json_array_size(sv_at(spec, "overrideRules"))
					   ? json_incref(sv_at(spec, "overrideRules"))
					   : json_pack("[O]", spec);
		sv_json_each(rule, own)
			if (sv_affinity_admits(sv_at(rule, "targetCluster"), cluster))
				json_array_append(sv_json_ensure_array_peek(
							  rules, sv_object_name(match->policy)),
						  rule);
	}
	return rules;
}

static bool has_rule(const json_t *rules, const json_t *wanted)
{
	sv_json_each(rule, rules)
		if (sv_settings_equal(sv_at(rule, "overriders"), sv_at(wanted, "overriders")))
			return true;
	return false;
}

/* Karmada sorts the record by name alone, so the order of one policy's rules says nothing. */
static bool same_rules(const json_t *recorded, const json_t *wanted)
{
	bool same = json_array_size(recorded) == json_array_size(wanted);
	sv_json_each(rule, wanted)
		same = same && has_rule(recorded, rule);
	return same;
}

json_t *sv_overrides_recorded(const struct sv_binding_evidence *evidence, const char *member)
{
	json_t *references = json_array();
	for (size_t i = 0; i < SV_COUNT(RECORDS); i++) {
		json_auto_t *rules = recorded_rules(sv_at(evidence->works, member), &RECORDS[i]);
		sv_json_each_member(name, entries, rules)
			json_array_append_new(references, sv_ref_to_json(policy_ref(
								  evidence, &RECORDS[i], name)));
	}
	return references;
}

bool sv_overrides_mention(const json_t *work, const char *word)
{
	sv_json_each_member(kind, record, sv_at(work, "overrides"))
		if (sv_contains(json_string_value(record), word))
			return true;
	return false;
}

/* Policies on record, when none of their kind applies any more, go to `outlived`. */
static void compare_records(const struct sv_binding_evidence *evidence, const char *member,
			    struct sv_override_check *check, json_t *outlived)
{
	sv_auto_free struct sv_policy_match *matches =
		sv_policies_selecting(evidence->policies, SV_OVERRIDE_POLICY, evidence->outline);
	for (const struct record *record = RECORDS; record < RECORDS + SV_COUNT(RECORDS);
	     record++) {
		json_auto_t *recorded = recorded_rules(sv_at(evidence->works, member), record);
		json_auto_t *wanted =
			wanted_rules(matches, record, sv_at(evidence->members, member));
		json_auto_t *names = json_copy(recorded);
		json_object_update(names, wanted);
		sv_json_each_member(name, rules, names) {
			json_auto_t *reference = sv_ref_to_json(policy_ref(evidence, record, name));
			if (sv_at(recorded, name) && sv_at(wanted, name))
				json_array_append(check->in_effect, reference);
			if (!same_rules(sv_at(recorded, name), sv_at(wanted, name)))
				json_array_append(json_object_size(wanted) ? check->differing
									   : outlived,
						  reference);
		}
	}
}

static json_t *predict(const struct sv_binding_evidence *evidence, const char *member,
		       json_t *applied, struct sv_error *err)
{
	return sv_manifest_predict((struct sv_manifest_inputs){evidence->whole, evidence->binding,
							       sv_at(evidence->members, member),
							       evidence->policies},
				   applied, err);
}

static void keep_applied(const struct sv_binding_evidence *evidence, const char *member,
			 const json_t *applied, struct sv_override_check *check)
{
	json_auto_t *recorded = sv_overrides_recorded(evidence, member);
	json_array_clear(check->in_effect);
	json_array_clear(check->differing);
	sv_json_each(reference, recorded) {
		sv_auto_free char *id = sv_policy_id(sv_ref_from_json(reference));
		if (sv_json_has_text(applied, id))
			json_array_append(check->in_effect, reference);
	}
}

/* Whether nothing but overrides can make the Work differ from what is predicted. */
static bool is_predictable(const struct sv_binding_evidence *evidence, const json_t *work)
{
	bool interpreted =
		sv_binding_is_workload(evidence->binding) && !sv_workload_pod_peek(evidence->whole);
	return !interpreted &&
	       sv_integer_at(work, "generation") >= sv_integer_at(evidence->template, "generation");
}

/* A snapshot masks the values that an override may give a Secret, and not alike everywhere. */
static bool is_masked(const struct sv_binding_evidence *evidence, const json_t *work,
		      const json_t *references)
{
	sv_json_each(reference, references) {
		struct sv_ref ref = sv_ref_from_json(reference);
		const json_t *policy = sv_policies_peek(evidence->policies, ref);
		sv_auto_free char *text = policy ? sv_json_dump(policy, SV_JSON_PLAIN) : NULL;
		if (sv_contains(text, SV_MASK) ||
		    sv_contains(sv_text_at(work, "overrides", ref.kind), SV_MASK))
			return true;
	}
	return false;
}

/* `certain`: the record itself shows that the Work was built from other rules. */
static enum sv_override_state weigh_manifest(const struct sv_binding_evidence *evidence,
					     const char *member, bool certain,
					     struct sv_override_check *check)
{
	if (!evidence->whole)
		return certain ? SV_OVERRIDES_PENDING : SV_OVERRIDES_UNDECIDED;
	const json_t *work = sv_at(evidence->works, member);
	json_auto_t *applied = json_array();
	json_auto_t *manifest = predict(evidence, member, applied, &check->failure);
	/* What stops only this program does not stop Karmada. */
	if (!manifest && check->failure.code != SV_NOT_IN_SNAPSHOT &&
	    check->failure.code != SV_LIMIT)
		return SV_OVERRIDES_FAILING;
	json_auto_t *hash = manifest ? sv_manifest_hash(manifest, true) : NULL;
	/* A cluster-wide override can change the labels by which a namespaced one selects. */
	bool none_applies = manifest && !json_array_size(applied) && !sv_at(work, "overrides");
	if (none_applies || (hash && json_equal(hash, sv_at(work, "manifest")))) {
		keep_applied(evidence, member, applied, check);
		return SV_OVERRIDES_ARRIVED;
	}
	return certain || (manifest && is_predictable(evidence, work)) ? SV_OVERRIDES_PENDING
								       : SV_OVERRIDES_UNDECIDED;
}

static int64_t latest_edit(const struct sv_policies *policies, const json_t *references)
{
	int64_t latest = 0;
	sv_json_each(reference, references) {
		const json_t *policy = sv_policies_peek(policies, sv_ref_from_json(reference));
		if (!policy)
			return 0;
		latest = sv_later(latest, sv_integer_at(policy, "editedAt"));
	}
	return latest;
}

static bool can_tell(const struct sv_binding_evidence *evidence, const char *member)
{
	/* The Work of a copy that a failover keeps is never built again. */
	return !sv_binding_eviction_peek(evidence->binding, member) && evidence->outline &&
	       sv_at(evidence->members, member) && !evidence->works_unread &&
	       !sv_policies_error_peek(evidence->overrides_unread,
				       sv_object_namespace(evidence->binding));
}

struct sv_override_check sv_overrides_check(const struct sv_binding_evidence *evidence,
					    const char *member)
{
	struct sv_override_check check = {SV_OVERRIDES_UNREAD, json_array(), json_array()};
	if (!can_tell(evidence, member))
		return check;
	json_auto_t *outlived = json_array();
	compare_records(evidence, member, &check, outlived);
	bool certain = json_array_size(check.differing);
	if (!certain)
		json_array_extend(check.differing, outlived);
	check.state = json_array_size(check.differing)
			      ? weigh_manifest(evidence, member, certain, &check)
			      : SV_OVERRIDES_ARRIVED;
	if (check.state > SV_OVERRIDES_UNDECIDED &&
	    is_masked(evidence, sv_at(evidence->works, member), check.differing))
		check.state = SV_OVERRIDES_UNDECIDED;
	check.edited_at = latest_edit(evidence->policies, check.differing);
	int64_t built_at = sv_integer_at(evidence->works, member, "editedAt");
	if (check.state == SV_OVERRIDES_PENDING && check.edited_at && built_at &&
	    sv_integer_at(evidence->members, member, "editedAt") >
		    sv_later(built_at, check.edited_at))
		check.state = SV_OVERRIDES_OVERTAKEN;
	return check;
}

void sv_override_check_clear(struct sv_override_check *check)
{
	json_decref(check->in_effect);
	json_decref(check->differing);
	sv_error_clear(&check->failure);
}

char *sv_override_check_names(const struct sv_override_check *check)
{
	struct sv_buffer names = {0};
	sv_json_each(reference, check->differing) {
		sv_auto_free char *name = sv_ref_describe(sv_ref_from_json(reference));
		sv_buffer_join(&names, ", ", name);
	}
	return sv_buffer_take(&names);
}

json_t *sv_overridden_content(const struct sv_binding_evidence *evidence, const char *member)
{
	sv_auto_error ignored = {0}; /* sv_overrides_check() reports it */
	json_auto_t *manifest = evidence->whole && can_tell(evidence, member)
					? predict(evidence, member, NULL, &ignored)
					: NULL;
	return manifest ? sv_manifest_hash(manifest, false) : NULL;
}
