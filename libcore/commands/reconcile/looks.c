/* The further looks at the fleet: what would ship, before the question; `drift` after the wait. */
#include "base/text.h"
#include "commands/reconcile/repair_plan.h"
#include "judge/reconcile/pending_changes.h"
#include "judge/reconcile/repair.h"

/* Each name is tried on every cluster, so past this the user's own selection is cheaper. */
#define MOST_NAMED_CLUSTERS 100

/* For whole features of the repairs that `picks` takes; NULL when it takes none. */
static json_t *request_for(const struct sv_repair_plan *plan, const char *command,
			   bool (*picks)(const json_t *item))
{
	json_auto_t *clusters = json_object();
	json_auto_t *profiles = json_object();
	sv_each_repair(repair, plan)
	{
		if (!picks(repair->item))
			continue;
		const struct sv_cluster *cluster = repair->summary->cluster;
		sv_auto_free char *name = sv_format("%s/%s", cluster->type, cluster->id);
		json_object_set_new(clusters, name, json_true());
		json_object_set_new(profiles, repair->summary->profile->id, json_true());
	}
	if (!json_object_size(clusters))
		return NULL;
	json_t *request = sv_request_derive(plan->run->request, command);
	json_object_del(request, "arguments");
	json_object_del(request, "namespace");
	json_object_set_new(request, "profile", sv_json_sorted_keys(profiles));
	if (json_object_size(clusters) <= MOST_NAMED_CLUSTERS)
		json_object_set_new(request, "managedCluster", sv_json_sorted_keys(clusters));
	return request;
}

/* A nested report by feature. One that could not be made at all is a gap over every feature. */
struct look {
	json_t *items;
	json_t *gaps;
	json_t *failure;
	json_t *fleet_gaps; /* those of the management cluster */
};

static void look_clear(struct look *look)
{
	json_decref(look->items);
	json_decref(look->gaps);
	json_decref(look->failure);
	json_decref(look->fleet_gaps);
}

static struct look take_look(struct sv_run *run, const json_t *request)
{
	sv_auto_error err = {0};
	json_auto_t *report = sv_run_nested(run, request, &err);
	struct look look = {sv_entries_index(sv_at(report, "items")),
			    sv_entries_index(sv_at(report, "gaps")), .fleet_gaps = json_array()};
	if (!report)
		look.failure = json_pack("{s:s, s:o}", "reason", sv_code_reason_peek(err.code),
					 "message", sv_json_string(err.text));
	sv_json_each(gap, sv_at(report, "gaps")) {
		if (sv_equal(sv_text_at(gap, "cluster"), "management"))
			json_array_append(look.fleet_gaps, gap);
	}
	return look;
}

static json_t *gaps_over(const struct look *look, const struct sv_summary *summary,
			 enum sv_feature feature)
{
	json_t *gaps = json_array();
	sv_gaps_add_over(gaps, look->gaps, summary, feature);
	json_array_extend(gaps, look->fleet_gaps);
	if (look->failure)
		json_array_append(gaps, look->failure);
	return gaps;
}

static void report_gap(struct sv_run *run, const json_t *gap)
{
	sv_auto_error cause = {0};
	sv_error_set(&cause, sv_code_from_reason(sv_text_at(gap, "reason")), "%s",
		     sv_text_at(gap, "message"));
	sv_report_gap(run->report,
		      sv_at(gap, "cluster") ? json_deep_copy(gap) : sv_place_management(), &cause);
}

static bool is_planned(const struct sv_worklist *worklist, const struct sv_summary *summary,
		       enum sv_feature feature)
{
	sv_each_repair_in(repair, worklist) if (repair->summary == summary &&
						repair->feature == feature &&
						sv_repair_is_open(repair->item)) return true;
	return false;
}

struct prediction {
	struct look diff;
	struct look drift;
};

/* Gives the gaps that hide some of what ships. */
static json_t *predict_repair(const struct sv_run *run, const struct prediction *prediction,
			      const struct sv_worklist *worklist, const struct sv_repair *repair)
{
	const struct sv_summary *summary = repair->summary;
	json_t *hidden_by = json_array();
	/* Once woken, a OneTime summary also catches up with its other features' sources. */
	bool one_time = sv_spec_sync_mode(summary->spec) == SV_SYNC_ONE_TIME;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (feature != repair->feature &&
		    (!one_time || is_planned(worklist, summary, feature)))
			continue;
		json_auto_t *gaps = gaps_over(&prediction->diff, summary, feature);
		struct sv_pending_changes pending = {
			run->fleet,
			summary,
			sv_entries_peek(prediction->diff.items, summary, feature),
			sv_entries_peek(prediction->drift.items, summary, feature),
			json_array_size(gaps) > 0,
		};
		sv_redeploy_add_pending(repair->item, &pending);
		json_array_extend(hidden_by, gaps);
	}
	if (prediction->drift.failure)
		json_array_append(hidden_by, prediction->drift.failure);
	return hidden_by;
}

/* Asked, the user reads that it is unknown and decides. Under --yes nobody would. */
static void weigh_unpredicted(struct sv_run *run, json_t *item, const json_t *gaps)
{
	sv_json_set_text(item, "unpredicted", sv_text_at(json_array_get(gaps, 0), "message"));
	if (!sv_true_at(run->request, "yes") || sv_true_at(run->request, "force"))
		return;
	json_auto_t *reasons = json_array();
	sv_json_each(gap, gaps) {
		if (sv_policy_allows_gap(&run->policy, sv_text_at(gap, "reason")))
			continue;
		sv_json_add_unique(reasons, sv_text_at(gap, "reason"));
		report_gap(run, gap);
	}
	sv_auto_free char *listed = sv_json_join(reasons, ",");
	if (*listed)
		sv_repair_refuse(item, "Unpredicted",
				 "what the deploy would ship is not known; to go ahead, leave out "
				 "--yes and answer the question, or add --allow-gaps=%s",
				 listed);
}

void sv_repair_plan_predict(const struct sv_repair_plan *plan)
{
	struct sv_run *run = plan->run;
	json_auto_t *diff = request_for(plan, "diff", sv_repair_is_open);
	if (!diff)
		return;
	json_auto_t *drift = request_for(plan, "drift", sv_repair_is_open);
	json_object_set_new(drift, "all", json_true());
	struct prediction prediction = {.diff = take_look(run, diff)};
	prediction.drift = take_look(run, drift);
	for (size_t i = 0; i < plan->count; i++) {
		const struct sv_worklist *worklist = &plan->worklists[i];
		sv_each_repair_in(repair, worklist)
		{
			if (!sv_repair_is_open(repair->item))
				continue;
			json_auto_t *gaps = predict_repair(run, &prediction, worklist, repair);
			weigh_unpredicted(run, repair->item, gaps);
		}
	}
	look_clear(&prediction.diff);
	look_clear(&prediction.drift);
}

static bool was_carried_out(const json_t *item)
{
	return sv_one_of(sv_text_at(item, "action"), "Redeployed", "Applied", "TimedOut");
}

/* {sv_finding_key(): [finding]} of one feature, made once for all of its objects. */
static const json_t *by_object_peek(json_t *indexes, const struct sv_repair *repair,
				    const json_t *findings)
{
	sv_auto_free char *place = sv_format("%s/%s/%d", repair->summary->cluster->namespace,
					     repair->summary->name, (int)repair->feature);
	if (sv_at(indexes, place))
		return sv_at(indexes, place);
	json_t *index = sv_json_ensure_object_peek(indexes, place);
	sv_json_each(finding, findings) {
		sv_auto_free char *key = sv_finding_key(finding);
		json_array_append(sv_json_ensure_array_peek(index, key), finding);
	}
	return index;
}

static json_t *remaining_of(const struct sv_repair_plan *plan, const struct look *look,
			    json_t *indexes, const struct sv_repair *repair)
{
	const json_t *findings = sv_entries_peek(look->items, repair->summary, repair->feature);
	json_t *remaining = json_array();
	if (plan->direct) {
		sv_auto_free char *key = sv_finding_key(repair->item);
		json_array_extend(remaining, sv_at(by_object_peek(indexes, repair, findings), key));
		return remaining;
	}
	sv_json_each(finding, findings)
		if (sv_selects_object(plan->run->selection,
				      sv_ref_from_json(sv_at(finding, "object"))))
			json_array_append(remaining, finding);
	return remaining;
}

void sv_repair_plan_compare(const struct sv_repair_plan *plan)
{
	struct sv_run *run = plan->run;
	json_auto_t *request = request_for(plan, "drift", was_carried_out);
	if (!request || *run->cancelled)
		return;
	sv_auto(look_clear) struct look look = take_look(run, request);
	json_auto_t *indexes = json_object();
	sv_each_repair(repair, plan)
	{
		if (!was_carried_out(repair->item))
			continue;
		json_auto_t *gaps = gaps_over(&look, repair->summary, repair->feature);
		const json_t *gap = json_array_get(gaps, 0);
		json_auto_t *remaining = remaining_of(plan, &look, indexes, repair);
		sv_repair_conclude(repair->item, remaining, gap);
		if (gap)
			report_gap(run, gap);
	}
}
