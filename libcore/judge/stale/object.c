#include "judge/stale/object.h"

#include "base/text.h"
#include "fleet/identity.h"
#include "fleet/place.h"
#include "inventory/deployed.h"
#include "judge/stale/leftover.h"

static char *former_owner(const struct sv_suspect *suspect)
{
	const struct sv_stamps *stamps = &suspect->stamps;
	if (!*stamps->owner_name)
		return NULL;
	bool qualify = sv_equal(stamps->owner_kind, "Profile") && !strchr(stamps->owner_name, '/');
	if (qualify && suspect->cluster)
		return sv_profile_id("Profile", suspect->cluster->namespace, stamps->owner_name);
	return sv_format("%s/%s", stamps->owner_kind, stamps->owner_name);
}

static json_t *place_of(const struct sv_suspect *suspect, const char *owner)
{
	json_t *place =
		suspect->cluster ? sv_place_cluster(suspect->cluster) : sv_place_management();
	sv_json_set_text(place, "profile", owner);
	sv_json_set_text(place, "feature", sv_feature_name_peek(suspect->stamps.feature));
	if (suspect->local) {
		sv_json_set_text(place, "deploymentType", "Local");
		json_object_set_new(place, "inManagement", json_true());
	}
	return place;
}

static json_t *judge_left_behind(const struct sv_suspect *suspect)
{
	json_t *item = sv_leftover_new(place_of(suspect, NULL), suspect->object, "LeftBehind",
				       "kept on purpose, by LeavePolicies");
	sv_leftover_evidence(item, "it has Sveltos' label and hash, but its owner and source were "
				   "taken off, so they cannot be known");
	sv_leftover_removal(item, false, "Sveltos has let go of it");
	if (!suspect->named)
		sv_leftover_refuse(item,
				   "it was left on purpose; to delete it, name it as KIND/NAME "
				   "and its cluster with -c");
	return item;
}

/* Why Sveltos deploys and removes nothing for this summary, or NULL. */
static const char *hold_on(const struct sv_summary *summary)
{
	const json_t *specs[] = {summary->spec, summary->profile->spec};
	if (summary->paused)
		return "its cluster or ClusterSummary is paused";
	if (summary->profile->paused)
		return "its profile is paused";
	for (size_t i = 0; i < SV_COUNT(specs); i++) {
		if (sv_spec_sync_mode(specs[i]) == SV_SYNC_DRY_RUN)
			return "its profile is in DryRun";
		if (sv_spec_sync_mode(specs[i]) == SV_SYNC_ONE_TIME)
			return "its profile is OneTime";
	}
	return NULL;
}

static void predict_removal(json_t *item, const struct sv_suspect *suspect)
{
	enum sv_feature feature = suspect->stamps.feature;
	json_auto_t *summary = sv_summary_object(suspect->summary);
	const json_t *status = sv_feature_status_peek(summary, feature);
	json_auto_t *kinds = json_object();
	sv_deployed_add_kinds(kinds, summary, feature);
	struct sv_ref ref = sv_ref_of(suspect->object);
	const char *hold = hold_on(suspect->summary);
	if (!sv_stamps_belong_to(&suspect->stamps, suspect->summary, feature, suspect->local))
		sv_leftover_removal(item, false, "Sveltos does not know it by these stamps");
	else if (!sv_kinds_include(kinds, ref.api_version, ref.kind))
		sv_leftover_removal(item, false,
				    "its kind is not in the summary's deployedGVKs, so "
				    "Sveltos does not look for it");
	else if (hold)
		sv_leftover_removal(item, false, "not while %s", hold);
	else if (suspect->summary->deleting && sv_spec_leaves_policies(suspect->summary->spec))
		sv_leftover_removal(item, false, "LeavePolicies will keep it");
	else if (*sv_text_at(status, "failureMessage") ||
		 sv_starts(sv_text_at(status, "status"), "Failed"))
		sv_leftover_removal(item, false,
				    "not until a deploy succeeds, and they are failing");
	else
		sv_leftover_removal(item, true, "at the end of the next deploy");
}

/* What replaced it may be what is missing, and then it is all that still works. */
static void require_complete_deploy(json_t *item, const struct sv_part *part)
{
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		const json_t *live = pair->found.live;
		if (live && !sv_object_is_deleting(live) && sv_pair_is_stamped(pair))
			continue;
		const char *state =
			sv_lookup_is_absent(&pair->found) ? "is not there" : "cannot be read";
		sv_auto_free char *wanted = sv_ref_describe(pair->found.ref);
		sv_leftover_refuse(item, "the present source is not deployed whole: %s %s", wanted,
				   live ? "is not up to date" : state);
		return;
	}
	sv_leftover_evidence(item, "all that it renders is live with the current hash");
}

static json_t *judge_unwanted(const struct sv_suspect *suspect, const char *owner)
{
	size_t rendered = suspect->part ? suspect->part->pair_count : 0;
	json_t *item = sv_leftover_new(place_of(suspect, owner), suspect->object, "Unwanted",
				       "its profile no longer renders it");
	sv_leftover_evidence(item, "%s rendered whole, to %zu object%s, and not to this one",
			     sv_feature_name_peek(suspect->stamps.feature), rendered,
			     rendered == 1 ? "" : "s");
	predict_removal(item, suspect);
	const char *hold = hold_on(suspect->summary);
	if (hold)
		sv_leftover_refuse(item, "%s", hold);
	if (suspect->summary->deleting)
		sv_leftover_refuse(item,
				   "its ClusterSummary is being deleted, which settles its fate");
	if (suspect->stamps.feature == SV_FEATURE_HELM)
		sv_leftover_refuse(item, "it came with a Helm chart, and those are never pruned");
	else if (rendered)
		require_complete_deploy(item, suspect->part);
	if (suspect->rests_on_checkout)
		sv_leftover_refuse(item,
				   "only the --source checkout says that it is dropped; Sveltos "
				   "has not confirmed that");
	if (!rendered && !suspect->allow_empty)
		sv_leftover_refuse(item,
				   "its feature renders nothing at all, which may be a mistake; "
				   "add --allow-empty");
	return item;
}

static const char *how_orphaned(const struct sv_suspect *suspect)
{
	if (suspect->foreign)
		return "it was deployed for a registration that this cluster does not have";
	if (!suspect->cluster)
		return "the cluster that it was deployed for is no longer registered";
	if (!*suspect->stamps.owner_name)
		return "it names no owner, and no profile renders it";
	return suspect->profile ? "its profile has no ClusterSummary for this cluster"
				: "its profile is gone";
}

static void weigh_ownerless_summary(json_t *item, const struct sv_summary *summary)
{
	sv_leftover_removal(item, false, "Sveltos acts on no ClusterSummary whose profile is gone");
	if (!summary->deleting)
		sv_leftover_refuse(item,
				   "ClusterSummary %s could deploy it again; delete that first",
				   summary->name);
	else if (sv_spec_leaves_policies(summary->spec))
		sv_leftover_refuse(item, "its profile asked for LeavePolicies");
	else if (hold_on(summary))
		sv_leftover_refuse(item, "%s", hold_on(summary));
}

static json_t *judge_orphaned(const struct sv_suspect *suspect, const char *owner)
{
	const struct sv_cluster *cluster = suspect->cluster;
	json_t *item = sv_leftover_new(place_of(suspect, owner), suspect->object, "Orphaned", "%s",
				       how_orphaned(suspect));
	if (owner && !suspect->foreign)
		sv_leftover_evidence(item, "%s %s, and %s", owner,
				     suspect->profile ? "exists" : "does not exist",
				     suspect->summary
					     ? "its ClusterSummary is still there"
					     : "no ClusterSummary binds it to the cluster");
	if (suspect->summary)
		weigh_ownerless_summary(item, suspect->summary);
	else
		sv_leftover_removal(item, false, "nothing is left that would look for it");
	if (suspect->profile_matches && !suspect->summary)
		sv_leftover_refuse(item, "its profile matches this cluster and may take it back");
	if (suspect->maybe_pulled && !suspect->named)
		sv_leftover_refuse(item,
				   "its profile is on a pull-mode cluster that may be this "
				   "one; if not, name it as KIND/NAME and its cluster with -c");
	/* This is how a cluster looks while it moves to another management cluster. */
	if (cluster && (cluster->paused || !cluster->ready) && !suspect->local)
		sv_leftover_refuse(item, "its cluster is %s, so its summaries may not be here yet",
				   cluster->paused ? "paused" : "not ready");
	if (suspect->stamps.feature == SV_FEATURE_HELM)
		sv_leftover_refuse(item, "it came with a Helm chart, and those are never pruned");
	bool traced = *suspect->stamps.cluster || suspect->profile || suspect->source_exists ||
		      (cluster && cluster->pull);
	if (!traced && !suspect->named)
		sv_leftover_refuse(item,
				   "nothing shows that this management cluster deployed it; if "
				   "it did, name it as KIND/NAME and its cluster with -c");
	return item;
}

/* These come before the verdict's own reasons, as no flag overcomes them. */
static char *whose_else(const struct sv_suspect *suspect)
{
	const struct sv_stamps *stamps = &suspect->stamps;
	if (suspect->foreign)
		return sv_format(
			"it may belong to another management cluster, which knows this one "
			"as %s",
			stamps->cluster);
	if (suspect->other_master && !*stamps->cluster)
		return sv_format("it may belong to another management cluster: %s",
				 suspect->other_master);
	if (suspect->claimant)
		return sv_format("%s wants it", suspect->claimant);
	if (suspect->sibling_unrendered)
		return sv_copy("its profile may want it for another cluster, whose ClusterSummary "
			       "cannot be rendered; kubectl sveltos render gives the cause");
	if (*stamps->release_name)
		return sv_format("Helm release %s/%s has taken it over", stamps->release_namespace,
				 stamps->release_name);
	if (stamps->mark == SV_MARK_DAMAGED)
		return sv_copy("some of Sveltos' stamps are missing, so its owner is not proved");
	return NULL;
}

static void add_provenance(json_t *item, const struct sv_stamps *stamps, const char *owner)
{
	if (*stamps->reference.name) {
		sv_auto_free char *source = *stamps->reference.kind
						    ? sv_ref_describe(stamps->reference)
						    : sv_copy(stamps->reference.name);
		sv_json_set_text(item, "source", source);
	}
	if (owner)
		json_array_insert_new(sv_at(item, "evidence"), 0,
				      sv_json_format("Sveltos stamped it as owned by %s%s%s", owner,
						     *stamps->cluster ? ", for " : "",
						     stamps->cluster));
}

json_t *sv_judge_suspect(const struct sv_suspect *suspect)
{
	sv_auto_free char *owner = former_owner(suspect);
	json_t *item = NULL;
	if (suspect->stamps.mark == SV_MARK_LEFT_BEHIND)
		item = judge_left_behind(suspect);
	else if (suspect->summary && suspect->profile)
		item = judge_unwanted(suspect, owner);
	else
		item = judge_orphaned(suspect, owner);
	add_provenance(item, &suspect->stamps, owner);
	if (suspect->stamps.by_hand && !suspect->named)
		sv_leftover_refuse(item,
				   "kubectl made it, stamps and all, as a restore or a copy; "
				   "to delete it, name it as KIND/NAME and its cluster with -c");
	sv_auto_free char *stronger = whose_else(suspect);
	if (stronger) {
		json_object_set_new(item, "prunable", json_false());
		sv_json_set_text(item, "refusal", stronger);
	}
	return item;
}
