#include "judge/binding/target.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/freshness.h"
#include "doc/masking/quoted.h"
#include "judge/health/suggest.h"
#include "karmada/binding.h"

struct target {
	const struct sv_health_facts *facts;
	const struct sv_binding_evidence *evidence;
	const char *cluster;
	const json_t *item;
	const json_t *status;
	const json_t *work;
	const json_t *member;
	struct sv_ref template;
	struct sv_health *health;
};

static bool is_kind(const struct target *target, const char *group, const char *kind)
{
	sv_auto_free char *own = sv_group_of(target->template.api_version);
	return sv_equal(own, group) && (!kind || sv_equal(target->template.kind, kind));
}

static int64_t turned_at(const json_t *condition)
{
	return sv_time_of(sv_text_at(condition, "lastTransitionTime"));
}

/* When the member was last given something to do, or came back to do it. */
static int64_t asked_at(const struct target *target)
{
	int64_t edited = sv_later(sv_binding_edited_at(target->evidence->binding),
				  sv_integer_at(target->work, "editedAt"));
	return edited ? sv_later(edited, turned_at(sv_at(target->member, "ready"))) : 0;
}

/* A Work's status is written only when its member's changes. The binding's is, for any member. */
static int64_t changed_at(const struct target *target)
{
	return sv_later(asked_at(target),
			sv_time_or(sv_integer_at(target->work, "reportedAt"),
				   sv_binding_last_word(target->evidence->binding)));
}

static json_t *blame_condition(const struct target *target, enum sv_verdict verdict,
			       const char *reason, const char *lead, const json_t *condition)
{
	sv_auto_free char *text = sv_condition_text(condition);
	json_t *cause = sv_health_cause_peek(target->health, verdict, reason, "%s%s", lead, text);
	sv_cause_since(cause, turned_at(condition));
	return cause;
}

static json_t *blame_for_good(const struct target *target, const char *lead,
			      const json_t *condition)
{
	json_t *cause = blame_condition(target, SV_FAILED, "WorkloadFailed", lead, condition);
	/* The status of a custom kind may be about the revision before the one just applied. */
	if (turned_at(condition) >= asked_at(target) ||
	    target->facts->now - asked_at(target) >= SV_SETTLE_SECONDS)
		sv_cause_final(cause);
	return cause;
}

static json_t *check_cluster(const struct target *target)
{
	const json_t *ready = sv_at(target->member, "ready");
	if (target->evidence->members_unread || sv_condition_holds(ready))
		return NULL;
	if (!target->member) {
		json_t *cause = sv_health_cause_peek(target->health, SV_UNKNOWN, "ClusterMissing",
						     "no such cluster is registered");
		sv_cause_suggest(cause, "kubectl get clusters.cluster.karmada.io");
		return cause;
	}
	json_t *cause =
		ready ? blame_condition(
				target, SV_UNKNOWN, "ClusterDown",
				"the cluster is not ready, so its last status proves nothing: ",
				ready)
		      : sv_health_cause_peek(target->health, SV_UNKNOWN, "ClusterDown",
					     "the cluster has never reported that it is ready");
	sv_suggest_kubectl(cause, "describe",
			   (struct sv_ref){SV_MEMBER_API, "Cluster", "", target->cluster});
	return cause;
}

static json_t *check_dispatch(const struct target *target)
{
	const json_t *suspension = sv_at(target->evidence->binding, "spec", "suspension");
	if (!sv_true_at(suspension, "dispatching") &&
	    !sv_json_has_text(sv_at(suspension, "dispatchingOnClusters", "clusterNames"),
			      target->cluster))
		return NULL;
	json_t *cause = sv_health_cause_peek(target->health, SV_SUSPENDED, "DispatchSuspended",
					     "dispatch is suspended, so no change arrives");
	sv_cause_advise(cause, "remove spec.suspension from the policy to resume");
	sv_cause_since(cause, sv_integer_at(target->work, "suspendedAt"));
	return cause;
}

/* A refusal can quote a Secret, whose values are known only once it has been read. */
static char *shown_refusal(const struct target *target, const char *message)
{
	if (!is_kind(target, "", "Secret"))
		return sv_copy(message);
	if (target->evidence->template_unread)
		return sv_copy(
			"the member refused it; the message may quote the Secret, so is withheld");
	if (!target->evidence->secrets)
		return sv_copy(message);
	sv_auto_free char *unquoted = sv_mask_quoted_values(message);
	return sv_secrets_scrub_text(target->evidence->secrets, unquoted);
}

static json_t *check_applied(const struct target *target)
{
	if (!target->item)
		return sv_health_await_peek(target->health, target->facts, asked_at(target), true,
					    "NoStatus", "no Work has reported yet");
	if (sv_true_at(target->item, "applied"))
		return NULL;
	const char *message = sv_text_at(target->item, "appliedMessage");
	if (!*message)
		return sv_health_await_peek(target->health, target->facts, asked_at(target), true,
					    "NotApplied", "not applied yet");
	sv_auto_free char *shown = shown_refusal(target, message);
	json_t *cause = sv_health_cause_peek(target->health, SV_FAILED, "ApplyFailed", "%s", shown);
	sv_cause_since(cause, sv_integer_at(target->work, "refusedAt"));
	return cause;
}

/* Karmada's own status for the apps kinds omits the template's generation when that is 0. */
static bool reports_revision(const struct target *target)
{
	return sv_at(target->status, "resourceTemplateGeneration") ||
	       (is_kind(target, "apps", NULL) && sv_at(target->status, "generation"));
}

/* Whether the template's latest change is known to be somebody's, and newer than the Work. */
static bool edit_awaits_work(const struct target *target)
{
	return sv_integer_at(target->evidence->template, "editedAt") >
	       sv_integer_at(target->work, "editedAt");
}

/*
 * A policy's claim is an annotation, and so raises a Deployment's generation. Under Lazy activation
 * Karmada then leaves the binding with its earlier policy, and delivers nothing until the next
 * edit.
 */
static bool only_claim_changed(const struct target *target)
{
	const json_t *template = target->evidence->template;
	const char *claim = sv_text_at(template, "policy");
	json_int_t delivered_at = sv_integer_at(target->work, "editedAt");
	return *claim && !sv_equal(claim, sv_policy_name_peek(target->evidence->binding)) &&
	       delivered_at && sv_integer_at(template, "writtenAt") > delivered_at &&
	       !edit_awaits_work(target) && sv_at(target->work, "generation");
}

/* Takes over `message`. `in_work`: the Work has the revision, and only the member lacks it. */
static json_t *outdated(const struct target *target, bool in_work, char *message)
{
	sv_auto_free char *text = message;
	const json_t *template = target->evidence->template;
	/* Removing a field leaves no time, so an edit that is not seen may be fresh. */
	bool dated = in_work || !target->work || edit_awaits_work(target);
	int64_t since = sv_later(asked_at(target), sv_integer_at(template, "writtenAt"));
	json_t *cause = sv_health_await_peek(target->health, target->facts, since,
					     dated && !target->evidence->works_unread, "Outdated",
					     "%s", text);
	sv_cause_advise(cause, "if this lasts, check karmada-controller-manager, and the binding's "
			       "events for an override that fails");
	if (!in_work)
		sv_suggest_kubectl(cause, "describe", sv_ref_of(target->evidence->binding));
	return cause;
}

static json_t *behind(const struct target *target, const char *holder, json_int_t held)
{
	json_int_t wanted = sv_integer_at(target->evidence->template, "generation");
	json_int_t in_work = sv_integer_at(target->work, "generation");
	if (held >= wanted)
		return NULL;
	if (held >= in_work && only_claim_changed(target)) {
		if (!target->health->notes)
			sv_health_note(target->health,
				       "its policy has changed, which Karmada does not deliver by "
				       "itself, as under Lazy activation");
		return NULL;
	}
	return outdated(target, in_work >= wanted,
			sv_format("%s generation %lld of the template, which is at %lld", holder,
				  (long long)held, (long long)wanted));
}

static json_t *check_work(const struct target *target, const json_t *work)
{
	const json_t *content = sv_at(target->evidence->template, "content");
	if (sv_at(work, "generation"))
		return behind(target, "its Work holds", sv_integer_at(work, "generation"));
	if (reports_revision(target))
		return NULL;
	if (!work)
		return outdated(target, false, sv_copy("its Work is gone, so the status is old"));
	if (!content || sv_true_at(work, "overridden")) {
		sv_health_unchecked(target->health, "the revision in %s: %s", target->cluster,
				    content ? "an override changes a kind that has no generation"
					    : "its Work records no generation");
		return NULL;
	}
	if (json_equal(content, sv_at(work, "content")))
		return NULL;
	return outdated(target, false, sv_copy("its Work differs from the template"));
}

static json_t *check_revision(const struct target *target)
{
	const struct sv_binding_evidence *evidence = target->evidence;
	if (!evidence->template)
		return NULL;
	json_t *cause = NULL;
	if (reports_revision(target))
		cause = behind(target, "it runs",
			       sv_integer_at(target->status, "resourceTemplateGeneration"));
	if (cause || evidence->works_unread)
		return cause;
	return check_work(target, target->work);
}

static void add_counts(struct sv_buffer *detail, const json_t *status, const char *total,
		       const char *updated, const char *available)
{
	if (sv_at(status, total))
		sv_buffer_format(detail, ": of %lld pods, %lld updated and %lld available",
				 (long long)sv_integer_at(status, total),
				 (long long)sv_integer_at(status, updated),
				 (long long)sv_integer_at(status, available));
}

/* Karmada gives no reason, so say what the status has. */
static char *unhealthy_detail(const struct target *target)
{
	struct sv_buffer detail = {0};
	if (is_kind(target, "apps", NULL)) {
		add_counts(&detail, target->status, "replicas", "updatedReplicas",
			   "availableReplicas");
		add_counts(&detail, target->status, "desiredNumberScheduled",
			   "updatedNumberScheduled", "numberAvailable");
	} else if (is_kind(target, "", "Service") ||
		   is_kind(target, "networking.k8s.io", "Ingress")) {
		sv_buffer_add(&detail, ": the load balancer has no address");
	}
	sv_json_each(condition, sv_at(target->status, "conditions")) {
		if (detail.length || sv_condition_holds(condition))
			continue;
		sv_auto_free char *text = sv_condition_text(condition);
		sv_buffer_format(&detail, ": %s", text);
	}
	return sv_buffer_take(&detail);
}

static json_t *check_reported_health(const struct target *target)
{
	const char *reported = sv_text_at(target->item, "health");
	if (sv_equal(reported, "Healthy"))
		return NULL;
	if (!sv_equal(reported, "Unhealthy"))
		return sv_health_cause_peek(
			target->health, SV_UNKNOWN, "HealthUnknown",
			"applied, but Karmada has not collected its health, or its rule failed");
	sv_auto_free char *detail = unhealthy_detail(target);
	return sv_health_cause_peek(target->health, SV_UNHEALTHY, "WorkloadUnhealthy",
				    "applied but unhealthy%s", detail);
}

/* Karmada counts old pods as available, so a rollout that never starts is Healthy to it. */
static json_t *check_rollout(const struct target *target)
{
	json_int_t total = sv_integer_at(target->status, "replicas");
	json_int_t updated = sv_integer_at(target->status, "updatedReplicas");
	if (!is_kind(target, "apps", "Deployment") || total <= updated)
		return NULL;
	return sv_health_await_peek(target->health, target->facts, changed_at(target), true,
				    "WorkloadProgressing",
				    "the rollout is unfinished: only %lld of %lld pods updated",
				    (long long)updated, (long long)total);
}

/* Karmada has no rule for Jobs: a failed one is Healthy to it. */
static json_t *check_job(const struct target *target)
{
	if (!is_kind(target, "batch", "Job"))
		return NULL;
	const json_t *failed = sv_object_condition_peek(target->item, "Failed");
	if (sv_condition_holds(failed))
		return blame_for_good(target, "the Job has ", failed);
	if (sv_condition_holds(sv_object_condition_peek(target->item, "Complete")))
		return NULL;
	bool runs = sv_integer_at(target->status, "active") > 0;
	bool suspended = sv_condition_holds(sv_object_condition_peek(target->item, "Suspended"));
	int64_t started = runs ? sv_time_of(sv_text_at(target->status, "startTime")) : 0;
	return sv_health_await_peek(target->health, target->facts,
				    sv_time_or(started, changed_at(target)), !runs && !suspended,
				    "WorkloadProgressing", "the Job has not completed");
}

static json_t *check_conditions(const struct target *target)
{
	/* A Pod that has finished is not Ready. */
	if (is_kind(target, "", "Pod"))
		return NULL;
	const json_t *stalled = sv_object_condition_peek(target->item, "Stalled");
	const json_t *reconciling = sv_object_condition_peek(target->item, "Reconciling");
	const json_t *ready = sv_object_condition_peek(target->item, "Ready");
	if (sv_condition_holds(stalled))
		return blame_for_good(target, "", stalled);
	if (sv_condition_holds(reconciling))
		return blame_condition(target, SV_UNHEALTHY, "WorkloadUnhealthy", "", reconciling);
	if (ready && !sv_condition_holds(ready))
		return blame_condition(target, SV_UNHEALTHY, "WorkloadUnhealthy", "", ready);
	return NULL;
}

/* A Work shows what its member was given and says of it, which must not be a Secret. */
static void fill_in(const struct target *target, json_t *cause)
{
	if (!sv_at(cause, "since"))
		sv_cause_since(cause, changed_at(target));
	if (sv_at(cause, "command"))
		return;
	sv_auto_free char *namespace = sv_work_namespace(target->cluster);
	struct sv_ref work = {SV_WORK_API, "Work", namespace, sv_text_at(target->work, "name")};
	bool shows = *work.name && !is_kind(target, "", "Secret");
	sv_suggest_kubectl(cause, "describe", shows ? work : sv_ref_of(target->evidence->binding));
}

void sv_target_judge(const struct sv_health_facts *facts,
		     const struct sv_binding_evidence *evidence, const char *cluster,
		     const json_t *item, struct sv_health *health)
{
	static const struct {
		json_t *(*check)(const struct target *target);
		bool about_delivery;
	} rows[] = {
		{check_cluster, true},  {check_dispatch, true},         {check_applied, true},
		{check_revision, true}, {check_reported_health, false}, {check_rollout, false},
		{check_job, false},     {check_conditions, false},
	};
	const struct target target = {
		.facts = facts,
		.evidence = evidence,
		.work = json_object_get(evidence->works, cluster),
		.member = json_object_get(evidence->members, cluster),
		.cluster = cluster,
		.item = item,
		.status = sv_at(item, "status"),
		.template = sv_binding_template(evidence->binding),
		.health = health,
	};
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		json_t *cause = rows[i].check(&target);
		if (cause) {
			fill_in(&target, cause);
			health->unapplied = rows[i].about_delivery;
			return;
		}
	}
}
