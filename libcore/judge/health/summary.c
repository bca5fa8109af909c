#include "judge/health/summary.h"

#include "controller/holds.h"
#include "controller/spec_copy.h"

static bool check_pause(const struct sv_summary *summary, unsigned holds, struct sv_health *health)
{
	const struct sv_cluster *cluster = summary->cluster;
	if (!(holds & SV_HOLD_PAUSED))
		return false;
	json_t *cause = sv_health_cause_peek(
		health, SV_SUSPENDED, "Paused", "%s is paused: nothing is deployed or repaired",
		cluster->paused ? "the cluster" : "the ClusterSummary");
	if (!cluster->paused)
		sv_cause_advise(cause, "remove the annotation cluster.x-k8s.io/paused to resume");
	else if (sv_at(cluster->object, "spec", "activeWindow"))
		sv_cause_advise(cause, "it resumes in the cluster's next activeWindow");
	else
		sv_cause_advise(cause, "set the cluster's spec.paused to false to resume");
	return true;
}

static bool check_dry_run(const struct sv_summary *summary, unsigned holds,
			  struct sv_health *health)
{
	if (!(holds & SV_HOLD_DRY_RUN))
		return false;
	json_t *cause = sv_health_cause_peek(health, SV_SUSPENDED, "DryRun",
					     "the profile is in DryRun: nothing is deployed");
	sv_auto_free char *flags = sv_place_flags(summary);
	json_object_set_new(cause, "command", sv_json_format("kubectl sveltos diff %s", flags));
	return true;
}

static bool check_shard(const struct sv_cluster *cluster, unsigned holds, struct sv_health *health)
{
	if (!(holds & SV_HOLD_UNSERVED))
		return false;
	json_t *cause = sv_health_cause_peek(
		health, SV_BLOCKED, "NoController",
		"no add-on controller serves the cluster's shard \"%s\"", cluster->shard);
	sv_cause_advise(cause, "start one with that --shard-key, or change the cluster's "
			       "annotation sharding.projectsveltos.io/key");
	return true;
}

bool sv_summary_judge_hold(const struct sv_health_facts *facts, const struct sv_summary *summary,
			   const json_t *object, struct sv_health *health)
{
	unsigned holds = sv_summary_holds(facts->fleet, summary, object, SV_FEATURE_COUNT);
	bool held = sv_deletion_judge(facts, summary, object, health) ||
		    check_pause(summary, holds, health) || check_dry_run(summary, holds, health) ||
		    check_shard(summary->cluster, holds, health);
	if (!held && (holds & SV_HOLD_DEPENDENCY))
		sv_dependency_blame(facts, summary, object, health);
	health->stands = held || (holds & SV_HOLD_DEPENDENCY);
	return health->stands;
}

static bool check_profile_pause(const struct sv_summary *summary, struct sv_health *health)
{
	if (!sv_profile_is_paused(summary->profile, summary->cluster))
		return false;
	json_t *cause = sv_health_cause_peek(health, SV_SUSPENDED, "ProfilePaused",
					     "the profile is paused: its changes reach no cluster");
	sv_cause_advise(cause, "remove the annotation profile.projectsveltos.io/paused to resume");
	return true;
}

static bool check_unwritten(const struct sv_health_facts *facts, const struct sv_summary *summary,
			    struct sv_health *health)
{
	sv_json_each(entry, sv_at(summary->profile->object, "status", "failedClusters")) {
		if (sv_fleet_cluster_by_ref_peek(facts->fleet, sv_at(entry, "clusterRef")) !=
		    summary->cluster)
			continue;
		sv_health_cause_peek(health, SV_FAILED, "SummaryNotWritten",
				     "Sveltos cannot write the ClusterSummary: %s",
				     sv_text_at(entry, "failureMessage"));
		return true;
	}
	return false;
}

static void check_spec(const struct sv_health_facts *facts, const struct sv_summary *summary,
		       struct sv_health *health)
{
	const struct sv_profile *profile = summary->profile;
	if (!profile->spec) {
		sv_health_unchecked(health,
				    "whether the profile has changed: it could not be read");
		return;
	}
	if (check_profile_pause(summary, health) || !sv_summary_is_outdated(summary) ||
	    check_unwritten(facts, summary, health))
		return;
	if (sv_spec_sync_mode(profile->spec) == SV_SYNC_ONE_TIME) {
		sv_health_note(health,
			       "the profile has changed since; OneTime does not deploy that");
		return;
	}
	json_t *cause =
		sv_health_cause_peek(health, SV_PROGRESSING, "Outdated",
				     "the profile's latest spec has not reached this cluster");
	if (sv_at(profile->spec, "maxUpdate"))
		sv_cause_advise(cause,
				"maxUpdate holds it back until earlier clusters are provisioned");
}

/*
 * A stopped controller freezes every status. Its verdict does not stand, so that an outage of the
 * controller does not silence an alert on a workload that crashes.
 */
static void check_controller(const struct sv_health_facts *facts, const struct sv_cluster *cluster,
			     struct sv_health *health)
{
	const struct sv_controller *controller =
		sv_install_controller_peek(&facts->fleet->install, SV_ROLE_ADDONS, cluster->shard);
	unsigned holds = sv_cluster_holds(facts->fleet, cluster);
	if (holds & SV_HOLD_STOPPED) {
		json_t *cause = sv_health_cause_peek(
			health, SV_BLOCKED, "NoController",
			"the add-on controller %s/%s has no available pod: nothing is deployed or "
			"repaired",
			controller->namespace, controller->name);
		sv_cause_advise(cause,
				"scale its Deployment up, or find out why its pod is not ready");
	} else if (holds & SV_HOLD_CAPI_VERSION) {
		json_t *cause = sv_health_cause_peek(health, SV_BLOCKED, "NoController", "%s",
						     sv_holds_clause_peek(SV_HOLD_CAPI_VERSION));
		sv_cause_advise(cause, "Sveltos needs v1beta1 up to v1.2, and v1beta2 from v1.3; "
				       "upgrade whichever of the two is behind");
	} else if (!controller && !(holds & SV_HOLD_UNSERVED)) {
		sv_health_unchecked(health, "whether the add-on controller runs: its Deployment "
					    "could not be seen");
	}
}

void sv_summary_judge(const struct sv_health_facts *facts, const struct sv_summary *summary,
		      const json_t *object, struct sv_health *health)
{
	if (!sv_summary_judge_hold(facts, summary, object, health)) {
		sv_cluster_judge(facts, summary->cluster, health);
		sv_summary_judge_deploys(facts, summary, object, health);
		check_spec(facts, summary, health);
	}
	check_controller(facts, summary->cluster, health);
	health->unapplied = health->root != NULL;
}

void sv_summary_judge_absent(const struct sv_health_facts *facts, const struct sv_summary *proposed,
			     struct sv_health *health)
{
	unsigned holds = sv_summary_holds(facts->fleet, proposed, NULL, SV_FEATURE_COUNT);
	health->stands = check_pause(proposed, holds, health) ||
			 check_profile_pause(proposed, health) ||
			 check_shard(proposed->cluster, holds, health);
	if (!health->stands && !check_unwritten(facts, proposed, health))
		sv_cluster_judge(facts, proposed->cluster, health);
	sv_health_cause_peek(health, SV_PROGRESSING, "NoSummary",
			     "the cluster matches the profile, but has no ClusterSummary yet");
	check_controller(facts, proposed->cluster, health);
	health->unapplied = true;
}
