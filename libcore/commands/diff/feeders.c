/* A profile or cluster that -c, -l, --shard or -p leaves out may still change what they select. */
#include "commands/diff/preview.h"
#include "controller/stamps.h"

/* Where Sveltos registers the management cluster itself. */
#define OWN_REGISTRATION "mgmt/mgmt"

struct feeding {
	struct sv_preview *preview;
	const json_t *deployers;
};

/* {sv_cluster_stamp(): {NAME: true}}, for each profile that has deployed one from that cluster. */
static json_t *deployers_of_profiles(const struct sv_fleet *fleet)
{
	json_t *deployers = json_object();
	for (size_t i = 0; i < fleet->profile_count; i++) {
		struct sv_stamps stamps = sv_stamps_read(fleet->profiles[i]->object);
		json_object_set_new(sv_json_ensure_object_peek(deployers, stamps.cluster),
				    stamps.owner_name, json_true());
	}
	return deployers;
}

static const json_t *parents_peek(const json_t *deployers, const struct sv_cluster *cluster)
{
	sv_auto_free char *stamp = sv_cluster_stamp(cluster);
	return sv_at(deployers, stamp);
}

/* Told from what has been read: a cluster that is not selected is not asked who it is. */
static bool may_feed(const struct sv_fleet *fleet, const json_t *deployers,
		     const struct sv_cluster *cluster)
{
	bool deploys_home =
		sv_equal(cluster->id, OWN_REGISTRATION) || parents_peek(deployers, cluster);
	for (size_t i = 0; i < fleet->profile_count; i++) {
		const struct sv_profile *profile = fleet->profiles[i];
		if (!profile->selected && cluster->selected &&
		    (deploys_home || sv_spec_deploys_locally(profile->spec, SV_FEATURE_COUNT)))
			return true;
	}
	return deploys_home && !cluster->selected;
}

static bool may_deploy_home(const struct sv_intents *intents, const struct sv_cluster *cluster,
			    const json_t *parents)
{
	for (size_t i = 0; i < intents->count; i++)
		if (intents->all[i].touched &&
		    (parents || sv_equal(cluster->id, OWN_REGISTRATION) ||
		     sv_spec_deploys_locally(intents->all[i].summary->spec, SV_FEATURE_COUNT)))
			return true;
	return false;
}

static void check_parents(struct sv_job *job, const struct sv_intents *intents,
			  const json_t *parents)
{
	for (size_t i = 0; i < intents->count; i++) {
		const struct sv_intent *intent = &intents->all[i];
		bool complete = true;
		for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
			complete &= sv_intent_is_complete(intent, feature);
		if (complete || !intent->touched || intent->aim != SV_AIM_DEPLOY ||
		    !sv_at(parents, intent->summary->profile->name))
			continue;
		sv_auto_free char *flags = sv_place_flags(intent->summary);
		sv_findings_gap_format(
			job->findings, SV_MANAGEMENT, SV_RENDER_FAILED,
			"cannot tell which profiles %s would deploy; this diff with %s shows why",
			intent->summary->profile->id, flags);
	}
}

static void follow_cluster(struct sv_job *job)
{
	const struct feeding *feeding = job->context;
	const json_t *parents = parents_peek(feeding->deployers, job->cluster);
	sv_auto(sv_plans_clear) struct sv_plans plans = sv_plans_begin(job, feeding->preview);
	if (!may_deploy_home(&plans.after.plan.intents, job->cluster, parents))
		return;
	sv_plans_make(&plans);
	check_parents(job, &plans.after.plan.intents, parents);
}

static bool load_feeders(struct sv_scan **scan, const struct sv_scan *lender,
			 const json_t *clusters, struct sv_error *err)
{
	*scan = sv_scan_new_borrowing(lender, clusters, err);
	return *scan && sv_scan_load(*scan, SV_EXTENT_NEIGHBOURS, NULL, err);
}

bool sv_feeders_follow(const struct sv_preview *preview, struct sv_scan *scan,
		       struct sv_findings *findings, struct sv_error *err)
{
	json_auto_t *deployers = deployers_of_profiles(scan->fleet);
	json_auto_t *clusters = json_array();
	for (size_t i = 0; i < scan->fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = scan->fleet->clusters[i];
		if (may_feed(scan->fleet, deployers, cluster))
			json_array_append_new(clusters,
					      sv_json_format("%s/%s", cluster->type, cluster->id));
	}
	if (!json_array_size(clusters))
		return true;
	sv_auto_scan *after = NULL;
	sv_auto_scan *before = NULL;
	if (!load_feeders(&after, scan, clusters, err) ||
	    (preview->baseline && !load_feeders(&before, preview->baseline, clusters, err)))
		return false;
	sv_auto(sv_deployed_freep) struct sv_deployed *locals = sv_deployed_new(true);
	struct sv_preview own = {preview->changes, before, preview->nested, preview->unproposed,
				 locals};
	sv_auto_findings found = {0};
	sv_scan_examine(
		after, SV_SELECTED_CLUSTERS,
		(struct sv_work){follow_cluster, &(struct feeding){&own, deployers}, &found});
	for (size_t i = 0; i < found.gaps.count; i++)
		if (sv_equal(found.gaps.all[i].place.cluster, "management"))
			sv_findings_adopt_gap(findings, &found.gaps.all[i]);
	return true;
}
