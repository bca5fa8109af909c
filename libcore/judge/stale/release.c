#include "judge/stale/release.h"

#include "base/text.h"
#include "controller/holds.h"
#include "controller/status.h"
#include "doc/managed_fields.h"
#include "judge/stale/proofs.h"
#include "judge/stale/removal.h"

json_t *sv_newest_revisions(const json_t *secrets)
{
	json_auto_t *newest = json_object();
	sv_json_each(secret, secrets) {
		sv_auto_free char *key = sv_ref_key(sv_revision_release(secret));
		if (sv_revision_number(secret) > sv_revision_number(sv_at(newest, key)))
			json_object_set(newest, key, secret);
	}
	json_t *installed = json_object();
	sv_json_each_member(key, secret, newest)
		if (sv_release_state(sv_object_label(secret, "status")) != SV_RELEASE_UNINSTALLED)
			json_object_set(installed, key, secret);
	return installed;
}

static const char *recorded_owner(const json_t *record, struct sv_ref release)
{
	sv_json_each_member(profile, features, record)
		if (sv_release_entry_peek(sv_at(features, "Helm", "charts"), release))
			return profile;
	return NULL;
}

static bool has_summary_of(const struct sv_cluster *cluster, const char *profile)
{
	for (size_t i = 0; i < cluster->summary_count; i++) {
		const struct sv_profile *owner = cluster->summaries[i]->profile;
		if (!owner->gone && sv_equal(owner->id, profile))
			return true;
	}
	return false;
}

static void explain(json_t *item, const struct sv_fleet *fleet, const struct sv_summary *summary,
		    const char *owner, const struct sv_gate *gate)
{
	if (summary)
		sv_leftover_evidence(item, "ClusterSummary %s lists it as managed", summary->name);
	else if (owner)
		sv_leftover_evidence(item, "the ClusterConfiguration records it for %s", owner);
	else
		sv_leftover_evidence(item, "its last revision was written by \"" SV_MANAGER_BINARY
					   "\", as Sveltos' are; another operator "
					   "could account for that too");
	sv_leftover_evidence(item, "no profile of this cluster has it among its helmCharts");
	if (!summary || summary->profile->gone) {
		sv_leftover_removal(item, false, "no ClusterSummary will uninstall it");
		return;
	}
	/* Sveltos uninstalls a release that has left the spec even after another chart failed. */
	unsigned holds = sv_stale_holds(fleet, summary, SV_FEATURE_HELM) &
			 ~(SV_HOLD_FAILING | SV_HOLD_PROFILE_PAUSED);
	sv_removal_predict(item, (struct sv_removal){summary, gate, holds}, "at the next deploy");
}

struct sv_leftover *sv_judge_release(const json_t *secret, const struct sv_fleet *fleet,
				     const struct sv_cluster *cluster, const json_t *record,
				     const struct sv_gate *gate)
{
	struct sv_ref release = sv_revision_release(secret);
	const struct sv_summary *summary = sv_release_manager_peek(cluster, release);
	const char *owner = summary ? summary->profile->id : recorded_owner(record, release);
	if (!owner && !sv_object_written_by(secret, SV_MANAGER_BINARY, false))
		return NULL;
	struct sv_place place = {cluster->id, cluster->type, owner,
				 sv_feature_name_peek(SV_FEATURE_HELM), release};
	struct sv_leftover *leftover = NULL;
	/* A profile that was forced off keeps its record; one that left in good order does not. */
	if (!owner)
		leftover =
			sv_leftover_new(place, secret, SV_LEFT_BEHIND,
					"no profile manages or records it, as after LeavePolicies");
	else if (has_summary_of(cluster, owner))
		leftover = sv_leftover_new(place, secret, SV_UNWANTED, "it has left its profile");
	else
		leftover = sv_leftover_new(place, secret, SV_ORPHANED, "no profile manages it");
	json_t *item = leftover->finding.details;
	explain(item, fleet, summary, owner, gate);
	sv_prove_unprunable(leftover, "only Helm can uninstall it, hooks and all");
	sv_auto_free char *name = sv_shell_word(release.name);
	sv_auto_free char *namespace = sv_shell_word(release.namespace);
	json_object_set_new(
		item, "command",
		sv_json_format("helm uninstall --kube-context \"${CLUSTER_CONTEXT:?}\" -n %s -- %s",
			       namespace, name));
	return leftover;
}
