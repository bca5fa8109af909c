#include "karmada/policy/schedule.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/prose/phrases.h"
#include "karmada/binding.h"
#include "karmada/policy/affinity.h"
#include "karmada/policy/placement.h"
#include "karmada/policy/shares.h"
#include "karmada/policy/workload.h"

#define APPLIED_PLACEMENT "policy.karmada.io/applied-placement"
#define MOST_NAMED 4
#define BY_CAPACITY "the scheduler's estimate of free capacity"

struct attempt {
	const json_t *binding;
	const json_t *placement;
	const json_t *members;
	const json_t *current; /* replicas by member */
	json_int_t replicas;
	bool same_placement; /* as the last schedule was made for */
};

json_t *sv_schedule_recorded(const json_t *holder)
{
	json_t *shares = json_object();
	sv_json_each(cluster, sv_at(holder, "clusters")) {
		const json_t *replicas = sv_at(cluster, "replicas");
		json_object_set_new(shares, sv_text_at(cluster, "name"),
				    replicas ? json_deep_copy(replicas) : json_integer(0));
	}
	return shares;
}

bool sv_binding_fails_to_schedule(const json_t *binding)
{
	return sv_equal(sv_text_at(sv_object_condition_peek(binding, "Scheduled"), "status"),
			"False");
}

void sv_schedule_clear(struct sv_schedule *schedule)
{
	json_decref(schedule->shares);
	json_decref(schedule->candidates);
	json_decref(schedule->left_out);
	free(schedule->reason);
	*schedule = (struct sv_schedule){0};
}

/* These take over their arguments. */
static struct sv_schedule outcome_of(enum sv_schedule_outcome outcome, json_t *shares, char *reason)
{
	return (struct sv_schedule){outcome, shares, json_array(), false, reason};
}

static struct sv_schedule refused(const struct attempt *attempt, char *reason)
{
	return outcome_of(SV_SCHEDULE_REFUSED, json_deep_copy(attempt->current), reason);
}

static struct sv_schedule left_open(json_t *shares, const json_t *eligible, const char *reason)
{
	struct sv_schedule schedule = outcome_of(SV_SCHEDULE_OPEN, shares, sv_copy(reason));
	sv_json_each(name, eligible)
		if (!json_object_get(shares, json_string_value(name)))
			json_array_append(schedule.candidates, name);
	return schedule;
}

static json_int_t sum_of(const json_t *shares)
{
	json_int_t sum = 0;
	sv_json_each_member(member, share, shares)
		sum += (int32_t)sv_json_integer(share);
	return sum;
}

static bool is_named(const struct attempt *attempt, const json_t *affinity, const json_t *cluster)
{
	if (sv_binding_is_workload(attempt->binding))
		sv_json_each(overflow, sv_at(affinity, "overflowAffinities"))
			if (sv_affinity_admits(overflow, cluster))
				return true;
	return sv_affinity_admits(affinity, cluster);
}

/* What keeps a member that the affinity names from being eligible, or NULL. */
static char *obstacle(const struct attempt *attempt, const json_t *cluster)
{
	const char *name = sv_object_name(cluster);
	if (sv_object_is_deleting(cluster))
		return sv_format("%s is being removed", name);
	if (sv_json_find_peek(sv_at(attempt->binding, "spec", "gracefulEvictionTasks"),
			      "fromCluster", name))
		return sv_format("it is being evicted from %s", name);
	sv_json_each(constraint, sv_at(attempt->placement, "spreadConstraints")) {
		const char *field = sv_text_at(constraint, "spreadByField");
		if (sv_one_of(field, "provider", "region", "zone") &&
		    sv_json_is_zero(
			    sv_at(cluster, "spec", sv_equal(field, "zone") ? "zones" : field)))
			return sv_format("%s has no %s", name, field);
	}
	if (json_object_get(attempt->current, name))
		return NULL;
	struct sv_ref template = sv_binding_template(attempt->binding);
	if (!sv_member_serves(cluster, template.api_version, template.kind))
		return sv_format("%s does not serve %s %s", name, template.api_version,
				 template.kind);
	const json_t *taint =
		sv_untolerated_taint_peek(cluster, sv_at(attempt->placement, "clusterTolerations"));
	return taint ? sv_format("%s has the taint %s", name, sv_text_at(taint, "key")) : NULL;
}

/* Sorted names. `obstacles` gains a sentence for each that is named but not eligible. */
static json_t *eligible_members(const struct attempt *attempt, const json_t *affinity,
				json_t *obstacles)
{
	json_t *eligible = json_array();
	sv_json_each_member(name, cluster, attempt->members) {
		if (!is_named(attempt, affinity, cluster))
			continue;
		sv_auto_free char *cause = obstacle(attempt, cluster);
		json_array_append_new(cause ? obstacles : eligible,
				      sv_json_string(cause ? cause : name));
	}
	sv_json_sort(eligible, sv_json_compare_texts);
	return eligible;
}

/* The current shares of those among `names`. */
static json_t *kept_shares(const struct attempt *attempt, const json_t *names)
{
	json_t *kept = json_object();
	sv_json_each(name, names)
		sv_json_copy_member(kept, attempt->current, json_string_value(name));
	return kept;
}

static json_t *equal_shares(const json_t *names, json_t *share)
{
	json_t *shares = json_object();
	sv_json_each(name, names)
		json_object_set_new(shares, json_string_value(name), json_deep_copy(share));
	json_decref(share);
	return shares;
}

/* A member whose share is 0 gets no Work. */
static struct sv_schedule divided(const struct attempt *attempt, const json_t *weights)
{
	json_auto_t *shares =
		sv_shares_divide(attempt->replicas, weights,
				 sv_text_at(attempt->binding, "spec", "resource", "uid"));
	struct sv_schedule schedule = outcome_of(SV_SCHEDULE_DECIDED, json_object(), NULL);
	sv_json_each_member(member, share, shares) {
		if (json_integer_value(share))
			json_object_set(schedule.shares, member, share);
		else if (sv_integer_at(share, "least"))
			json_object_set_new(schedule.shares, member, json_null());
		else if (json_is_object(share))
			sv_json_add_unique(schedule.candidates, member);
		if (json_is_object(share))
			schedule.outcome = SV_SCHEDULE_OPEN;
	}
	if (schedule.outcome == SV_SCHEDULE_OPEN)
		schedule.reason = sv_copy("the uid that the new template gets breaks a tie");
	return schedule;
}

static struct sv_schedule by_static_weight(const struct attempt *attempt, const json_t *chosen)
{
	const json_t *rules = sv_at(attempt->placement, "replicaScheduling", "weightPreference",
				    "staticWeightList");
	json_auto_t *weights = json_object();
	sv_json_each(member, chosen) {
		const char *name = json_string_value(member);
		sv_json_each(rule, rules)
			if (sv_integer_at(rule, "weight") > sv_integer_at(weights, name) &&
			    sv_affinity_admits(sv_at(rule, "targetCluster"),
					       json_object_get(attempt->members, name)))
				json_object_set_new(weights, name,
						    json_integer(sv_integer_at(rule, "weight")));
	}
	json_auto_t *even = equal_shares(chosen, json_integer(1));
	return divided(attempt, json_object_size(weights) ? weights : even);
}

static int larger_first(const json_t *left, const json_t *right)
{
	json_int_t one = sv_integer_at(left, "replicas");
	json_int_t two = sv_integer_at(right, "replicas");
	return (one < two) - (one > two);
}

/* Scaling down weighs members by what they have. Aggregated keeps only the largest it needs. */
static struct sv_schedule scaled_down(const struct attempt *attempt, const json_t *kept)
{
	if (!sv_equal(sv_text_at(attempt->placement, "replicaScheduling",
				 "replicaDivisionPreference"),
		      "Aggregated"))
		return divided(attempt, kept);
	json_auto_t *clusters = json_deep_copy(sv_at(attempt->binding, "spec", "clusters"));
	sv_json_sort(clusters, larger_first);
	json_auto_t *largest = json_object();
	sv_json_each(cluster, clusters)
		if (sum_of(largest) < attempt->replicas)
			sv_json_copy_member(largest, kept, sv_text_at(cluster, "name"));
	return divided(attempt, largest);
}

/* The members that it has keep their replicas, and only what is lacking is placed. */
static struct sv_schedule by_capacity(const struct attempt *attempt, const json_t *chosen)
{
	json_auto_t *kept = kept_shares(attempt, chosen);
	if (sum_of(kept) > attempt->replicas)
		return scaled_down(attempt, kept);
	if (sum_of(kept) == attempt->replicas) {
		struct sv_schedule same = divided(attempt, kept);
		same.keeps_shares = !attempt->same_placement && json_array_size(chosen) > 1;
		return same;
	}
	/* One that has it with no replicas loses it, unless it now gets some. */
	json_auto_t *staying = json_array();
	sv_json_each_member(name, share, kept)
		if (sv_json_integer(share))
			json_array_append_new(staying, sv_json_string(name));
	struct sv_schedule schedule =
		json_array_size(chosen) == 1
			? outcome_of(SV_SCHEDULE_DECIDED,
				     equal_shares(chosen, json_integer(attempt->replicas)), NULL)
			: left_open(equal_shares(staying, json_null()), chosen,
				    BY_CAPACITY " divides the replicas");
	schedule.needs_room = true;
	return schedule;
}

static struct sv_schedule assign(const struct attempt *attempt, const json_t *chosen)
{
	if (!sv_binding_is_workload(attempt->binding) ||
	    json_array_size(sv_at(attempt->binding, "spec", "components")) > 1)
		return outcome_of(SV_SCHEDULE_DECIDED, equal_shares(chosen, json_integer(0)), NULL);
	if (!attempt->replicas)
		return outcome_of(SV_SCHEDULE_DECIDED, json_object(), NULL);
	if (!sv_binding_divides(attempt->binding))
		return outcome_of(SV_SCHEDULE_DECIDED,
				  equal_shares(chosen, json_integer(attempt->replicas)), NULL);
	return sv_binding_divides_by_capacity(attempt->binding) ? by_capacity(attempt, chosen)
								: by_static_weight(attempt, chosen);
}

/* Static weights overrule the spread constraints. */
static bool is_spread(const struct attempt *attempt)
{
	const json_t *scheduling = sv_at(attempt->placement, "replicaScheduling");
	const json_t *preference = sv_at(scheduling, "weightPreference");
	bool weighted = sv_binding_divides(attempt->binding) &&
			sv_equal(sv_text_at(scheduling, "replicaDivisionPreference"), "Weighted") &&
			(!preference || (json_array_size(sv_at(preference, "staticWeightList")) &&
					 !*sv_text_at(preference, "dynamicWeight")));
	return !weighted && json_array_size(sv_at(attempt->placement, "spreadConstraints"));
}

static const json_t *constraint_peek(const struct attempt *attempt, const char *field)
{
	return sv_json_find_peek(sv_at(attempt->placement, "spreadConstraints"), "spreadByField",
				 field);
}

static json_int_t count_regions(const struct attempt *attempt, const json_t *eligible)
{
	json_auto_t *regions = json_object();
	sv_json_each(name, eligible)
		json_object_set_new(
			regions,
			sv_text_at(attempt->members, json_string_value(name), "spec", "region"),
			json_true());
	return (json_int_t)json_object_size(regions);
}

/* Why the spread constraints cannot be met, or NULL. */
static char *spread_fault(const struct attempt *attempt, const json_t *eligible)
{
	const json_t *clusters = constraint_peek(attempt, "cluster");
	json_int_t least = sv_integer_at(clusters, "minGroups");
	json_int_t least_regions = sv_integer_at(constraint_peek(attempt, "region"), "minGroups");
	if (!clusters)
		return sv_copy("the scheduler spreads only by cluster and by region");
	if ((json_int_t)json_array_size(eligible) < least)
		return sv_format("minGroups asks for %lld members, of %zu that are eligible", least,
				 json_array_size(eligible));
	if (count_regions(attempt, eligible) < least_regions)
		return sv_format("minGroups asks for %lld regions, of %lld that are eligible",
				 least_regions, count_regions(attempt, eligible));
	if (!least_regions && sv_integer_at(clusters, "maxGroups") <= 0)
		return sv_copy("a spread constraint without maxGroups selects no member");
	return NULL;
}

/* The scheduler prefers the members that have it, then those with room, then the first names. */
static json_t *first_choices(const json_t *kept, const json_t *eligible, size_t count)
{
	json_t *chosen = sv_json_sorted_keys(kept);
	sv_json_each(name, eligible)
		if (!json_object_get(kept, json_string_value(name)))
			json_array_append(chosen, name);
	while (json_array_size(chosen) > count)
		json_array_remove(chosen, json_array_size(chosen) - 1);
	return chosen;
}

static struct sv_schedule spread(const struct attempt *attempt, const json_t *eligible)
{
	char *fault = spread_fault(attempt, eligible);
	if (fault)
		return refused(attempt, fault);
	size_t most = (size_t)sv_integer_at(constraint_peek(attempt, "cluster"), "maxGroups");
	const json_t *regions = constraint_peek(attempt, "region");
	if (most >= json_array_size(eligible) &&
	    (!regions || count_regions(attempt, eligible) == sv_integer_at(regions, "minGroups")))
		return assign(attempt, eligible);

	json_auto_t *kept = kept_shares(attempt, eligible);
	json_auto_t *staying = sv_json_sorted_keys(kept);
	size_t count = json_object_size(kept);
	bool divides = sv_binding_divides(attempt->binding);
	/* For want of room, it would swap a member that it has for another. */
	bool may_swap = divides && sum_of(kept) < attempt->replicas;
	bool settled = regions ? attempt->same_placement && count &&
					 count == json_object_size(attempt->current)
			       : count == most;
	if (settled && !may_swap)
		return assign(attempt, staying);
	if (!regions && !attempt->replicas) {
		json_auto_t *chosen = first_choices(kept, eligible, most);
		return assign(attempt, chosen);
	}
	if (regions || may_swap)
		return left_open(json_object(), eligible, BY_CAPACITY " picks the members");
	if (count > most)
		return left_open(json_object(), staying,
				 BY_CAPACITY " picks the members that stay");
	if (sv_binding_divides_by_capacity(attempt->binding))
		return assign(attempt, staying);
	return left_open(
		equal_shares(staying, divides ? json_null() : json_integer(attempt->replicas)),
		eligible, BY_CAPACITY " picks the members");
}

static struct sv_schedule place_among(const struct attempt *attempt, const json_t *affinity,
				      const json_t *eligible)
{
	if (sv_at(affinity, "overflowAffinities") &&
	    sv_binding_divides_by_capacity(attempt->binding) && attempt->replicas)
		return left_open(json_object(), eligible, BY_CAPACITY " decides what overflows");
	if (sv_at(attempt->placement, "workloadAffinity"))
		return left_open(json_object(), eligible,
				 "workloadAffinity makes it depend on where other workloads are");
	return is_spread(attempt) ? spread(attempt, eligible) : assign(attempt, eligible);
}

static struct sv_schedule try_affinity(const struct attempt *attempt, const json_t *affinity)
{
	json_auto_t *obstacles = json_array();
	json_auto_t *eligible = eligible_members(attempt, affinity, obstacles);
	if (!json_array_size(eligible))
		return outcome_of(SV_SCHEDULE_NO_FIT, json_object(),
				  json_array_size(obstacles)
					  ? sv_phrase_some(obstacles, MOST_NAMED, ", ")
					  : sv_copy("the placement matches no member"));
	struct sv_schedule schedule = place_among(attempt, affinity, eligible);
	if (!attempt->same_placement)
		schedule.left_out = json_incref(obstacles);
	return schedule;
}

static bool has_failed(const struct sv_schedule *schedule)
{
	return schedule->outcome == SV_SCHEDULE_NO_FIT || schedule->outcome == SV_SCHEDULE_REFUSED;
}

/* If a group turns out to have too little room, the later ones are tried. */
static struct sv_schedule or_later_groups(const struct attempt *attempt,
					  struct sv_schedule schedule, size_t next)
{
	const json_t *groups = sv_at(attempt->placement, "clusterAffinities");
	if (!schedule.needs_room || next == json_array_size(groups))
		return schedule;
	json_auto_t *all = json_object();
	json_auto_t *obstacles = json_array();
	for (size_t i = next - 1; i < json_array_size(groups); i++) {
		json_auto_t *eligible =
			eligible_members(attempt, json_array_get(groups, i), obstacles);
		json_object_update_new(all, equal_shares(eligible, json_null()));
	}
	sv_schedule_clear(&schedule);
	json_auto_t *names = sv_json_sorted_keys(all);
	return left_open(json_object(), names, BY_CAPACITY " picks one of the clusterAffinities");
}

static const json_t *group_in_use_peek(const json_t *binding, const json_t *placement)
{
	return sv_json_find_peek(sv_at(placement, "clusterAffinities"), "affinityName",
				 sv_text_at(binding, "status", "schedulerObservingAffinityName"));
}

/* It goes on from the group in use, and never back to an earlier one. */
static struct sv_schedule try_groups(const struct attempt *attempt)
{
	const json_t *groups = sv_at(attempt->placement, "clusterAffinities");
	const json_t *in_use = group_in_use_peek(attempt->binding, attempt->placement);
	size_t next = 0;
	while (in_use && json_array_get(groups, next) != in_use)
		next++;
	struct sv_schedule first = try_affinity(attempt, json_array_get(groups, next++));
	if (!has_failed(&first))
		return or_later_groups(attempt, first, next);
	while (next < json_array_size(groups)) {
		struct sv_schedule later = try_affinity(attempt, json_array_get(groups, next++));
		if (!has_failed(&later)) {
			sv_schedule_clear(&first);
			return or_later_groups(attempt, later, next);
		}
		sv_schedule_clear(&later);
	}
	return first;
}

static bool is_placed_by(const json_t *binding, const json_t *placement)
{
	const char *text = sv_object_annotation(binding, APPLIED_PLACEMENT);
	sv_auto_error unreadable = {0};
	json_auto_t *applied = sv_json_parse(text, strlen(text), &unreadable);
	if (!applied || sv_settings_equal(applied, placement))
		return applied != NULL;
	for (const char *const *field = SV_WORDS("clusterAffinity", "clusterTolerations",
						 "spreadConstraints", "replicaScheduling");
	     *field; field++)
		if (!sv_settings_equal(sv_at(applied, *field), sv_at(placement, *field)))
			return false;
	const json_t *group = group_in_use_peek(binding, placement);
	return group && sv_settings_equal(group, group_in_use_peek(binding, applied));
}

/* Divided replicas are not moved to members that have become eligible since. */
static bool is_left_alone(const struct attempt *attempt)
{
	if (sv_true_at(attempt->binding, "spec", "suspension", "scheduling"))
		return true;
	sv_json_each_member(name, share, attempt->current)
		if (sv_object_is_deleting(json_object_get(attempt->members, name)))
			return false;
	return attempt->same_placement && sv_binding_is_workload(attempt->binding) &&
	       sv_binding_divides(attempt->binding) &&
	       sum_of(attempt->current) == attempt->replicas;
}

struct sv_schedule sv_schedule_predict(const json_t *binding, const json_t *members)
{
	const json_t *spec = sv_at(binding, "spec");
	const json_t *placement = sv_at(spec, "placement");
	json_auto_t *current = sv_schedule_recorded(spec);
	struct attempt attempt = {binding,
				  placement,
				  members,
				  current,
				  sv_integer_at(spec, "replicas"),
				  is_placed_by(binding, placement)};
	if (!placement || is_left_alone(&attempt))
		return outcome_of(SV_SCHEDULE_DECIDED, json_incref(current), NULL);
	if (!sv_one_of(sv_text_at(spec, "schedulerName"), "", "default-scheduler")) {
		json_auto_t *names = sv_json_sorted_keys(members);
		return left_open(json_object(), names,
				 "a scheduler other than Karmada's places it");
	}
	return json_array_size(sv_at(placement, "clusterAffinities"))
		       ? try_groups(&attempt)
		       : try_affinity(&attempt, sv_at(placement, "clusterAffinity"));
}
