#include "desired/proposal/vetting.h"

#include "base/text.h"
#include "desired/proposal/definitions.h"
#include "desired/proposal/fault.h"
#include "desired/proposal/installed.h"
#include "desired/proposal/known_schemas.h"
#include "desired/proposal/validation.h"
#include "doc/selector.h"
#include "fleet/identity.h"
#include "karmada/policy/policies.h"
#include "karmada/policy/webhook.h"
#include "patch/immutable.h"

/* A schema that we carry may be behind the server's in these. */
#define NOVELTIES (SV_FAULT_UNKNOWN | SV_FAULT_CHOICE)

struct vetting {
	struct sv_proposal *proposal;
	struct sv_installation installation;
	struct sv_definitions definitions;
};

/* One proposed object being vetted. */
struct subject {
	const json_t *object;
	const json_t *entry;
	const json_t *written;
	const json_t *live; /* NULL when absent or unread */
	json_t *faults;
};

static void vetting_clear(struct vetting *vetting)
{
	sv_installation_clear(&vetting->installation);
	sv_definitions_clear(&vetting->definitions);
}

/* Other projects' kinds may arrive by other ways. Here the kind, or the group too, is misspelt. */
static bool check_kind(const struct vetting *vetting, const struct subject *subject)
{
	struct sv_ref ref = sv_ref_of(subject->written);
	if ((strchr(ref.api_version, '/') && !sv_object_resembles_sveltos(subject->written)) ||
	    !sv_definitions_lack(&vetting->definitions, ref))
		return true;
	const char *current = sv_text_at(subject->object, "apiVersion");
	if (sv_equal(current, ref.api_version))
		sv_fault_add_peek(subject->faults, 0, "/kind",
				  "the management cluster has no kind %s in %s; check its spelling",
				  ref.kind, ref.api_version);
	else
		sv_fault_add_peek(subject->faults, 0, "/apiVersion",
				  "the management cluster does not serve %s; write %s",
				  ref.api_version, current);
	return false;
}

static json_t *validate(const struct subject *subject, const json_t *schema)
{
	bool updates = sv_json_equal(sv_at(subject->live, "apiVersion"),
				     sv_at(subject->written, "apiVersion"));
	json_auto_t *old = updates ? json_deep_copy(subject->live) : NULL;
	json_auto_t *next = updates ? sv_proposal_apply(subject->live, subject->written)
				    : json_deep_copy(subject->written);
	sv_validation_default(old, schema);
	sv_validation_default(next, schema);
	json_t *faults = json_array();
	sv_validate(next, old, schema, faults);
	return faults;
}

static void warn_of_novelty(const struct vetting *vetting, const struct subject *subject,
			    const json_t *fault, const char *standing)
{
	sv_auto_free char *what = sv_ref_describe(sv_ref_of(subject->object));
	json_array_append_new(
		vetting->proposal->warnings,
		sv_json_format("%s: %s: the installed Sveltos %s what this plugin does not "
			       "know, and cannot predict: %s",
			       sv_text_at(subject->entry, "place"), what, standing,
			       sv_text_at(fault, "message")));
}

static bool is_said(const json_t *said, const json_t *fault)
{
	return sv_at(said, sv_text_at(fault, "pointer")) ||
	       (sv_at(fault, "field") && sv_at(said, sv_text_at(fault, "field")));
}

static void mark_said(json_t *said, const json_t *faults)
{
	sv_json_each(fault, faults) {
		json_object_set_new(said, sv_text_at(fault, "pointer"), json_true());
		if (sv_at(fault, "field"))
			json_object_set_new(said, sv_text_at(fault, "field"), json_true());
	}
}

static void check_schema(struct vetting *vetting, const struct subject *subject)
{
	struct sv_ref ref = sv_ref_of(subject->written);
	const json_t *installed = sv_definitions_schema_peek(&vetting->definitions, ref);
	json_auto_t *known = installed ? NULL : sv_known_schema(ref);
	json_auto_t *faults = installed || known ? validate(subject, installed ? installed : known)
						 : json_array();
	json_auto_t *said = json_object();
	mark_said(said, subject->faults);
	sv_json_each(fault, faults) {
		/* Others' webhooks may complete an object before it is validated. */
		bool certain = sv_object_is_sveltos(subject->written) || sv_policy_role_of(ref) ||
			       sv_fault_is(fault, SV_FAULT_UNKNOWN);
		if (!certain || is_said(said, fault))
			continue;
		if (known && sv_fault_is(fault, NOVELTIES) &&
		    sv_installation_is_newer(&vetting->installation))
			warn_of_novelty(vetting, subject, fault, "may accept");
		else
			json_array_append(subject->faults, fault);
	}
	mark_said(said, faults);
	sv_json_each(fault, sv_at(subject->entry, "faults"))
		if (sv_fault_is(fault, NOVELTIES) && !is_said(said, fault))
			warn_of_novelty(vetting, subject, fault, "accepts");
}

/* The server takes any operator, but the controller then fails on the profile. */
static void check_selector(const struct subject *subject)
{
	const json_t *written = sv_at(subject->object, "spec", "clusterSelector");
	if (!sv_object_is_sveltos(subject->object) || json_array_size(subject->faults) ||
	    sv_json_equal(written, sv_at(subject->live, "spec", "clusterSelector")))
		return;
	sv_auto_error err = {0};
	if (json_is_object(written))
		sv_selector_free(sv_selector_from_json(written, &err));
	if (err.code)
		sv_fault_add_peek(subject->faults, 0, "/spec/clusterSelector",
				  "Sveltos cannot use spec.clusterSelector: %s", err.text);
}

static void check_immutable(const struct subject *subject)
{
	if (!subject->live || !sv_object_is_data(subject->object))
		return;
	json_auto_t *next = sv_proposal_apply(subject->live, subject->object);
	sv_auto(sv_immutable_clear) struct sv_immutable change =
		sv_immutable_find(subject->live, next);
	if (change.message)
		sv_fault_add_peek(subject->faults, 0, change.pointer, "%s", change.message);
}

static void check_policy(const struct subject *subject)
{
	struct sv_ref ref = sv_ref_of(subject->object);
	if (!sv_policy_role_of(ref) || json_array_size(subject->faults))
		return;
	if (!sv_equal(ref.api_version, SV_POLICY_API))
		sv_fault_add_peek(subject->faults, 0, "/apiVersion",
				  "there is no version %s; write " SV_POLICY_API,
				  sv_version_of_peek(ref.api_version));
	json_auto_t *policy = json_deep_copy(subject->object);
	sv_policy_default(policy);
	json_auto_t *faults = sv_policy_faults(policy, subject->live);
	json_array_extend(subject->faults, faults);
}

/* A GitOps tool decrypts it on the way, so the server never sees what is written. */
static bool doubt_if_encrypted(json_t *entry, const json_t *object)
{
	if (!sv_at(entry, "written", "sops", "mac"))
		return false;
	sv_auto_free char *what = sv_ref_describe(sv_ref_of(object));
	json_object_set_new(
		entry, "doubt",
		sv_json_format("%s: %s is encrypted with SOPS, so what it changes is not "
			       "known; decrypt it first",
			       sv_text_at(entry, "place"), what));
	return true;
}

static json_t *faults_of(struct vetting *vetting, const json_t *object, const char *key)
{
	json_t *entry = sv_at(vetting->proposal->entries, key);
	struct subject subject = {object, entry, sv_at(entry, "written"), NULL, json_array()};
	if (!check_kind(vetting, &subject) ||
	    (sv_object_is_data(object) && doubt_if_encrypted(entry, object)))
		return subject.faults;
	sv_json_each(fault, sv_at(entry, "faults")) {
		/* kubectl drops the namespace of an object that has none. */
		bool dropped = sv_equal(sv_text_at(fault, "pointer"), "/metadata/namespace") &&
			       !*sv_object_namespace(object);
		if (!sv_fault_is(fault, SV_FAULT_OF_SCHEMA) && !dropped)
			json_array_append(subject.faults, fault);
	}
	json_auto_t *later =
		sv_installation_faults(&vetting->installation, vetting->proposal, object);
	json_array_extend(subject.faults, later);
	sv_auto_error ignored = {0}; /* laying it over meets the same failure */
	subject.live =
		sv_cache_get_live_peek(vetting->installation.cache, sv_ref_of(object), &ignored);
	check_schema(vetting, &subject);
	check_selector(&subject);
	check_policy(&subject);
	check_immutable(&subject);
	return subject.faults;
}

void sv_proposal_vet(struct sv_proposal *proposal, struct sv_management_cache *cache)
{
	sv_auto(vetting_clear) struct vetting vetting = {
		proposal, {cache}, sv_definitions_of(cache, proposal->objects)};
	sv_json_each(object, proposal->objects) {
		struct sv_ref ref = sv_ref_of(object);
		sv_auto_free char *key = sv_ref_key(ref);
		json_auto_t *faults = faults_of(&vetting, object, key);
		sv_json_each(fault, faults)
			sv_proposal_refuse(proposal, ref, sv_text_at(fault, "pointer"),
					   sv_text_at(fault, "message"));
	}
}
