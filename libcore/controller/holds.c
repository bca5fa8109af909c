#include "controller/holds.h"

#include "base/text.h"
#include "controller/compat/deploys.h"
#include "controller/status.h"

static unsigned hold_if(bool applies, enum sv_hold hold)
{
	return applies ? hold : 0;
}

bool sv_profile_is_paused(const struct sv_profile *profile, const struct sv_cluster *cluster)
{
	return profile->paused && sv_compat_pauses_profiles(cluster);
}

unsigned sv_cluster_holds(const struct sv_fleet *fleet, const struct sv_cluster *cluster)
{
	const struct sv_controller *controller =
		sv_install_controller_peek(&fleet->install, SV_ROLE_ADDONS, cluster->shard);
	bool deregistered = !cluster->object && !fleet->clusters_unread.code;
	return hold_if(deregistered || cluster->deleting, SV_HOLD_CLUSTER_GONE) |
	       hold_if(cluster->paused, SV_HOLD_CLUSTER_PAUSED) |
	       hold_if(cluster->object && !cluster->ready, SV_HOLD_NOT_READY) |
	       hold_if(sv_install_lacks_shard(&fleet->install, cluster->shard), SV_HOLD_UNSERVED) |
	       hold_if(controller && controller->stopped, SV_HOLD_STOPPED) |
	       hold_if(fleet->install.capi_is_foreign && sv_equal(cluster->type, "Capi"),
		       SV_HOLD_CAPI_VERSION);
}

struct sv_dependency sv_summary_unmet_dependency(const struct sv_fleet *fleet,
						 const struct sv_summary *summary)
{
	const struct sv_profile *own = summary->profile;
	sv_json_each(name, sv_at(summary->spec, "dependsOn")) {
		struct sv_dependency needed = {.name = sv_json_text_peek(name)};
		needed.profile =
			sv_fleet_profile_peek(fleet, own->kind, own->namespace, needed.name);
		if (needed.profile)
			needed.summary = sv_cluster_summary_peek(summary->cluster, needed.profile);
		needed.absent = !needed.summary && (!needed.profile || !needed.profile->object) &&
				!fleet->profiles_unread.code;
		json_auto_t *object = needed.summary ? sv_summary_object(needed.summary) : NULL;
		if (!object || !sv_summary_is_provisioned(needed.summary, object))
			return needed;
	}
	return (struct sv_dependency){0};
}

static bool waits_for_dependency(const struct sv_fleet *fleet, const struct sv_summary *summary,
				 const json_t *object)
{
	const char *recorded = sv_text_at(object, "status", "dependencies");
	if (sv_contains(recorded, "is a dependency"))
		return true;
	if (sv_summary_is_provisioned(summary, object))
		return false;
	/* It may wait without saying so, but not once the status says its dependencies are met. */
	struct sv_dependency unmet = sv_summary_unmet_dependency(fleet, summary);
	return unmet.absent || (unmet.name && (unmet.summary || !fleet->lacks_neighbours) &&
				!sv_equal(recorded, "All dependencies deployed"));
}

static bool is_failing(const struct sv_summary *summary, const json_t *object,
		       enum sv_feature asked)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (asked != feature && asked != SV_FEATURE_COUNT)
			continue;
		enum sv_feature_state state = sv_feature_state(summary, object, feature);
		if (state == SV_FEATURE_RETRYING || state == SV_FEATURE_GAVE_UP)
			return true;
	}
	return false;
}

unsigned sv_summary_holds(const struct sv_fleet *fleet, const struct sv_summary *summary,
			  const json_t *object, enum sv_feature feature)
{
	enum sv_sync_mode mode = sv_spec_sync_mode(summary->spec);
	return sv_cluster_holds(fleet, summary->cluster) |
	       hold_if(summary->deleting, SV_HOLD_DELETING) |
	       hold_if(summary->paused && !summary->cluster->paused, SV_HOLD_SUMMARY_PAUSED) |
	       hold_if(mode == SV_SYNC_DRY_RUN, SV_HOLD_DRY_RUN) |
	       hold_if(waits_for_dependency(fleet, summary, object), SV_HOLD_DEPENDENCY) |
	       hold_if(is_failing(summary, object, feature), SV_HOLD_FAILING) |
	       hold_if(mode == SV_SYNC_ONE_TIME, SV_HOLD_ONE_TIME) |
	       hold_if(sv_profile_is_paused(summary->profile, summary->cluster),
		       SV_HOLD_PROFILE_PAUSED);
}

const char *sv_holds_clause_peek(unsigned holds)
{
	static const struct {
		enum sv_hold hold;
		const char *clause;
	} clauses[] = {
		{SV_HOLD_CLUSTER_GONE, "the cluster is being deleted, or no longer registered"},
		{SV_HOLD_DELETING, "the profile is being removed from the cluster"},
		{SV_HOLD_CLUSTER_PAUSED, "the cluster is paused"},
		{SV_HOLD_SUMMARY_PAUSED, "the ClusterSummary is paused"},
		{SV_HOLD_DRY_RUN, "the profile is in DryRun, which deploys nothing"},
		{SV_HOLD_NOT_READY, "the cluster is not ready"},
		{SV_HOLD_UNSERVED, "no add-on controller serves the cluster's shard"},
		{SV_HOLD_STOPPED, "the add-on controller is not running"},
		{SV_HOLD_CAPI_VERSION,
		 "this Sveltos does not read the served version of Cluster API"},
		{SV_HOLD_DEPENDENCY, "the profile waits for a dependency"},
		{SV_HOLD_FAILING, "its deploys are failing (see kubectl sveltos health)"},
		{SV_HOLD_ONE_TIME, "the profile is OneTime, so Sveltos will not deploy again"},
		{SV_HOLD_PROFILE_PAUSED, "the profile is paused"},
	};
	for (size_t i = 0; i < SV_COUNT(clauses); i++)
		if (holds & clauses[i].hold)
			return clauses[i].clause;
	return NULL;
}
