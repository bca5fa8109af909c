#include "judge/stale/release.h"

#include "base/text.h"
#include "controller/holds.h"
#include "doc/managed_fields.h"
#include "fleet/identity.h"
#include "judge/stale/proofs.h"
#include "report/place.h"

struct sv_ref sv_revision_release(const json_t *secret)
{
	return sv_release_ref(sv_object_namespace(secret), sv_object_label(secret, "name"));
}

static long revision_of(const json_t *secret)
{
	return strtol(sv_object_label(secret, "version"), NULL, 10);
}

json_t *sv_newest_revisions(const json_t *secrets)
{
	json_auto_t *newest = json_object();
	sv_json_each(secret, secrets) {
		sv_auto_free char *key = sv_ref_key(sv_revision_release(secret));
		if (revision_of(secret) > revision_of(sv_at(newest, key)))
			json_object_set(newest, key, secret);
	}
	json_t *installed = json_object();
	sv_json_each_member(key, secret, newest) {
		if (!sv_equal(sv_object_label(secret, "status"), "uninstalled"))
			json_object_set(installed, key, secret);
	}
	return installed;
}

static bool lists_release(const json_t *entries, const char *namespace_key, struct sv_ref release)
{
	sv_json_each(entry, entries) {
		if (sv_equal(sv_text_at(entry, "releaseName"), release.name) &&
		    sv_equal(sv_text_at(entry, namespace_key), release.namespace) &&
		    !sv_equal(sv_text_at(entry, "status"), "Conflict"))
			return true;
	}
	return false;
}

static const struct sv_summary *managing_summary(const struct sv_cluster *cluster,
						 struct sv_ref release)
{
	for (size_t i = 0; i < cluster->summary_count; i++) {
		json_auto_t *summary = sv_summary_object(cluster->summaries[i]);
		if (lists_release(sv_at(summary, "status", "helmReleaseSummaries"),
				  "releaseNamespace", release))
			return cluster->summaries[i];
	}
	return NULL;
}

static const char *recorded_owner(const json_t *record, struct sv_ref release)
{
	sv_json_each_member(profile, features, record) {
		if (lists_release(sv_at(features, "Helm", "charts"), "namespace", release))
			return profile;
	}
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
		    const char *owner)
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
	/* Sveltos uninstalls a release that has left the spec even after another chart failed. */
	unsigned holds = summary ? sv_stale_holds(fleet, summary, SV_FEATURE_HELM) : 0;
	const char *hold = sv_holds_clause_peek(
		holds & ~(SV_HOLD_DELETING | SV_HOLD_FAILING | SV_HOLD_PROFILE_PAUSED));
	if (!summary || summary->profile->gone)
		sv_leftover_removal(item, false, "no ClusterSummary will uninstall it");
	else if (hold)
		sv_leftover_removal(item, false, "not while %s", hold);
	else
		sv_leftover_removal(item, true, "at the next deploy");
}

struct sv_leftover *sv_judge_release(const json_t *secret, const struct sv_fleet *fleet,
				     const struct sv_cluster *cluster, const json_t *record)
{
	struct sv_ref release = sv_revision_release(secret);
	const struct sv_summary *summary = managing_summary(cluster, release);
	const char *owner = summary ? summary->profile->id : recorded_owner(record, release);
	if (!owner && !sv_object_written_by(secret, SV_MANAGER_BINARY, false))
		return NULL;
	json_t *place = sv_place_cluster(cluster);
	sv_json_set_text(place, "profile", owner);
	sv_json_set_text(place, "feature", sv_feature_name_peek(SV_FEATURE_HELM));
	struct sv_leftover *leftover = NULL;
	/* A profile that was forced off keeps its record; one that left in good order does not. */
	if (!owner)
		leftover =
			sv_leftover_new(place, secret, "LeftBehind",
					"no profile manages or records it, as after LeavePolicies");
	else if (has_summary_of(cluster, owner))
		leftover = sv_leftover_new(place, secret, "Unwanted", "it has left its profile");
	else
		leftover = sv_leftover_new(place, secret, "Orphaned", "no profile manages it");
	json_t *item = leftover->item;
	json_object_set_new(item, "object", sv_ref_to_json(release));
	explain(item, fleet, summary, owner);
	sv_prove_unprunable(leftover, "only Helm can uninstall it, hooks and all");
	sv_auto_free char *name = sv_shell_word(release.name);
	sv_auto_free char *namespace = sv_shell_word(release.namespace);
	json_object_set_new(
		item, "command",
		sv_json_format("helm uninstall --kube-context \"${CLUSTER_CONTEXT:?}\" -n %s -- %s",
			       namespace, name));
	return leftover;
}
