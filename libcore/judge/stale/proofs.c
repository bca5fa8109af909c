/* Each doubt_*() says why its proof fails, or gives NULL. */
#include "judge/stale/proofs.h"

#include "base/text.h"
#include "controller/holds.h"
#include "judge/stale/contents.h"
#include "judge/stale/removal.h"

#define WAITS_FOR_USER                                                                             \
	(SV_HOLD_PAUSED | SV_HOLD_PROFILE_PAUSED | SV_HOLD_DRY_RUN | SV_HOLD_ONE_TIME)

static char *doubt_master(const char *sign)
{
	return sign ? sv_format("it may belong to another management cluster: %s", sign) : NULL;
}

static char *doubt_claimant(const char *claimant)
{
	return claimant ? sv_format("%s wants it", claimant) : NULL;
}

static char *doubt_ours(const struct sv_suspect *suspect)
{
	const struct sv_stamps *stamps = &suspect->stamps;
	if (suspect->foreign)
		return sv_format(
			"it may belong to another management cluster, which knows this one as %s",
			stamps->cluster);
	if (suspect->other_master && !*stamps->cluster)
		return doubt_master(suspect->other_master);
	if (*stamps->release_name)
		return sv_format("Helm release %s/%s has taken it over", stamps->release_namespace,
				 stamps->release_name);
	if (stamps->mark != SV_MARK_OWNED && stamps->mark != SV_MARK_LEFT_BEHIND)
		return sv_copy("some of Sveltos' stamps are missing, so its owner is not proved");
	return NULL;
}

static char *doubt_unclaimed(const struct sv_suspect *suspect)
{
	if (!suspect->claimant && suspect->sibling_unrendered)
		return sv_copy("its profile may want it for another cluster, whose ClusterSummary "
			       "cannot be rendered; kubectl sveltos render gives the cause");
	return doubt_claimant(suspect->claimant);
}

/* What replaced the object may be what is missing, and then it is all that still works. */
static char *doubt_deployed_whole(const struct sv_suspect *suspect)
{
	const struct sv_part *part = suspect->part;
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		const json_t *live = pair->found.live;
		if ((live && !sv_object_is_deleting(live) && sv_pair_is_stamped(pair)) ||
		    (suspect->outlived_jobs && sv_pair_may_have_expired(pair)))
			continue;
		const char *state =
			sv_error_is_absence(&pair->found.error) ? "is not there" : "cannot be read";
		sv_auto_free char *wanted = sv_ref_describe(pair->found.ref);
		return sv_format("the present source is not deployed whole: %s %s", wanted,
				 live ? "is not up to date" : state);
	}
	return NULL;
}

static char *doubt_dropped(json_t *item, const struct sv_suspect *suspect)
{
	if (suspect->holds & WAITS_FOR_USER)
		return sv_copy(sv_holds_clause_peek(suspect->holds & WAITS_FOR_USER));
	if (suspect->summary->deleting)
		return sv_copy("its ClusterSummary is being deleted, which settles its fate");
	bool renders = suspect->part && suspect->part->pair_count;
	char *doubt = renders ? doubt_deployed_whole(suspect) : NULL;
	if (doubt)
		return doubt;
	if (renders)
		sv_leftover_evidence(item,
				     suspect->outlived_jobs
					     ? "all that it renders is live with the current hash, "
					       "but for finished Jobs"
					     : "all that it renders is live with the current hash");
	if (suspect->rests_on_checkout)
		return sv_copy(
			"only the --source checkout says that it is dropped; Sveltos has not "
			"confirmed that");
	if (!renders && !suspect->allow_empty)
		return sv_copy("its feature renders nothing at all, which may be a mistake; add "
			       "--allow-empty");
	return NULL;
}

static char *doubt_orphaned(const struct sv_suspect *suspect)
{
	const struct sv_summary *summary = suspect->summary;
	const struct sv_cluster *cluster = suspect->cluster;
	if (summary && !summary->deleting)
		return sv_format("ClusterSummary %s could deploy it again; delete that first",
				 summary->name);
	if (summary && sv_spec_leaves_policies(summary->spec))
		return sv_copy("its profile asked for LeavePolicies");
	if (suspect->holds & WAITS_FOR_USER)
		return sv_copy(sv_holds_clause_peek(suspect->holds & WAITS_FOR_USER));
	if (suspect->profile_matches)
		return sv_copy("its profile matches this cluster and may take it back");
	/* This is how a cluster looks while it moves to another management cluster. */
	if (cluster && (cluster->paused || !cluster->ready) && !suspect->local)
		return sv_format("its cluster is %s, so its summaries may not be here yet",
				 cluster->paused ? "paused" : "not ready");
	return NULL;
}

static char *doubt_abandoned(json_t *item, const struct sv_suspect *suspect)
{
	if (suspect->stamps.mark == SV_MARK_LEFT_BEHIND)
		return NULL;
	return sv_suspect_has_owner(suspect) ? doubt_dropped(item, suspect)
					     : doubt_orphaned(suspect);
}

/* Where Sveltos' record and our render disagree, the render may be the one that is wrong. */
static char *doubt_unrecorded(const struct sv_suspect *suspect)
{
	if (suspect->recorder)
		return sv_format("Sveltos still records it as deployed by %s; run this again after "
				 "its next deploy",
				 suspect->recorder);
	if (suspect->record_unread)
		return sv_copy("Sveltos' record of what it deployed could not be read");
	return NULL;
}

/*
 * An orphan without a cluster stamp is ours only by a trace: its profile or source. That is no
 * proof in the management cluster, where a parent deploys profiles and sources of the same names.
 */
static bool is_traced(const struct sv_suspect *suspect)
{
	if (*suspect->stamps.cluster || sv_suspect_has_owner(suspect))
		return true;
	return !suspect->in_management && (suspect->profile || suspect->source_exists ||
					   (suspect->cluster && suspect->cluster->pull));
}

/* An orphan's summary may still be on its way out, and Sveltos would not hurry that. */
static char *doubt_withdrawal(const struct sv_suspect *suspect)
{
	if (!suspect->summary || !suspect->summary->deleting)
		return NULL;
	sv_auto_free char *dependents = sv_removal_awaited_dependents(suspect->summary);
	if (dependents)
		return sv_format(
			"its profile is still needed by %s; to delete it anyway, " SV_NAME_IT,
			dependents);
	if (suspect->gate && suspect->gate->clause)
		return sv_format("%s; to delete it anyway, " SV_NAME_IT, suspect->gate->clause);
	return NULL;
}

static char *doubt_unless_named(const struct sv_suspect *suspect)
{
	if (suspect->named)
		return NULL;
	if (suspect->stamps.mark == SV_MARK_LEFT_BEHIND)
		return sv_copy("it was left on purpose; to delete it, " SV_NAME_IT);
	if (suspect->maybe_pulled)
		return sv_copy("its profile is on a pull-mode cluster that may be this one; if "
			       "not, " SV_NAME_IT);
	if (suspect->maybe_twin)
		return sv_format(
			"cluster %s may want it, and could not be told from this one; if it "
			"is another cluster, " SV_NAME_IT,
			suspect->maybe_twin->id);
	if (!is_traced(suspect))
		return sv_copy("nothing shows that this management cluster deployed it; if it "
			       "did, " SV_NAME_IT);
	if (suspect->stamps.by_hand)
		return sv_copy("kubectl made it, stamps and all, as a restore or a copy; to delete "
			       "it, " SV_NAME_IT);
	return doubt_withdrawal(suspect);
}

void sv_prove_object(struct sv_leftover *leftover, const struct sv_suspect *suspect)
{
	struct sv_proofs *proofs = &leftover->proofs;
	bool charted = suspect->stamps.feature == SV_FEATURE_HELM &&
		       suspect->stamps.mark != SV_MARK_LEFT_BEHIND;
	sv_proofs_settle(proofs, SV_PROOF_OURS, doubt_ours(suspect));
	sv_proofs_settle(proofs, SV_PROOF_UNCLAIMED, doubt_unclaimed(suspect));
	sv_proofs_settle(proofs, SV_PROOF_PLAIN,
			 charted ? sv_copy("it came with a Helm chart, and those are never pruned")
				 : NULL);
	sv_proofs_settle(proofs, SV_PROOF_ABANDONED,
			 doubt_abandoned(leftover->finding.details, suspect));
	sv_proofs_settle(proofs, SV_PROOF_UNRECORDED, doubt_unrecorded(suspect));
	sv_proofs_settle(proofs, SV_PROOF_BEYOND_DOUBT, doubt_unless_named(suspect));
}

void sv_prove_record(struct sv_leftover *leftover, const char *other_master, const char *claimant)
{
	static const enum sv_proof by_gone_owner[] = {SV_PROOF_PLAIN, SV_PROOF_ABANDONED,
						      SV_PROOF_UNRECORDED, SV_PROOF_BEYOND_DOUBT};
	sv_proofs_settle(&leftover->proofs, SV_PROOF_OURS, doubt_master(other_master));
	sv_proofs_settle(&leftover->proofs, SV_PROOF_UNCLAIMED, doubt_claimant(claimant));
	for (size_t i = 0; i < SV_COUNT(by_gone_owner); i++)
		sv_proofs_settle(&leftover->proofs, by_gone_owner[i], NULL);
}

void sv_prove_unprunable(struct sv_leftover *leftover, const char *reason)
{
	/* Whose it is plays no part, and must not be what the refusal speaks of. */
	sv_proofs_settle(&leftover->proofs, SV_PROOF_OURS, NULL);
	sv_proofs_settle(&leftover->proofs, SV_PROOF_UNCLAIMED, NULL);
	sv_proofs_settle(&leftover->proofs, SV_PROOF_PLAIN, sv_copy(reason));
}

static bool is_volume(struct sv_ref ref)
{
	return (sv_equal(ref.api_version, "v1") &&
		sv_one_of(ref.kind, "PersistentVolume", "PersistentVolumeClaim")) ||
	       (sv_starts(ref.api_version, "snapshot.storage.k8s.io/") &&
		sv_one_of(ref.kind, "VolumeSnapshot", "VolumeSnapshotContent"));
}

/* A profile, or what makes profiles and takes them along. */
static bool withdraws_deployments(struct sv_ref ref)
{
	return (sv_starts(ref.api_version, SV_CONFIG_GROUP "/") &&
		sv_one_of(ref.kind, "ClusterProfile", "Profile", "ClusterPromotion")) ||
	       (sv_starts(ref.api_version, SV_LIB_GROUP "/") &&
		sv_one_of(ref.kind, "EventTrigger", "SveltosCluster", "ClusterSet", "Set")) ||
	       (sv_starts(ref.api_version, SV_CAPI_GROUP "/") && sv_equal(ref.kind, "Cluster"));
}

static const char *missing_opt_in_peek(struct sv_ref ref, const struct sv_options *options)
{
	if (sv_is_namespace(ref) && (sv_equal(ref.name, "default") || sv_starts(ref.name, "kube-")))
		return "Kubernetes itself needs this namespace";
	if (sv_is_namespace(ref) && !options->include_namespaces)
		return "a Namespace takes all that it holds along; add --include-namespaces";
	if (sv_is_crd(ref) && !options->include_crds)
		return "a CRD takes every object of its kind along; add --include-crds";
	if (is_volume(ref) && !options->include_volumes)
		return "its data cannot be saved first; add --include-volumes";
	if (withdraws_deployments(ref) && !options->include_profiles)
		return "deleting it withdraws all that is deployed through it; add "
		       "--include-profiles";
	return NULL;
}

void sv_prove_allowed(struct sv_leftover *leftover, bool accepted, const struct sv_options *options)
{
	if (withdraws_deployments(leftover->finding.place.object))
		sv_leftover_evidence(leftover->finding.details,
				     "it deploys in its own right, and unless it has LeavePolicies "
				     "all of that goes with it");
	sv_proofs_settle(&leftover->proofs, SV_PROOF_NOT_ACCEPTED,
			 accepted ? sv_copy("an --accept entry keeps it") : NULL);
	sv_proofs_settle(&leftover->proofs, SV_PROOF_OPTED_IN,
			 sv_copy(missing_opt_in_peek(leftover->finding.place.object, options)));
}

void sv_prove_fleet_read(struct sv_leftover *leftover, const struct sv_error *fault)
{
	const char *doubt = "the rest of the fleet, which may want it, could not be read";
	sv_proofs_settle(&leftover->proofs, SV_PROOF_FLEET_READ,
			 fault->code ? sv_copy(doubt) : NULL);
}

static char *doubt_empty(json_t *item, const json_t *contents, const struct sv_error *fault,
			 const json_t *to_delete)
{
	if (!contents)
		return sv_format("what it holds could not be listed: %s", fault->text);
	const json_t *survivor = sv_first_survivor_peek(contents, to_delete);
	sv_auto_free char *name = survivor ? sv_ref_describe(sv_ref_of(survivor)) : NULL;
	if (name)
		return sv_format("it holds %s, which is not being pruned", name);
	sv_leftover_evidence(item, "it holds nothing but what is pruned with it");
	return NULL;
}

void sv_prove_empty(struct sv_leftover *leftover, const json_t *contents,
		    const struct sv_error *fault, const json_t *to_delete)
{
	json_t *item = leftover->finding.details;
	bool container = sv_is_container(leftover->finding.place.object);
	sv_proofs_settle(&leftover->proofs, SV_PROOF_EMPTY,
			 container ? doubt_empty(item, contents, fault, to_delete) : NULL);
}
