#include "karmada/evidence/intake.h"

#include "base/text.h"
#include "fleet/members.h"
#include "karmada/binding.h"
#include "karmada/evidence/asked.h"
#include "karmada/evidence/digests.h"
#include "karmada/evidence/revision.h"
#include "karmada/evidence/wishes.h"
#include "karmada/policy/affinity.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/placement.h"

/* Up to this many, asking for just what is wanted is cheaper than listing all Works. */
#define MAX_NAMED_WORKS 50

/* Takes over `digest`. */
static void keep(struct sv_plane *plane, json_t *map, const char *key, json_t *digest)
{
	plane->changed |= !json_equal(json_object_get(map, key), digest);
	json_object_set_new(map, key, digest);
}

void sv_plane_take_member(void *context, json_t *cluster)
{
	struct sv_plane *plane = context;
	const char *name = sv_object_name(cluster);
	json_t *digest = sv_member_digest(cluster);
	json_object_set_new(
		digest, "selected",
		json_boolean(sv_selects_cluster(plane->selection, SV_MEMBER_TYPE, "", name,
						sv_at(cluster, "metadata", "labels"))));
	keep(plane, plane->members, name, digest);
}

void sv_plane_take_policy(void *context, json_t *policy)
{
	struct sv_plane *plane = context;
	json_auto_t *digest = sv_policy_digest(policy);
	plane->changed |= !json_equal(sv_policies_peek(plane->policies, sv_ref_of(policy)), digest);
	sv_policies_add(plane->policies, digest);
	if (sv_asks_for_policy(plane->selection, sv_ref_of(policy)))
		json_array_append(plane->named, digest);
}

static bool placement_admits_selected(const struct sv_plane *plane, const json_t *placement)
{
	const json_t *groups = sv_at(placement, "clusterAffinities");
	sv_json_each_member(name, member, plane->members) {
		if (!sv_true_at(member, "selected"))
			continue;
		if (!groups && sv_affinity_admits(sv_at(placement, "clusterAffinity"), member))
			return true;
		sv_json_each(group, groups)
			if (sv_affinity_admits(group, member))
				return true;
	}
	return false;
}

/* The placement that the scheduler has yet to act on, or NULL. */
static const json_t *coming_placement_peek(const struct sv_plane *plane, const json_t *binding)
{
	const json_t *policy = sv_policies_peek(plane->policies, sv_claim_recorded(binding));
	json_auto_t *lag =
		policy && !sv_policy_is_lazy(policy) ? sv_binding_lag(binding, policy) : NULL;
	if (sv_json_has_text(lag, "placement"))
		return sv_at(policy, "spec", "placement");
	return sv_binding_awaits_scheduler(binding) ? sv_at(binding, "spec", "placement") : NULL;
}

/* A gate on a member must also wait for what is about to be sent there. */
static bool concerns_selected_members(const struct sv_plane *plane, const json_t *binding)
{
	if (!sv_plane_is_narrowed(plane))
		return true;
	json_auto_t *targets = sv_plane_targets(plane, binding);
	if (json_array_size(targets))
		return true;
	if (plane->as_placed)
		return false;
	const json_t *coming = coming_placement_peek(plane, binding);
	return coming && placement_admits_selected(plane, coming);
}

static bool may_be_asked_by_policy(struct sv_plane *plane, const json_t *binding)
{
	if (!sv_asks_for_policy(plane->selection, sv_claim_recorded(binding)))
		return sv_policies_may_concern(plane->selection, plane->named, binding);
	sv_auto_free char *key = sv_ref_key(sv_ref_of(binding));
	json_object_set_new(plane->claimed, key, json_true());
	return true;
}

static bool may_be_selected(struct sv_plane *plane, const json_t *binding)
{
	if (!concerns_selected_members(plane, binding))
		return false;
	bool directly = sv_plane_names(plane, binding);
	return may_be_asked_by_policy(plane, binding) || directly;
}

static void want_template(struct sv_plane *plane, struct sv_ref template)
{
	sv_auto_free char *key = sv_ref_key(template);
	if (json_object_get(plane->templates, key))
		return;
	json_object_set_new(plane->templates, key, json_null());
	sv_wishes_add(plane->wishes, template);
}

static void want_works(struct sv_plane *plane, const json_t *binding, const char *key)
{
	sv_json_ensure_object_peek(plane->works, key);
	const char *label = sv_binding_id_label_peek(binding);
	const char *id = sv_object_label(binding, label);
	if (!*id || json_object_size(plane->works) > MAX_NAMED_WORKS) {
		json_decref(plane->work_ids);
		plane->work_ids = NULL;
	}
	if (plane->work_ids)
		sv_json_add_unique(sv_json_ensure_array_peek(plane->work_ids, label), id);
}

void sv_plane_take_binding(void *context, json_t *binding)
{
	struct sv_plane *plane = context;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(binding));
	json_object_set_new(plane->listed, key,
			    json_boolean(sv_binding_is_scaled_to_zero(binding)));
	if (*sv_object_namespace(binding))
		json_object_set_new(plane->bound_namespaces, sv_object_namespace(binding),
				    json_true());
	if (!may_be_selected(plane, binding) || !sv_selects_shard(plane->selection, key)) {
		plane->changed |= json_object_get(plane->bindings, key) != NULL;
		return;
	}
	json_auto_t *trimmed = sv_binding_trim(binding);
	keep(plane, plane->bindings, key, sv_digest_pack(trimmed));
	if (sv_object_is_deleting(binding))
		return;
	want_template(plane, sv_binding_template(binding));
	want_works(plane, binding, key);
}

void sv_plane_take_work(void *context, json_t *work)
{
	struct sv_plane *plane = context;
	sv_auto_free char *key = sv_ref_key(sv_work_binding(work));
	json_t *works = json_object_get(plane->works, key);
	if (!works || sv_object_is_deleting(work))
		return;
	/* An override, or an earlier revision, gives it values that the template does not have. */
	sv_secrets_add_object(plane->secrets, sv_work_manifest_peek(work));
	json_t *digest = sv_work_digest(work);
	/* Most members get the same spec, which is then kept once. */
	json_t *spec = sv_at(json_object_iter_value(json_object_iter(works)), "spec");
	if (json_equal(spec, sv_at(digest, "spec")))
		json_object_set(digest, "spec", spec);
	keep(plane, works, sv_work_cluster_peek(work), digest);
}

bool sv_plane_has_binding(const struct sv_plane *plane, struct sv_ref template)
{
	json_auto_t *binding = sv_binding_foreseen(template);
	sv_auto_free char *key = sv_ref_key(sv_ref_of(binding));
	return json_object_get(plane->listed, key);
}

/* The controller's flags can exempt whole namespaces and kinds, and cannot be read. */
static bool may_be_skipped(const struct sv_plane *plane, const json_t *policy,
			   struct sv_ref template)
{
	return !plane->selection->namespace && !sv_policy_spells_out(policy, template) &&
	       !sv_at(plane->bound_namespaces, template.namespace);
}

void sv_plane_take_unbound(void *context, json_t *template)
{
	struct sv_plane *plane = context;
	struct sv_ref ref = sv_ref_of(template);
	if (plane->as_placed || sv_plane_error_peek(plane, plane->binding_lists) ||
	    sv_object_is_deleting(template) || sv_plane_has_binding(plane, ref))
		return;
	const json_t *policy = sv_claim_decide(plane->policies, template).policy;
	if (!policy || !sv_template_is_sought(plane->selection, policy, ref) ||
	    (sv_plane_is_narrowed(plane) &&
	     !placement_admits_selected(plane, sv_at(policy, "spec", "placement"))))
		return;
	json_auto_t *binding = sv_binding_foreseen(ref);
	sv_auto_free char *key = sv_ref_key(sv_ref_of(binding));
	sv_auto_free char *template_key = sv_ref_key(ref);
	bool asked = sv_plane_names(plane, binding) ||
		     sv_asks_for_policy(plane->selection, sv_ref_of(policy));
	if (!asked || !sv_selects_shard(plane->selection, key))
		return;
	json_object_set_new(binding, "named", json_boolean(plane->selection->objects.count));
	json_object_set_new(binding, "maybeSkipped",
			    json_boolean(may_be_skipped(plane, policy, ref)));
	keep(plane, plane->bindings, key, sv_digest_pack(binding));
	keep(plane, plane->templates, template_key, sv_template_digest(template));
}

/* Without a generation, only its content after the overrides shows whether it has arrived. */
static bool needs_prediction(const struct sv_plane *plane, const json_t *template)
{
	if (sv_integer_at(template, "metadata", "generation"))
		return false;
	sv_auto_free struct sv_policy_match *matches =
		sv_policies_selecting(plane->policies, SV_OVERRIDE_POLICY, template);
	return matches->policy;
}

/* False for one that no selected binding has. */
static bool keep_template(struct sv_plane *plane, json_t *template)
{
	sv_auto_free char *key = sv_ref_key(sv_ref_of(template));
	if (!json_object_get(plane->templates, key)) {
		sv_plane_take_unbound(plane, template);
		return false;
	}
	keep(plane, plane->templates, key, sv_template_digest(template));
	return true;
}

void sv_plane_take_template(void *context, json_t *template)
{
	struct sv_plane *plane = context;
	if (!keep_template(plane, template))
		return;
	sv_secrets_add_object(plane->secrets, template);
	sv_auto_free char *key = sv_ref_key(sv_ref_of(template));
	if (!json_object_get(plane->whole, key) && !needs_prediction(plane, template))
		return;
	json_auto_t *kept = json_deep_copy(template);
	json_object_del(kept, "status");
	json_object_del(sv_at(kept, "metadata"), "managedFields");
	json_object_set_new(plane->whole, key, sv_digest_pack(kept));
}

void sv_plane_take_template_metadata(void *context, json_t *template)
{
	struct sv_plane *plane = context;
	if (sv_integer_at(template, "metadata", "generation"))
		keep_template(plane, template);
	else
		json_object_set_new(sv_wish_peek(plane->wishes, sv_ref_of(template)),
				    "needsContent", json_true());
}
