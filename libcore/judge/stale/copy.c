/* Each doubt_*() says why its proof fails, or gives NULL. */
#include "judge/stale/copy.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/managed_fields.h"
#include "fleet/names.h"
#include "judge/stale/proofs.h"
#include "karmada/binding.h"
#include "karmada/member/stamps.h"
#include "karmada/policy/claim.h"
#include "patch/list_keys.h"

static bool has_owners(const json_t *object)
{
	return json_array_size(sv_at(object, "metadata", "ownerReferences"));
}

bool sv_copy_is_karmadas(const json_t *object)
{
	bool stamped = sv_object_has_annotation(object, SV_WORK_NAME_STAMP);
	if (sv_copy_is_managed(object))
		return stamped && (sv_copy_written_at(object) || !has_owners(object));
	/* Of a preserved resource's stamps, Karmada forgets to take off only this one. */
	return (stamped || sv_object_has_annotation(object, SV_CONFLICT_STAMP)) &&
	       !has_owners(object);
}

static char *doubt_ours(const struct sv_stray_copy *stray)
{
	sv_auto_error foreign = {0};
	if (!sv_copy_check_member(stray->copy, stray->member->name, &foreign))
		return sv_format("its Work was in %s, so it may be another control plane's, or the "
				 "way in may lead to another member",
				 sv_object_annotation(stray->copy, SV_WORK_NAMESPACE_STAMP));
	if (sv_object_has_annotation(stray->copy, SV_KEY("owner-name")) &&
	    !sv_contains(sv_object_annotation(stray->copy, SV_SENT_ANNOTATIONS_STAMP),
			 SV_KEY("owner-name")))
		return sv_copy("a Sveltos profile has taken it over");
	return NULL;
}

static char *doubt_abandoned(const struct sv_stray_copy *stray)
{
	if (stray->member->deleting)
		return sv_copy("the member is leaving this control plane, perhaps for another");
	/* What replaced the copy may be what fails, and then it is all that still works. */
	if (sv_at(stray->binding, "trouble") && !sv_object_is_deleting(stray->binding))
		return sv_format("it may be all that works, as its binding is %s",
				 sv_text_at(stray->binding, "trouble"));
	return NULL;
}

static bool has_same_id(const json_t *copy, const json_t *policy)
{
	const char *label = sv_policy_id_label_peek(sv_claim_recorded(copy));
	const char *id = sv_object_label(copy, label);
	return *id && sv_equal(id, sv_object_label(policy, label));
}

/*
 * A member may have the same name in two control planes, as during a move, and a control plane
 * that was rebuilt has no Work for what its predecessor left running.
 */
static bool is_traced(const struct sv_stray_copy *stray)
{
	if (stray->shares_member)
		return false;
	int64_t joined_at =
		sv_time_of(sv_text_at(stray->member->object, "metadata", "creationTimestamp"));
	return has_same_id(stray->copy, stray->policy) ||
	       (joined_at && sv_copy_written_at(stray->copy) >= joined_at);
}

static bool owns_only_finalizers(const struct sv_writer *writer)
{
	const json_t *metadata = sv_at(writer->fields, "f:metadata");
	return json_object_size(writer->fields) == 1 && json_object_size(metadata) == 1 &&
	       sv_at(metadata, "f:finalizers");
}

/* Whoever deploys it now, such as Argo CD after a move away from Karmada, has written it since. */
static const char *later_writer_peek(const json_t *copy)
{
	int64_t written_at = sv_copy_written_at(copy);
	sv_json_each(entry, sv_at(copy, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		if (!*writer.subresource && !sv_manager_is_karmada(writer.manager) &&
		    !sv_equal(writer.manager, "kube-controller-manager") &&
		    !owns_only_finalizers(&writer) && sv_time_of(writer.time) >= written_at)
			return writer.manager;
	}
	return NULL;
}

static char *doubt_unless_named(const struct sv_stray_copy *stray)
{
	const json_t *copy = stray->copy;
	const char *writer = later_writer_peek(copy);
	if (stray->named)
		return NULL;
	if (!sv_copy_is_managed(copy) ||
	    sv_true_at(stray->binding, "spec", "preserveResourcesOnDeletion") ||
	    (!stray->binding && sv_true_at(stray->policy, "spec", "preserveResourcesOnDeletion")))
		return sv_copy("it was left on purpose; to delete it, " SV_NAME_IT);
	if (!sv_copy_written_at(copy))
		return sv_copy(
			"it may be a restore or a copy, stamps and all; to delete it, " SV_NAME_IT);
	if (has_owners(copy))
		return sv_copy("an object in the member owns it; to delete it anyway, " SV_NAME_IT);
	if (writer)
		return sv_format(
			"%s has written it since Karmada did, and may have taken it over; to "
			"delete it anyway, " SV_NAME_IT,
			writer);
	if (!is_traced(stray))
		return sv_copy("another control plane may have put it there; if this one "
			       "did, " SV_NAME_IT);
	if (stray->has_template)
		return sv_copy("its template still exists, so a policy may send it here again; to "
			       "delete it anyway, " SV_NAME_IT);
	return NULL;
}

static struct sv_leftover *leftover_for(const struct sv_stray_copy *stray)
{
	struct sv_place place = sv_place_cluster(stray->member);
	const json_t *copy = stray->copy;
	if (sv_copy_is_managed(copy) && stray->binding)
		return sv_leftover_new(
			place, copy, SV_UNWANTED, "it has no Work, and its binding %s",
			sv_object_is_deleting(stray->binding) ? "is being deleted"
							      : "no longer targets this member");
	if (sv_copy_is_managed(copy))
		return sv_leftover_new(place, copy, SV_ORPHANED,
				       "it has neither a Work nor a binding");
	return sv_leftover_new(place, copy, SV_LEFT_BEHIND, "%s",
			       sv_object_has_annotation(copy, SV_WORK_NAME_STAMP)
				       ? "someone took off its label " SV_MANAGED_LABEL
					 ", so Karmada did not delete it"
				       : "preserveResourcesOnDeletion kept it");
}

static void describe(json_t *details, const struct sv_stray_copy *stray)
{
	const json_t *copy = stray->copy;
	struct sv_ref policy = sv_claim_recorded(copy);
	if (*policy.name)
		json_object_set_new(details, "owner", sv_ref_to_json(policy));
	if (sv_object_has_annotation(copy, SV_WORK_NAME_STAMP))
		sv_leftover_evidence(details, "it is stamped for the Work %s/%s",
				     sv_object_annotation(copy, SV_WORK_NAMESPACE_STAMP),
				     sv_object_annotation(copy, SV_WORK_NAME_STAMP));
	sv_leftover_evidence(details, "no Work of %s has it", stray->member->name);
	if (stray->has_template)
		sv_leftover_evidence(details, "its template still exists");
	if (sv_object_is_deleting(copy))
		sv_leftover_removal(details, false,
				    "it goes once whatever set its finalizers takes them off");
	else
		sv_leftover_removal(details, false,
				    "Karmada never looks for copies without a Work");
}

struct sv_leftover *sv_judge_copy(const struct sv_stray_copy *stray)
{
	if (stray->binding && !sv_object_is_deleting(stray->binding) &&
	    sv_binding_expects(stray->binding, stray->member->name))
		return NULL;
	struct sv_leftover *leftover = leftover_for(stray);
	struct sv_proofs *proofs = &leftover->proofs;
	describe(leftover->finding.details, stray);
	sv_proofs_settle(proofs, SV_PROOF_OURS, doubt_ours(stray));
	/* Neither a Work nor its binding wants it here, and Karmada keeps no other record. */
	sv_proofs_settle(proofs, SV_PROOF_UNCLAIMED, NULL);
	sv_proofs_settle(proofs, SV_PROOF_UNRECORDED, NULL);
	sv_proofs_settle(proofs, SV_PROOF_PLAIN, NULL);
	sv_proofs_settle(proofs, SV_PROOF_ABANDONED, doubt_abandoned(stray));
	sv_proofs_settle(proofs, SV_PROOF_BEYOND_DOUBT, doubt_unless_named(stray));
	return leftover;
}

static bool is_workload(struct sv_ref ref)
{
	sv_auto_free char *group = sv_group_of(ref.api_version);
	return sv_one_of(group, "apps", "batch") || (!*group && sv_equal(ref.kind, "Pod"));
}

void sv_copy_note_staying(json_t *staying, const json_t *copy)
{
	struct sv_ref ref = sv_ref_of(copy);
	sv_auto_free char *group = sv_group_of(ref.api_version);
	if (sv_object_is_deleting(copy) || (sv_group_is_built_in(group) && !is_workload(ref)))
		return;
	sv_auto_free char *name = sv_ref_describe(ref);
	sv_json_set_text(staying, ref.namespace, name);
	sv_json_set_text(staying, "", name);
}

void sv_prove_unneeded(struct sv_leftover *leftover, const json_t *staying)
{
	struct sv_ref ref = leftover->finding.place.object;
	const char *user = sv_text_at(staying, ref.namespace);
	/* A Namespace or CRD has a proof of its own, that it is empty. */
	if (*user && !is_workload(ref) && !sv_is_container(ref))
		sv_proofs_settle(
			&leftover->proofs, SV_PROOF_BEYOND_DOUBT,
			sv_format("%s is left over too but stays, and may need it; to delete "
				  "it anyway, " SV_NAME_IT,
				  user));
}

/* A finalizer holds a Work until Karmada has reached the member, so a delete must not wait. */
static void advise_on_work(json_t *details, const json_t *work, const struct sv_cluster *member)
{
	if (sv_object_is_deleting(work)) {
		sv_leftover_removal(
			details, true, "Karmada is deleting it, %s",
			member && member->down
				? "and finishes once the member is Ready again, or is unjoined"
				: "which needs the member to answer");
		return;
	}
	sv_auto_free char *namespace = sv_shell_word(sv_object_namespace(work));
	sv_auto_free char *name = sv_shell_word(sv_object_name(work));
	sv_leftover_removal(details, false, "Karmada has not begun to");
	json_object_set_new(
		details, "command",
		sv_json_format("kubectl delete works.work.karmada.io -n %s %s --wait=false",
			       namespace, name));
}

struct sv_leftover *sv_judge_work(const json_t *work, bool binding_exists,
				  const struct sv_cluster *member)
{
	struct sv_place place = {sv_work_cluster_peek(work), "Karmada", .in_management = true};
	struct sv_leftover *leftover =
		sv_leftover_new(place, work, SV_LEFTOVER_RECORD, "its binding %s",
				binding_exists ? "no longer targets this cluster" : "is gone");
	sv_auto_free char *binding = sv_ref_describe(sv_work_binding(work));
	sv_leftover_evidence(leftover->finding.details, "it was made for %s, which %s", binding,
			     binding_exists ? "neither schedules, requires nor is evicting it here"
					    : "does not exist");
	sv_prove_unprunable(leftover, "deleting a Work removes the workload from the member");
	advise_on_work(leftover->finding.details, work, member);
	return leftover;
}
