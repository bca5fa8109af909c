/* Whether a member is alive, and has been given all that the control plane now wants there. */
#include "base/clock.h"
#include "base/text.h"
#include "doc/masking/quoted.h"
#include "fleet/members.h"
#include "judge/binding/target.h"
#include "judge/health/suggest.h"
#include "karmada/binding.h"
#include "karmada/evidence/revision.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/placement.h"
#include "karmada/policy/workload.h"

#define CHECK_CONTROLLER                                                                           \
	"if this lasts, see the binding's events, and check karmada-controller-manager"
#define CHECK_EXECUTOR                                                                             \
	"if this lasts, check karmada-controller-manager or, in pull mode, the member's "          \
	"karmada-agent"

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
	sv_cause_advise(cause, CHECK_EXECUTOR);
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
	sv_cause_advise(cause, CHECK_CONTROLLER);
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
	sv_cause_advise(cause, "%s", target->work ? CHECK_EXECUTOR : CHECK_CONTROLLER);
	return cause;
}

/* Karmada's own status for the apps kinds omits the template's generation when that is 0. */
static bool reports_revision(const struct sv_binding_target *target)
{
	return sv_at(target->status, "resourceTemplateGeneration") ||
	       (sv_target_is_kind(target, "apps", NULL) && sv_at(target->status, "generation"));
}

/* Whether the template's latest change is known to be somebody's, and newer than the Work. */
static bool edit_awaits_work(const struct sv_binding_target *target)
{
	return sv_integer_at(target->evidence->template, "editedAt") >
	       sv_integer_at(target->work, "editedAt");
}

/*
 * A policy's claim is an annotation, so making or dropping it raises a Deployment's generation.
 * Karmada does not deliver that under Lazy activation, nor without a policy.
 */
static bool only_claim_changed(const struct sv_binding_target *target)
{
	const struct sv_binding_evidence *evidence = target->evidence;
	json_int_t in_work = sv_integer_at(target->work, "generation");
	if (!in_work || edit_awaits_work(target) || target->activation == SV_ACTIVATION_PROMPT ||
	    !sv_target_is_kind(target, "apps", "Deployment"))
		return false;
	const char *claim = sv_claim_recorded(evidence->outline).name;
	if (!*claim)
		return sv_binding_was_made_by_policy(evidence->binding) &&
		       sv_integer_at(evidence->template, "generation") == in_work + 1;
	json_int_t delivered_at = sv_integer_at(target->work, "editedAt");
	return !sv_equal(claim, sv_claim_recorded(evidence->binding).name) && delivered_at &&
	       sv_integer_at(evidence->template, "writtenAt") >= delivered_at;
}

/* Takes over `message`. `in_work`: the Work has the revision, and only the member lacks it. */
static json_t *outdated(const struct sv_binding_target *target, bool in_work, char *message)
{
	sv_auto_free char *text = message;
	const struct sv_binding_evidence *evidence = target->evidence;
	int64_t since = sv_later(sv_target_asked_at(target),
				 sv_integer_at(evidence->template, "writtenAt"));
	json_t *cause = NULL;
	if (!in_work && target->activation == SV_ACTIVATION_NEVER) {
		cause = sv_health_cause_peek(target->health, SV_SUSPENDED, "NoPolicy", "%s", text);
		sv_cause_since(cause, since);
		sv_cause_advise(cause, "give it a policy that selects it");
	} else {
		/* Removing a field leaves no time, so an edit that is not seen may be fresh. */
		bool dated = in_work || !target->work || edit_awaits_work(target);
		cause = sv_health_await_peek(target->health, &target->context->facts, since,
					     dated && !evidence->works_unread, "Outdated", "%s",
					     text);
		sv_cause_advise(cause, "%s", in_work ? CHECK_EXECUTOR : CHECK_CONTROLLER);
	}
	if (!in_work)
		sv_suggest_kubectl(cause, "describe", sv_ref_of(evidence->binding));
	return cause;
}

static json_t *behind(const struct sv_binding_target *target, const char *holder, json_int_t held)
{
	json_int_t wanted = sv_integer_at(target->evidence->template, "generation");
	json_int_t in_work = sv_integer_at(target->work, "generation");
	if (held >= wanted)
		return NULL;
	if (held >= in_work && only_claim_changed(target)) {
		if (target->activation == SV_ACTIVATION_UNKNOWN)
			sv_health_note(target->health,
				       "its policy has changed, which Karmada does not deliver by "
				       "itself, as under Lazy activation");
		return NULL;
	}
	return outdated(target, in_work >= wanted,
			sv_format("%s generation %lld of the template, which is at %lld", holder,
				  (long long)held, (long long)wanted));
}

/* Whether a rule on the Work's record has this word, in a path, a value or its own name. */
static bool overrides_mention(const json_t *work, const char *word)
{
	sv_json_each_member(kind, record, sv_at(work, "overrides"))
		if (sv_contains(json_string_value(record), word))
			return true;
	return false;
}

/* The hash that the Work of an overridden template should have, or NULL if that is not certain. */
static json_t *predicted_content(const struct sv_binding_target *target,
				 const struct sv_override_check *overrides)
{
	if (overrides->state != SV_OVERRIDES_ARRIVED)
		return NULL;
	json_auto_t *content = sv_overridden_content(target->evidence, target->cluster);
	/* Karmada may spell a file that it has edited otherwise than we do. */
	bool doubtful = overrides_mention(target->work, "fieldOverrider") &&
			!json_equal(content, sv_at(target->work, "content")) &&
			!edit_awaits_work(target);
	return doubtful ? NULL : json_incref(content);
}

/* For a kind that has no generation. */
static json_t *check_content(const struct sv_binding_target *target,
			     const struct sv_override_check *overrides)
{
	const json_t *held = sv_at(target->work, "content");
	json_t *plain = sv_at(target->evidence->template, "content");
	if (json_equal(plain, held) || overrides->state == SV_OVERRIDES_PENDING)
		return NULL;
	bool overridden = plain && sv_at(target->work, "overrides");
	json_auto_t *wanted =
		overridden ? predicted_content(target, overrides) : json_incref(plain);
	if (!wanted)
		sv_health_unchecked(target->health, "the revision in %s: %s", target->cluster,
				    overridden ? "an override changes a kind that has no generation"
					       : "its Work records no generation");
	if (!wanted || json_equal(wanted, held))
		return NULL;
	return outdated(target, false, sv_copy("its Work differs from the template"));
}

static json_t *check_revision(const struct sv_binding_target *target,
			      const struct sv_override_check *overrides)
{
	if (!target->evidence->template)
		return NULL;
	json_t *cause = NULL;
	if (reports_revision(target))
		cause = behind(target, "it runs",
			       sv_integer_at(target->status, "resourceTemplateGeneration"));
	if (cause || target->evidence->works_unread)
		return cause;
	if (sv_at(target->work, "generation"))
		return behind(target, "its Work holds", sv_integer_at(target->work, "generation"));
	if (reports_revision(target))
		return NULL;
	if (!target->work)
		return outdated(target, false, sv_copy("its Work is gone, so the status is old"));
	return check_content(target, overrides);
}

static bool overrides_touch_marks(const json_t *work)
{
	return overrides_mention(work, "labelsOverrider") ||
	       overrides_mention(work, "annotationsOverrider") ||
	       overrides_mention(work, "\"/metadata");
}

/*
 * An edit of labels or annotations raises no generation. Overrides, webhooks and failovers give a
 * Work more of them, so a difference counts only if the edit may be the newer of the two.
 */
static json_t *check_marks(const struct sv_binding_target *target)
{
	const json_t *template = target->evidence->template;
	int64_t edited = sv_integer_at(template, "editedAt");
	int64_t built = sv_integer_at(target->work, "editedAt");
	if (!built || edited < built ||
	    json_equal(sv_at(template, "marks"), sv_at(target->work, "marks")))
		return NULL;
	bool fresh = sv_edit_is_fresh(&target->context->facts, edited);
	/* An override can undo the edit, and then the Work is never written. */
	bool awaited = overrides_touch_marks(target->work) ? edited > built && fresh
							   : edited > built || fresh;
	if (!awaited)
		return NULL;
	return outdated(target, false,
			sv_copy("its Work lacks an edit of the template's labels or annotations"));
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
	    !sv_binding_is_workload(binding) || overrides_mention(target->work, "replicas") ||
	    overrides_mention(target->work, "parallelism"))
		return NULL;
	json_t *cause = sv_health_await_peek(
		target->health, &target->context->facts, sv_target_asked_at(target), true,
		"Outdated", "its share is now %lld replicas, but its Work has %lld", wanted, held);
	sv_cause_advise(cause, CHECK_CONTROLLER);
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
	sv_cause_advise(cause, CHECK_EXECUTOR);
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
	    (cause = check_applied(target)) || (cause = check_revision(target, &overrides)) ||
	    (cause = check_overrides(target, &overrides)) || (cause = check_marks(target)) ||
	    (cause = check_share(target)))
		return cause;
	return check_report(target);
}
