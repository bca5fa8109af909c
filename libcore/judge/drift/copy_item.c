/* Writes a verdict on a member's copy as the report's item, with whether it will be repaired. */
#include "base/clock.h"
#include "base/text.h"
#include "judge/drift/copy.h"
#include "karmada/binding.h"
#include "karmada/member/stamps.h"
#include "karmada/policy/claim.h"

/* Karmada watches its members, and repairs within seconds. */
#define OVERDUE_SECONDS 120

static bool has_lost_label(const struct sv_copy_case *facts)
{
	return facts->live && !sv_copy_is_managed(facts->live) &&
	       !sv_equal(sv_object_annotation(facts->manifest, SV_CONFLICT_STAMP), "overwrite");
}

/* The edits that a write would undo. */
struct repairable {
	size_t count;
	size_t unwatched; /* of them */
	size_t surviving; /* the others */
	int64_t newest;
};

static struct repairable count_repairable(const struct sv_copy_case *facts,
					  const struct sv_comparison *comparison)
{
	struct repairable edits = {0};
	for (size_t i = 0; i < comparison->count; i++) {
		const struct sv_difference *difference = &comparison->all[i];
		if (difference->standing != SV_STANDING_DRIFT)
			continue;
		edits.surviving += difference->survives;
		edits.count += !difference->survives;
		edits.unwatched += sv_object_is(facts->manifest, "batch", "Job") &&
				   sv_equal(difference->path, "/spec/ttlSecondsAfterFinished");
		if (!difference->survives)
			edits.newest = sv_later(edits.newest, sv_time_of(difference->time));
	}
	return edits;
}

/* Gives the reason, or NULL if nothing stands in the way. */
static const char *find_obstacle(const struct sv_copy_case *facts,
				 const struct sv_copy_verdict *verdict, struct repairable edits,
				 struct sv_buffer *message)
{
	sv_auto_free char *hold = sv_copy_hold(facts);
	if (edits.surviving && !edits.count) {
		sv_buffer_add(message,
			      "Karmada keeps the labels, annotations, finalizers and owners "
			      "that others add; remove it in the member");
		return "AddedField";
	}
	if (has_lost_label(facts)) {
		sv_buffer_add(message,
			      "without the label " SV_MANAGED_SELECTOR " Karmada leaves it "
			      "alone; put that back in the member, or set conflictResolution: "
			      "Overwrite in the policy");
		return "NotWatched";
	}
	if (edits.count && edits.unwatched == edits.count) {
		sv_buffer_add(message, "Karmada does not look at a Job's ttlSecondsAfterFinished, "
				       "and runs the Job again once that has removed it");
		return "NotWatched";
	}
	if (hold) {
		sv_buffer_add(message, hold);
		return facts->wanted->suspended ? "Paused" : "RepairFailing";
	}
	if (verdict->retention_unknown.code) {
		sv_buffer_format(message, "Karmada puts it back unless it retains these fields: %s",
				 verdict->retention_unknown.text);
		return "RetentionUnknown";
	}
	return NULL;
}

/* None where only an edit in the member helps, since its context is not known. */
static char *next_command(const struct sv_copy_case *facts, const char *reason)
{
	struct sv_ref binding = facts->wanted->binding;
	sv_auto_free char *member = sv_place_cluster_word(facts->member);
	if (facts->member->down && sv_equal(reason, "RepairFailing"))
		return sv_format("kubectl describe clusters.cluster.karmada.io %s", member);
	if (!*binding.name || !sv_one_of(reason, "Paused", "RepairFailing"))
		return NULL;
	sv_auto_free char *name = sv_shell_word(binding.name);
	sv_auto_free char *namespace = sv_shell_word(binding.namespace);
	return *binding.namespace ? sv_format("kubectl sveltos health -c %s -n %s rb/%s", member,
					      namespace, name)
				  : sv_format("kubectl sveltos health -c %s crb/%s", member, name);
}

static json_t *describe_repair(const struct sv_copy_case *facts,
			       const struct sv_copy_verdict *verdict)
{
	struct repairable edits = count_repairable(facts, &verdict->drift.comparison);
	sv_auto_buffer message = {0};
	const char *reason = find_obstacle(facts, verdict, edits, &message);
	bool overdue = !reason && edits.newest && facts->now - edits.newest > OVERDUE_SECONDS;
	const char *repairer =
		facts->member->pull ? "the member's karmada-agent" : "karmada-controller-manager";
	if (overdue)
		sv_buffer_format(&message,
				 "%s should have put it back within seconds; check that it runs",
				 repairer);
	else if (!reason)
		sv_buffer_format(&message, "%s puts it back within seconds", repairer);
	/* Kubernetes records no time for a removal, so it cannot be told to be overdue. */
	if (!reason && !edits.newest)
		sv_buffer_format(&message, " (if this lasts, check that it runs%s)",
				 sv_copy_lacks_fields(verdict)
					 ? ", and that the member's Kubernetes knows the field"
					 : "");
	if (!reason && edits.surviving)
		sv_buffer_add(&message, ", but what was added to its metadata stays");
	json_t *repair = json_pack("{s:b, s:s}", "automatic", !reason, "reason",
				   sv_or(reason, "WillRepair"));
	sv_auto_free char *since = overdue ? sv_time_format(edits.newest) : NULL;
	sv_auto_free char *command = next_command(facts, reason);
	sv_json_set_text(repair, "message", message.data);
	sv_json_set_text(repair, "overdueSince", since);
	sv_json_set_text(repair, "command", command);
	return repair;
}

struct sv_finding sv_copy_finding(const struct sv_copy_case *facts,
				  const struct sv_copy_verdict *verdict, const struct sv_mask *mask)
{
	const struct sv_drift_verdict *drift = &verdict->drift;
	struct sv_finding finding = {sv_place_cluster(facts->member), drift->verdict, json_object(),
				     drift->also_pending ? SV_PENDING : SV_NO_VERDICT};
	finding.place.object = facts->wanted->ref;
	const char *advice = sv_object_is(facts->manifest, "apps", "Deployment")
				     ? "label the template " SV_RETAIN_REPLICAS_LABEL "=true"
				     : "retain it with a ResourceInterpreterCustomization";
	sv_drift_describe(finding.details, drift,
			  &(struct sv_drift_view){facts->live, mask, facts->options->all,
						  .scaling_advice = advice});
	struct sv_ref policy = sv_claim_recorded(facts->manifest);
	if (*policy.name)
		json_object_set_new(finding.details, "owner", sv_ref_to_json(policy));
	json_object_set_new(finding.details, "work", sv_ref_to_json(facts->wanted->work));
	if (sv_drift_is_repairable(drift->verdict))
		json_object_set_new(finding.details, "repair", describe_repair(facts, verdict));
	return finding;
}
