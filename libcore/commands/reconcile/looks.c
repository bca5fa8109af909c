/* Further scans: `diff` before asking, for what would ship; `drift` afterwards, as the proof. */
#include "commands/diff/diff.h"
#include "commands/drift/drift.h"
#include "commands/reconcile/repair_plan.h"
#include "judge/reconcile/charts.h"
#include "judge/reconcile/pending_changes.h"
#include "judge/reconcile/repair.h"

/* Each name is tried on every cluster, so past this the user's own selection is cheaper. */
#define MOST_NAMED_CLUSTERS 100

/* The clusters and profiles of some repairs, as -c and -p take them. */
struct scope {
	json_t *clusters;
	json_t *profiles;
};

static void scope_clear(struct scope *scope)
{
	json_decref(scope->clusters);
	json_decref(scope->profiles);
}

static struct scope scope_of(const struct sv_repair_plan *plan,
			     bool (*picks)(const struct sv_repair *repair))
{
	json_auto_t *clusters = json_object();
	json_auto_t *profiles = json_object();
	sv_each_repair(repair, plan) {
		if (!picks(repair))
			continue;
		const struct sv_cluster *cluster = repair->summary->cluster;
		sv_auto_free char *name = sv_format("%s/%s", cluster->type, cluster->id);
		json_object_set_new(clusters, name, json_true());
		json_object_set_new(profiles, repair->summary->profile->id, json_true());
	}
	return (struct scope){sv_json_sorted_keys(clusters), sv_json_sorted_keys(profiles)};
}

/* Options that select whole features, whichever objects the user named. */
static struct sv_options options_for(const struct sv_repair_plan *plan,
				     const struct sv_command *command, struct scope scope)
{
	struct sv_options options = sv_options_for(&plan->scan->options, command);
	options.arguments = NULL;
	options.namespace = NULL;
	options.profile = scope.profiles;
	if (json_array_size(scope.clusters) <= MOST_NAMED_CLUSTERS)
		options.managed_cluster = scope.clusters;
	return options;
}

/* A look that fails has one gap, which is over every feature. */
static bool look_anew(struct sv_look *look, struct sv_run *run, struct sv_options options,
		      sv_finder *find)
{
	sv_auto_error err = {0};
	sv_auto_scan *scan = sv_scan_new(run, options, &err);
	if (scan && sv_look_take(look, scan, find, &err))
		return true;
	sv_findings_gap(&look->findings, SV_MANAGEMENT, &err);
	return false;
}

/* Says whether there were any. */
static bool add_gaps_at(struct sv_findings *to, const struct sv_look *look, struct sv_place place)
{
	const struct sv_remarks *gaps = &look->findings.gaps;
	size_t first = 0;
	size_t count = sv_places_find(gaps->all, gaps->count, sizeof(*gaps->all), place,
				      SV_TO_FEATURE, &first);
	for (size_t i = first; i < first + count; i++)
		sv_findings_adopt_gap(to, &gaps->all[i]);
	return count;
}

/* The same for all that bear on a feature, the most specific first. */
static bool add_gaps_over(struct sv_findings *to, const struct sv_look *look,
			  const struct sv_summary *summary, enum sv_feature feature)
{
	bool any = add_gaps_at(to, look, sv_place_feature(summary, feature));
	any |= add_gaps_at(to, look, sv_place_summary(summary));
	any |= add_gaps_at(to, look, sv_place_cluster(summary->cluster));
	return add_gaps_at(to, look, SV_MANAGEMENT) || any;
}

static bool is_open(const struct sv_repair *repair)
{
	return repair && !repair->change.verdict;
}

/* At the question the user can weigh a gap. Under --yes nobody would, so it is a refusal. */
static void weigh_unpredicted(const struct sv_repair_plan *plan, struct sv_finding *change,
			      struct sv_remarks gaps)
{
	const struct sv_options *options = &plan->scan->options;
	sv_json_set_text(change->details, "unpredicted", gaps.all[0].message);
	if (!options->yes || options->force)
		return;
	json_auto_t *reasons = json_array();
	for (size_t i = 0; i < gaps.count; i++) {
		if (sv_options_allow_gap(options, gaps.all[i].reason))
			continue;
		sv_json_add_unique(reasons, sv_code_reason_peek(gaps.all[i].reason));
		sv_findings_adopt_gap(plan->findings, &gaps.all[i]);
	}
	sv_auto_free char *listed = sv_json_join(reasons, ",");
	if (*listed)
		sv_repair_refuse(change, "Unpredicted",
				 "what the deploy would ship is not known; to go ahead, leave out "
				 "--yes and answer the question, or add --allow-gaps=%s",
				 listed);
}

struct prediction {
	const struct sv_look *diff;
	const struct sv_look *drift;
	bool has_drift;
};

static void predict_repair(const struct sv_repair_plan *plan, struct prediction prediction,
			   const struct sv_worklist *worklist, struct sv_repair *repair)
{
	const struct sv_summary *summary = repair->summary;
	sv_auto_findings hidden_by = {0};
	/* Once woken, a OneTime summary also catches up with its other features' sources. */
	bool one_time = sv_spec_sync_mode(summary->spec) == SV_SYNC_ONE_TIME;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (feature != repair->feature &&
		    (!one_time || is_open(sv_worklist_repair_peek(worklist, summary, feature))))
			continue;
		struct sv_pending_changes pending = {
			summary,
			sv_look_at_peek(prediction.diff, summary, feature),
			sv_look_at_peek(prediction.drift, summary, feature),
			add_gaps_over(&hidden_by, prediction.diff, summary, feature),
		};
		sv_redeploy_add_pending(repair->change.details, &pending);
	}
	if (!prediction.has_drift)
		add_gaps_at(&hidden_by, prediction.drift, SV_MANAGEMENT);
	sv_redeploy_weigh_upgrades(&repair->change, repair->upgrades,
				   sv_look_at_peek(prediction.diff, summary, SV_FEATURE_HELM),
				   &plan->scan->options);
	if (hidden_by.gaps.count && is_open(repair))
		weigh_unpredicted(plan, &repair->change, hidden_by.gaps);
}

void sv_repair_plan_predict(const struct sv_repair_plan *plan)
{
	sv_auto(scope_clear) struct scope scope = scope_of(plan, is_open);
	if (!json_array_size(scope.clusters))
		return;
	sv_auto_look diff = {0};
	sv_auto_look drift = {0};
	look_anew(&diff, plan->scan->run, options_for(plan, &sv_command_diff, scope), sv_diff_find);
	struct sv_options options = options_for(plan, &sv_command_drift, scope);
	options.all = true;
	struct prediction prediction = {
		&diff, &drift,
		look_anew(&drift, plan->scan->run, options, sv_drift_find_for_repair)};
	for (size_t i = 0; i < plan->count; i++)
		sv_each_repair_in(repair, &plan->worklists[i])
			if (is_open(repair))
				predict_repair(plan, prediction, &plan->worklists[i], repair);
}

static bool was_carried_out(const struct sv_repair *repair)
{
	enum sv_verdict verdict = repair->change.verdict;
	return verdict == SV_REDEPLOYED || verdict == SV_APPLIED || verdict == SV_TIMED_OUT;
}

static void conclude(const struct sv_repair_plan *plan, const struct sv_look *look,
		     struct sv_repair *repair)
{
	bool direct = plan->scan->options.direct;
	struct sv_finding_list found = sv_finding_list_at_peek(look->list, repair->change.place,
							       direct ? SV_TO_NAME : SV_TO_FEATURE);
	sv_auto_free char *repaired = sv_finding_key(&repair->change);
	sv_auto_finding_list remaining = {0};
	sv_each_finding(finding, found) {
		sv_auto_free char *key = sv_finding_key(finding);
		if (direct ? sv_equal(key, repaired)
			   : sv_selects_object(plan->scan->selection, finding->place.object))
			*SV_APPEND(remaining.all, remaining.count) = sv_finding_share(finding);
	}
	sv_auto_findings unseen = {0};
	const struct sv_remark *gap = add_gaps_over(&unseen, look, repair->summary, repair->feature)
					      ? unseen.gaps.all
					      : NULL;
	sv_repair_conclude(&repair->change, remaining, gap ? gap->message : NULL);
	if (gap)
		sv_findings_adopt_gap(plan->findings, gap);
}

void sv_repair_plan_compare(const struct sv_repair_plan *plan)
{
	sv_auto(scope_clear) struct scope scope = scope_of(plan, was_carried_out);
	if (!json_array_size(scope.clusters) || *plan->scan->run->cancelled)
		return;
	sv_auto_look look = {0};
	look_anew(&look, plan->scan->run, options_for(plan, &sv_command_drift, scope),
		  sv_drift_find_for_repair);
	sv_each_repair(repair, plan)
		if (was_carried_out(repair))
			conclude(plan, &look, repair);
}
