/* Whether a member is alive, and has been given all that the control plane now wants there. */
#include "base/clock.h"
#include "base/text.h"
#include "doc/masking/quoted.h"
#include "fleet/members.h"
#include "judge/binding/target.h"
#include "judge/health/suggest.h"
#include "karmada/binding.h"
#include "karmada/evidence/revision.h"
#include "karmada/policy/placement.h"
#include "karmada/policy/workload.h"

static json_t *check_cluster(const struct sv_binding_target *target)
{
	const json_t *ready = sv_at(target->member, "ready");
	if (target->evidence->members_unread || sv_condition_holds(ready))
		return NULL;
	if (!target->member) {
		json_t *cause = sv_health_cause_peek(target->health, SV_UNKNOWN, "ClusterMissing",
						     "no such cluster is registered");
		sv_cause_advise(cause, "join it again, or take it out of the policy's placement");
		sv_cause_suggest(cause, "kubectl get clusters.cluster.karmada.io");
		return cause;
	}
	json_t *cause =
		ready ? sv_target_blame_peek(
				target, SV_UNKNOWN, "ClusterDown",
				"the cluster is not ready, so its last status proves nothing: ",
				ready)
		      : sv_health_cause_peek(target->health, SV_UNKNOWN, "ClusterDown",
					     "the cluster has never reported that it is ready");
	sv_cause_advise(cause, "check %s, or take the member out of the policy's placement",
			sv_equal(sv_text_at(target->member, "spec", "syncMode"), "Pull")
				? "its karmada-agent"
				: "that the control plane can reach its API server");
	sv_suggest_kubectl(cause, "describe",
			   (struct sv_ref){SV_MEMBER_API, "Cluster", "", target->cluster});
	return cause;
}

static json_t *check_dispatch(const struct sv_binding_target *target)
{
	if (!sv_binding_suspends(target->evidence->binding, target->cluster))
		return NULL;
	json_t *cause = sv_health_cause_peek(target->health, SV_SUSPENDED, "DispatchSuspended",
					     "dispatch is suspended, so no change arrives");
	sv_cause_advise(cause, "remove spec.suspension from the policy to resume");
	sv_cause_since(cause, sv_integer_at(target->work, "suspendedAt"));
	return cause;
}

/* A suspended Work keeps its old Applied=True, whatever it has been given since. */
static json_t *check_resumption(const struct sv_binding_target *target)
{
	if (!sv_true_at(target->work, "suspended"))
		return NULL;
	/* Removing a suspension leaves no time, so that may be fresh. */
	json_t *cause = sv_health_await_peek(
		target->health, &target->context->facts, sv_target_asked_at(target), false,
		"Outdated", "dispatch has been resumed, but its Work is still suspended");
	sv_cause_advise(cause, SV_CHECK_EXECUTOR);
	return cause;
}

/* A refusal can quote a Secret, whose values are known only once it and its Works are read. */
static char *shown_refusal(const struct sv_binding_target *target, const char *message)
{
	if (!sv_target_is_kind(target, "", "Secret"))
		return sv_copy(message);
	if (target->evidence->template_unread || target->evidence->works_unread)
		return sv_copy(
			"the member refused it; the message may quote the Secret, so is withheld");
	if (!target->evidence->secrets)
		return sv_copy(message);
	sv_auto_free char *unquoted = sv_mask_quoted_values(message);
	return sv_secrets_scrub_text(target->evidence->secrets, unquoted);
}

static json_t *check_refusal(const struct sv_binding_target *target)
{
	const char *message = sv_text_at(target->item, "appliedMessage");
	if (!*message || sv_true_at(target->item, "applied"))
		return NULL;
	sv_auto_free char *shown = shown_refusal(target, message);
	json_t *cause = sv_health_cause_peek(target->health, SV_FAILED, "ApplyFailed", "%s", shown);
	sv_cause_since(cause, sv_integer_at(target->work, "refusedAt"));
	sv_cause_advise(
		cause, "%s",
		sv_contains(message, "already exist")
			? "remove the member's own object, or let Karmada take it over with "
			  "conflictResolution: Overwrite in the policy"
			: "mend the template, an override or the member, as the message "
			  "says; Karmada keeps trying");
	return cause;
}

/* The binding's events name an override that fails. */
static json_t *await_overrides(const struct sv_binding_target *target,
			       const struct sv_override_check *overrides, const char *reason,
			       const char *message)
{
	int64_t since = sv_later(sv_later(overrides->edited_at, sv_target_asked_at(target)),
				 sv_integer_at(target->evidence->template, "writtenAt"));
	/* Deleting a policy, or a part of one, leaves no time, so that may be fresh. */
	bool dated = overrides->state == SV_OVERRIDES_FAILING ||
		     overrides->edited_at > sv_integer_at(target->work, "editedAt");
	json_t *cause = sv_health_await_peek(target->health, &target->context->facts, since, dated,
					     reason, "%s", message);
	sv_suggest_kubectl(cause, "describe", sv_ref_of(target->evidence->binding));
	return cause;
}

static json_t *check_override_failure(const struct sv_binding_target *target,
				      const struct sv_override_check *overrides)
{
	if (overrides->state != SV_OVERRIDES_FAILING)
		return NULL;
	sv_auto_free char *message =
		sv_format("no change arrives while an override fails: %s", overrides->failure.text);
	json_t *cause = await_overrides(target, overrides, "OverrideFailing", message);
	sv_cause_advise(cause, "mend that override, or leave this member out of its targetCluster");
	return cause;
}

static json_t *check_overrides(const struct sv_binding_target *target,
			       const struct sv_override_check *overrides)
{
	sv_auto_free char *names = sv_override_check_names(overrides);
	/* Where the manifest cannot tell, an edit that is newer than the Work gets a minute. */
	bool awaited = overrides->state == SV_OVERRIDES_PENDING ||
		       (overrides->state == SV_OVERRIDES_UNDECIDED &&
			overrides->edited_at > sv_integer_at(target->work, "editedAt") &&
			sv_edit_is_fresh(&target->context->facts, overrides->edited_at));
	if (overrides->state == SV_OVERRIDES_UNDECIDED && !awaited)
		sv_health_unchecked(target->health, "whether the Work in %s is up to date with %s",
				    target->cluster, names);
	if (overrides->state == SV_OVERRIDES_OVERTAKEN)
		sv_health_note(target->health,
			       "an edit of the Cluster %s has changed what %s gives it, which "
			       "arrives only with the next edit of the template or the override",
			       target->cluster, names);
	if (!awaited)
		return NULL;
	sv_auto_free char *message = sv_format("a change of %s has not reached its Work", names);
	json_t *cause = await_overrides(target, overrides, "OverridePending", message);
	sv_cause_advise(cause, SV_CHECK_CONTROLLER);
	return cause;
}

static json_t *check_applied(const struct sv_binding_target *target)
{
	if (sv_true_at(target->item, "applied"))
		return NULL;
	json_t *cause = sv_health_await_peek(
		target->health, &target->context->facts, sv_target_asked_at(target), true,
		target->item ? "NotApplied" : "NoStatus", "%s",
		target->item ? "not applied yet" : "no Work has reported yet");
	sv_cause_advise(cause, "%s", target->work ? SV_CHECK_EXECUTOR : SV_CHECK_CONTROLLER);
	return cause;
}

/* A new schedule moves replicas between members, and leaves the template's generation alone. */
static json_t *check_share(const struct sv_binding_target *target)
{
	const json_t *binding = target->evidence->binding;
	const json_t *share =
		sv_json_find_peek(sv_at(binding, "spec", "clusters"), "name", target->cluster);
	long long held = sv_integer_at(target->work, "replicas");
	long long wanted = sv_integer_at(share, "replicas");
	if (!wanted || !sv_at(target->work, "replicas") || held == wanted ||
	    !sv_binding_is_workload(binding) || sv_overrides_mention(target->work, "replicas") ||
	    sv_overrides_mention(target->work, "parallelism"))
		return NULL;
	json_t *cause = sv_health_await_peek(
		target->health, &target->context->facts, sv_target_asked_at(target), true,
		"Outdated", "its share is now %lld replicas, but its Work has %lld", wanted, held);
	sv_cause_advise(cause, SV_CHECK_CONTROLLER);
	sv_suggest_kubectl(cause, "describe", sv_ref_of(binding));
	return cause;
}

/*
 * After an override or a new share, the old status stays until the member's copy changes. Nothing
 * says whether it will, so it gets a minute.
 */
static json_t *check_report(const struct sv_binding_target *target)
{
	json_int_t shown = sv_status_generation(target->status);
	int64_t edited = sv_integer_at(target->work, "editedAt");
	int64_t reported = sv_integer_at(target->work, "reportedAt");
	/* Times are in seconds, and a new share follows a new template within one. */
	bool miscounted =
		sv_target_is_kind(target, "apps", NULL) &&
		sv_integer_at(target->status, "replicas") < sv_integer_at(target->work, "replicas");
	bool unanswered = reported && (reported < edited || (reported == edited && miscounted)) &&
			  sv_edit_is_fresh(&target->context->facts, edited);
	if (!shown || (!unanswered && shown >= sv_integer_at(target->work, "reported")))
		return NULL;
	json_t *cause = sv_health_await_peek(target->health, &target->context->facts,
					     sv_later(edited, reported), true, "Outdated",
					     "its status is from before its Work's latest change");
	sv_cause_advise(cause, SV_CHECK_EXECUTOR);
	return cause;
}

json_t *sv_target_check_delivery(const struct sv_binding_target *target)
{
	json_t *cause = NULL;
	if ((cause = check_cluster(target)) || (cause = check_dispatch(target)) ||
	    (cause = check_resumption(target)) || (cause = check_refusal(target)))
		return cause;
	sv_auto_override_check overrides = sv_overrides_check(target->evidence, target->cluster);
	if ((cause = check_override_failure(target, &overrides)) ||
	    (cause = check_applied(target)) ||
	    (cause = sv_target_check_revision(target, &overrides)) ||
	    (cause = check_overrides(target, &overrides)) || (cause = check_share(target)))
		return cause;
	return check_report(target);
}
