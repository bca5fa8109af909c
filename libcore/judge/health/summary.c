#include "judge/health/summary.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/holds.h"
#include "controller/spec_copy.h"
#include "judge/health/progress.h"
#include "judge/health/suggest.h"

static bool check_pause(const struct sv_summary *summary, unsigned holds, struct sv_health *health)
{
	const struct sv_cluster *cluster = summary->cluster;
	if (!(holds & SV_HOLD_PAUSED))
		return false;
	json_t *cause = sv_health_cause_peek(
		health, SV_SUSPENDED, "Paused", "%s is paused: nothing is deployed or repaired",
		cluster->paused ? "the cluster" : "the ClusterSummary");
	sv_cause_since(cause, cluster->paused
				      ? sv_time_or(cluster->writes.spec, cluster->writes.edit)
				      : summary->writes.edit);
	sv_suggest_own(cause, "diff", summary);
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
	sv_cause_since(cause, sv_time_or(summary->writes.spec, summary->writes.edit));
	sv_suggest_own(cause, "diff", summary);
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
	sv_cause_since(cause, cluster->writes.edit);
	sv_cause_suggest(cause, "kubectl get deployments -A -l control-plane=addon-controller -o "
				"'custom-columns=NAME:.metadata.name,ARGS:.spec.template.spec."
				"containers[*].args'");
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
	sv_cause_since(cause, summary->profile->writes.edit);
	sv_suggest_own(cause, "diff", summary);
	return true;
}

static bool check_unwritten(const struct sv_health_facts *facts, const struct sv_summary *summary,
			    struct sv_health *health)
{
	sv_json_each(entry, sv_at(summary->profile->object, "status", "failedClusters")) {
		if (sv_fleet_cluster_by_ref_peek(facts->fleet, sv_at(entry, "clusterRef")) !=
		    summary->cluster)
			continue;
		json_t *cause = sv_health_cause_peek(health, SV_FAILED, "SummaryNotWritten",
						     "Sveltos cannot write the ClusterSummary: %s",
						     sv_text_at(entry, "failureMessage"));
		const struct sv_writes *writes = &summary->profile->writes;
		sv_cause_since(cause, sv_time_or(writes->status, writes->edit));
		sv_suggest_controller_log(cause, facts->fleet, summary);
		return true;
	}
	return false;
}

/* What holds a rollout back is on the clusters whose turn it is. */
static void point_to_rollout(json_t *cause, const struct sv_profile *profile)
{
	if (!sv_at(profile->spec, "maxUpdate"))
		return;
	sv_auto_free char *word = sv_shell_word(profile->id);
	sv_cause_advise(cause, "maxUpdate holds it back until earlier clusters are provisioned");
	sv_cause_suggest(cause, "kubectl sveltos health -p %s", word);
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
	/* Not the time of the spec alone: taking the pause off a profile is an edit too. */
	int64_t asked_at = profile->writes.spec
				   ? sv_later(profile->writes.edit, sv_rollout_advanced_at(profile))
				   : 0;
	point_to_rollout(
		sv_summary_await_peek(facts, summary, asked_at, health, "Outdated",
				      "the profile's latest spec has not reached this cluster"),
		profile);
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
		sv_cause_since(cause, controller->changed_at);
		sv_suggest_kubectl(cause, "describe",
				   (struct sv_ref){"apps/v1", "Deployment", controller->namespace,
						   controller->name});
	} else if (holds & SV_HOLD_CAPI_VERSION) {
		json_t *cause = sv_health_cause_peek(health, SV_BLOCKED, "NoController", "%s",
						     sv_holds_clause_peek(SV_HOLD_CAPI_VERSION));
		sv_cause_advise(cause, "Sveltos needs v1beta1 up to v1.2, and v1beta2 from v1.3; "
				       "upgrade whichever of the two is behind");
		sv_cause_since(cause, sv_later(controller ? controller->changed_at : 0,
					       cluster->writes.edit));
		sv_cause_suggest(cause, "kubectl api-resources --api-group=cluster.x-k8s.io");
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
	/* The profile's status is written when a cluster comes to match, as through a set. */
	const struct sv_profile *profile = proposed->profile;
	int64_t asked_at = sv_later(sv_later(profile->writes.edit, profile->writes.status),
				    sv_rollout_advanced_at(profile));
	point_to_rollout(sv_summary_await_peek(
				 facts, proposed, asked_at, health, "NoSummary",
				 "the cluster matches the profile, but has no ClusterSummary yet"),
			 profile);
	check_controller(facts, proposed->cluster, health);
	health->unapplied = true;
}
