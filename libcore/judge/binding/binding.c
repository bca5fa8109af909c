#include "judge/binding/binding.h"

#include "base/clock.h"
#include "base/text.h"
#include "fleet/members.h"
#include "judge/binding/gaps.h"
#include "judge/health/suggest.h"
#include "karmada/binding.h"
#include "karmada/evidence/revision.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/workload.h"

/* Its events say what the scheduler and the controllers made of it. */
static void point_to_binding(json_t *cause, const json_t *binding, int64_t since)
{
	sv_cause_since(cause, since);
	sv_suggest_kubectl(cause, "describe", sv_ref_of(binding));
}

static bool check_deletion(const struct sv_binding_evidence *evidence, struct sv_health *health)
{
	const json_t *binding = evidence->binding;
	const char *uid = sv_text_at(binding, "spec", "resource", "uid");
	const char *template_uid = sv_text_at(evidence->template, "uid");
	const char *why = NULL;
	if (sv_object_is_deleting(binding))
		why = "the binding is being deleted";
	else if (sv_true_at(evidence->template, "deleting"))
		why = "its template is being deleted";
	else if (!evidence->template && !evidence->template_unread)
		why = "its template is gone";
	else if (*uid && *template_uid && !sv_equal(uid, template_uid))
		why = "its template was deleted, and another made under the same name";
	if (!why)
		return false;

	json_t *cause = sv_health_cause_peek(health, SV_DELETING, "Deleting", "%s", why);
	int64_t since =
		sv_time_or(sv_integer_at(evidence->template, "deletedAt"),
			   sv_time_of(sv_text_at(binding, "metadata", "deletionTimestamp")));
	point_to_binding(cause, binding, sv_time_or(since, sv_binding_last_word(binding)));
	sv_auto_free char *held = sv_json_join(sv_at(binding, "metadata", "finalizers"), ", ");
	if (*held)
		sv_cause_advise(cause,
				"%s holds it until its Works are gone; that takes "
				"karmada-controller-manager and every member",
				held);
	else
		sv_cause_advise(cause,
				"if this lasts, check the control plane's garbage collector, "
				"and the template's finalizers");
	return true;
}

static const char *scheduling_advice_peek(const char *reason)
{
	if (sv_equal(reason, "NoClusterFit"))
		return "compare the policy's placement with the members' names, labels, taints and "
		       "APIs";
	if (sv_equal(reason, "QuotaExceeded"))
		return "raise the namespace's FederatedResourceQuota, or ask for less";
	if (sv_equal(reason, "Unschedulable"))
		return "ask for fewer replicas or resources, add capacity, or widen the placement";
	return "mend what the message names; karmada-scheduler keeps trying";
}

/* A dependency has no placement: it follows the bindings that require it, and is not scheduled. */
static void check_scheduling(const struct sv_health_facts *facts, const json_t *binding,
			     struct sv_health *health)
{
	if (!json_is_object(sv_at(binding, "spec", "placement")))
		return;
	const json_t *scheduled = sv_object_condition_peek(binding, "Scheduled");
	if (sv_true_at(binding, "spec", "suspension", "scheduling")) {
		json_t *cause = sv_health_cause_peek(health, SV_SUSPENDED, "SchedulingSuspended",
						     "scheduling is suspended");
		sv_cause_advise(cause, "whatever set spec.suspension.scheduling, such as a queue, "
				       "has to admit it");
		point_to_binding(cause, binding, sv_binding_edited_at(binding));
		health->stands = true;
	} else if (sv_equal(sv_text_at(scheduled, "status"), "False")) {
		json_t *cause = sv_health_cause_peek(
			health, SV_FAILED, "Unschedulable", "not scheduled (%s): %s",
			sv_text_at(scheduled, "reason"), sv_text_at(scheduled, "message"));
		point_to_binding(cause, binding,
				 sv_time_of(sv_text_at(scheduled, "lastTransitionTime")));
		sv_cause_advise(cause, "%s",
				scheduling_advice_peek(sv_text_at(scheduled, "reason")));
		if (json_array_size(sv_at(binding, "spec", "clusters")))
			sv_health_note(health, "its targets still run the previous schedule");
		health->stands = true;
	} else if (sv_binding_awaits_scheduler(binding)) {
		json_t *cause = sv_health_await_peek(
			health, facts, sv_binding_edited_at(binding), true, "NotScheduled", "%s",
			scheduled ? "the scheduler has not seen the latest change"
				  : "not scheduled yet");
		sv_cause_advise(cause, "if this lasts, check karmada-scheduler");
		sv_suggest_kubectl(cause, "describe", sv_ref_of(binding));
	}
}

/* With no Work to compare, only the template shows that it is to run again. */
static void check_still_at_zero(const struct sv_health_facts *facts,
				const struct sv_binding_evidence *evidence,
				struct sv_health *health)
{
	struct sv_ref template = sv_binding_template(evidence->binding);
	int64_t edited = sv_integer_at(evidence->template, "editedAt");
	int64_t followed = sv_binding_edited_at(evidence->binding);
	json_auto_t *measured = json_object();
	sv_auto_free char *change = NULL;
	if (evidence->whole && sv_workload_measure(evidence->whole, measured)) {
		long long wanted = sv_integer_at(measured, "spec", "replicas");
		change = wanted ? sv_format("has been scaled to %lld", wanted) : NULL;
	} else if (followed && edited > followed) {
		change = sv_copy("has been edited");
	} else if (evidence->template && sv_kind_has_pods(template)) {
		sv_health_unchecked(health, "whether its template is still scaled to zero");
	}
	if (!change)
		return;
	json_t *cause = sv_health_await_peek(
		health, facts, sv_later(edited, followed), edited > followed, "Outdated",
		"its template %s, and the binding is still at zero", change);
	sv_cause_advise(
		cause,
		"if this lasts, see the template's events, and check karmada-controller-manager");
	sv_suggest_kubectl(cause, "describe", template);
}

static void check_without_targets(const struct sv_health_facts *facts,
				  const struct sv_binding_evidence *evidence,
				  struct sv_health *health)
{
	const json_t *binding = evidence->binding;
	const json_t *placement = sv_at(binding, "spec", "placement");
	if (sv_binding_is_scaled_to_zero(binding)) {
		check_still_at_zero(facts, evidence, health);
	} else if (placement || !evidence->dependents_at_zero) {
		json_t *cause =
			sv_health_await_peek(health, facts, sv_binding_edited_at(binding),
					     placement, "NoTargets", "it has no target cluster");
		sv_cause_advise(
			cause, "%s",
			placement ? "if this lasts, check karmada-scheduler"
				  : "it goes where the bindings that require it go: see those");
		sv_suggest_kubectl(cause, "describe", sv_ref_of(binding));
	}
}

static enum sv_activation check_whole(const struct sv_health_facts *facts,
				      const struct sv_binding_evidence *evidence,
				      struct sv_health *health)
{
	const json_t *binding = evidence->binding;
	if (check_deletion(evidence, health)) {
		health->stands = health->unapplied = true;
		return SV_ACTIVATION_UNKNOWN;
	}
	enum sv_activation activation = sv_policy_judge(facts, evidence, health);
	size_t of_policy = json_array_size(health->causes);
	check_scheduling(facts, binding, health);
	if (!health->root && !json_array_size(evidence->targets))
		check_without_targets(facts, evidence, health);
	health->unapplied |= json_array_size(health->causes) > of_policy;
	return activation;
}

/* A Work shows what its member was given and says of it, which must not be a Secret. */
static void fill_in(const struct sv_binding_target *target, json_t *cause)
{
	if (!sv_at(cause, "since"))
		sv_cause_since(cause, sv_target_changed_at(target));
	if (sv_at(cause, "command"))
		return;
	sv_auto_free char *namespace = sv_work_namespace(target->cluster);
	struct sv_ref work = {SV_WORK_API, "Work", namespace, sv_text_at(target->work, "name")};
	bool shows = *work.name && !sv_target_is_kind(target, "", "Secret");
	sv_suggest_kubectl(cause, "describe", shows ? work : sv_ref_of(target->evidence->binding));
}

static void check_target(const struct sv_binding_target *target)
{
	json_t *cause = sv_target_check_delivery(target);
	target->health->unapplied = cause != NULL;
	if (!cause)
		cause = sv_target_check_workload(target);
	if (cause)
		fill_in(target, cause);
}

static void adopt_cause(struct sv_health *health, const struct sv_health *part, const char *cluster)
{
	json_t *cause =
		sv_health_cause_peek(health, part->verdict, sv_text_at(part->root, "reason"),
				     "%s: %s", cluster, sv_text_at(part->root, "message"));
	sv_json_set_text(cause, "cluster", cluster);
	json_object_update_missing(cause, part->root);
}

/* `target` has all but its `health`. */
static json_t *judge_target(struct sv_binding_target target, struct sv_health *health)
{
	const char *cluster = target.cluster;
	sv_auto_health part = {0};
	target.health = &part;
	if (health->verdict == SV_DELETING) {
		sv_health_cause_peek(&part, SV_DELETING, "Deleting", "to be removed");
	} else {
		check_target(&target);
		if (part.root)
			adopt_cause(health, &part, cluster);
	}
	health->unapplied |= part.unapplied;
	sv_json_each(note, part.notes)
		if (!sv_json_has(health->notes, note))
			sv_health_note(health, "%s", json_string_value(note));
	sv_json_each(what, part.unchecked)
		sv_health_unchecked(health, "%s", json_string_value(what));

	json_t *entry = json_object();
	sv_json_set_text(entry, "name", cluster);
	sv_json_set_text(entry, "verdict", sv_verdict_name_peek(sv_health_verdict(&part)));
	sv_json_set_text(entry, "message",
			 sv_or(sv_text_at(part.root, "message"), "applied and healthy"));
	json_object_set_new(entry, "applied", json_boolean(!part.unapplied));
	return entry;
}

static void admit_unread(const struct sv_binding_evidence *evidence, struct sv_health *health)
{
	const json_t *binding = evidence->binding;
	sv_binding_admit_unread(health, binding, evidence->members_unread,
				"whether its clusters are ready");
	sv_binding_admit_unread(health, binding, evidence->template_unread,
				"whether its template has changed");
	sv_binding_admit_unread(health, binding, evidence->works_unread,
				"whether its Works are up to date");
	sv_binding_admit_unread_policies(
		health, binding,
		sv_policies_error_peek(evidence->overrides_unread, sv_object_namespace(binding)),
		"whether an edit of an override has arrived");
}

/* Names on the binding that are not targets: old copies, and members that were passed over. */
static void note_others(const json_t *binding, const json_t *items, struct sv_health *health)
{
	json_auto_t *targets = json_object();
	json_auto_t *names = sv_binding_targets(binding);
	sv_json_each(name, names)
		json_object_set_new(targets, json_string_value(name), json_true());

	sv_json_each_member(cluster, item, items) {
		if (json_object_get(targets, cluster))
			continue;
		const json_t *eviction = sv_binding_eviction_peek(binding, cluster);
		if (eviction)
			sv_health_note(health, "failed over from %s (%s), whose copy is kept: %s",
				       cluster, sv_text_at(eviction, "reason"),
				       sv_or(sv_text_at(item, "health"), "Unknown"));
		else
			sv_health_note(health, "%s is no longer a target, but its Work remains",
				       cluster);
	}
	if (!json_object_size(targets))
		return;
	sv_json_each(named,
		     sv_at(binding, "spec", "placement", "clusterAffinity", "clusterNames")) {
		const char *cluster = sv_json_text_peek(named);
		if (!json_object_get(targets, cluster) && !json_object_get(items, cluster))
			sv_health_note(health, "the placement names %s, which was not chosen",
				       cluster);
	}
}

static void add_condition(json_t *item, const char *key, const json_t *binding, const char *type)
{
	const json_t *condition = sv_object_condition_peek(binding, type);
	if (condition)
		json_object_set_new(item, key, json_boolean(sv_condition_holds(condition)));
}

static const char *all_clear_peek(const struct sv_binding_evidence *evidence)
{
	if (json_array_size(evidence->targets))
		return "applied and healthy in every target";
	return evidence->dependents_at_zero ? "what requires it is scaled to zero"
					    : "scaled to zero";
}

struct sv_finding sv_binding_judge(struct sv_binding_context *context,
				   const struct sv_binding_evidence *evidence)
{
	const json_t *binding = evidence->binding;
	json_auto_t *reported = sv_binding_reports(binding);
	sv_auto_health health = {0};
	enum sv_activation activation = check_whole(&context->facts, evidence, &health);
	json_t *clusters = json_array();
	sv_json_each(name, evidence->targets) {
		const char *cluster = json_string_value(name);
		const struct sv_binding_target target = {
			.context = context,
			.evidence = evidence,
			.activation = activation,
			.cluster = cluster,
			.item = sv_at(reported, cluster),
			.status = sv_at(reported, cluster, "status"),
			.work = sv_at(evidence->works, cluster),
			.member = sv_at(evidence->members, cluster),
			.template = sv_binding_template(binding),
		};
		json_array_append_new(clusters, judge_target(target, &health));
	}
	admit_unread(evidence, &health);
	note_others(binding, reported, &health);

	struct sv_finding finding = sv_health_finding(
		&health,
		(struct sv_place){.cluster_type = SV_MEMBER_TYPE, .object = sv_ref_of(binding)},
		all_clear_peek(evidence));
	json_t *item = finding.details;
	json_object_set_new(item, "template", sv_ref_to_json(sv_binding_template(binding)));
	if (*sv_claim_recorded(binding).name)
		json_object_set_new(item, "owner", sv_ref_to_json(sv_claim_recorded(binding)));
	add_condition(item, "scheduled", binding, "Scheduled");
	add_condition(item, "fullyApplied", binding, "FullyApplied");
	json_object_set_new(item, "clusters", clusters);
	return finding;
}
