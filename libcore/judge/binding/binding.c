#include "judge/binding/binding.h"

#include "base/clock.h"
#include "base/text.h"
#include "judge/binding/target.h"
#include "judge/health/suggest.h"
#include "karmada/binding.h"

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
	return true;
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
		point_to_binding(cause, binding, sv_binding_edited_at(binding));
		health->stands = true;
	} else if (sv_equal(sv_text_at(scheduled, "status"), "False")) {
		json_t *cause = sv_health_cause_peek(
			health, SV_FAILED, "Unschedulable", "not scheduled (%s): %s",
			sv_text_at(scheduled, "reason"), sv_text_at(scheduled, "message"));
		point_to_binding(cause, binding,
				 sv_time_of(sv_text_at(scheduled, "lastTransitionTime")));
		if (json_array_size(sv_at(binding, "spec", "clusters")))
			sv_health_note(health, "its targets still run the previous schedule");
		health->stands = true;
	} else if (!sv_condition_holds(scheduled) ||
		   sv_integer_at(binding, "status", "schedulerObservedGeneration") <
			   sv_integer_at(binding, "metadata", "generation")) {
		json_t *cause = sv_health_await_peek(
			health, facts, sv_binding_edited_at(binding), true, "NotScheduled", "%s",
			scheduled ? "the scheduler has not seen the latest change"
				  : "not scheduled yet");
		sv_cause_advise(cause, "if this lasts, check karmada-scheduler");
		sv_suggest_kubectl(cause, "describe", sv_ref_of(binding));
	}
}

static bool scaled_to_zero(const json_t *binding)
{
	return sv_at(binding, "spec", "replicaRequirements") &&
	       sv_integer_at(binding, "spec", "replicas") == 0;
}

static void check_whole(const struct sv_health_facts *facts,
			const struct sv_binding_evidence *evidence, struct sv_health *health)
{
	const json_t *binding = evidence->binding;
	health->stands = check_deletion(evidence, health);
	if (!health->stands)
		check_scheduling(facts, binding, health);
	if (!health->root && !json_array_size(evidence->targets) && !scaled_to_zero(binding)) {
		/* A dependency goes nowhere while what requires it is scaled to zero. */
		json_t *cause = sv_health_await_peek(health, facts, sv_binding_edited_at(binding),
						     sv_at(binding, "spec", "placement"),
						     "NoTargets", "it has no target cluster");
		sv_suggest_kubectl(cause, "describe", sv_ref_of(binding));
	}
	health->unapplied = health->root != NULL;
}

static void adopt_cause(struct sv_health *health, const struct sv_health *part, const char *cluster)
{
	json_t *cause =
		sv_health_cause_peek(health, part->verdict, sv_text_at(part->root, "reason"),
				     "%s: %s", cluster, sv_text_at(part->root, "message"));
	sv_json_set_text(cause, "cluster", cluster);
	json_object_update_missing(cause, part->root);
}

static json_t *judge_target(const struct sv_health_facts *facts,
			    const struct sv_binding_evidence *evidence, const char *cluster,
			    const json_t *item, struct sv_health *health)
{
	sv_auto_health part = {0};
	if (health->verdict == SV_DELETING) {
		sv_health_cause_peek(&part, SV_DELETING, "Deleting", "to be removed");
	} else {
		sv_target_judge(facts, evidence, cluster, item, &part);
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

/* Rights that a tenant lacks for good leave the verdict alone; a failed read makes it Unknown. */
static void admit_unread(struct sv_health *health, const json_t *binding,
			 const struct sv_error *err, const char *what)
{
	if (!err || health->stands)
		return;
	sv_health_unchecked(health, "%s (%s)", what, sv_code_reason_peek(err->code));
	if (err->code == SV_FORBIDDEN)
		return;
	json_t *cause =
		sv_health_cause_peek(health, SV_UNKNOWN, "Unread", "could not check %s", what);
	point_to_binding(cause, binding, sv_binding_last_word(binding));
	health->unapplied = true;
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

static json_t *policy_of(const json_t *binding)
{
	struct sv_ref policy = {
		"policy.karmada.io/v1alpha1",
		"PropagationPolicy",
		sv_object_annotation(binding, "propagationpolicy.karmada.io/namespace"),
		sv_object_annotation(binding, "propagationpolicy.karmada.io/name"),
	};
	if (!*policy.name) {
		policy.kind = "ClusterPropagationPolicy";
		policy.name =
			sv_object_annotation(binding, "clusterpropagationpolicy.karmada.io/name");
	}
	return *policy.name ? sv_ref_to_json(policy) : NULL;
}

static void add_condition(json_t *item, const char *key, const json_t *binding, const char *type)
{
	const json_t *condition = sv_object_condition_peek(binding, type);
	if (condition)
		json_object_set_new(item, key, json_boolean(sv_condition_holds(condition)));
}

struct sv_finding sv_binding_judge(const struct sv_health_facts *facts,
				   const struct sv_binding_evidence *evidence)
{
	const json_t *binding = evidence->binding;
	json_auto_t *reported = json_object();
	sv_json_each(entry, sv_at(binding, "status", "aggregatedStatus"))
		json_object_set(reported, sv_text_at(entry, "clusterName"), entry);

	sv_auto_health health = {0};
	check_whole(facts, evidence, &health);
	json_t *clusters = json_array();
	sv_json_each(target, evidence->targets) {
		const char *name = json_string_value(target);
		json_array_append_new(clusters,
				      judge_target(facts, evidence, name,
						   json_object_get(reported, name), &health));
	}
	admit_unread(&health, binding, evidence->members_unread, "whether its clusters are ready");
	admit_unread(&health, binding, evidence->template_unread,
		     "whether its template has changed");
	admit_unread(&health, binding, evidence->works_unread, "whether its Works are up to date");
	note_others(binding, reported, &health);

	struct sv_finding finding = sv_health_finding(
		&health, (struct sv_place){.cluster_type = "Karmada", .object = sv_ref_of(binding)},
		json_array_size(clusters) ? "applied and healthy in every target"
					  : "scaled to zero");
	json_t *item = finding.details;
	json_object_set_new(item, "template", sv_ref_to_json(sv_binding_template(binding)));
	json_object_set_new(item, "owner", policy_of(binding));
	add_condition(item, "scheduled", binding, "Scheduled");
	add_condition(item, "fullyApplied", binding, "FullyApplied");
	json_object_set_new(item, "clusters", clusters);
	return finding;
}
