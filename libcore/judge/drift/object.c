/* Tells drift from what was never deployed, or not yet. */
#include "base/text.h"
#include "controller/stamps.h"
#include "controller/status.h"
#include "desired/applied.h"
#include "doc/managed_fields.h"
#include "fleet/identity.h"
#include "judge/drift/drift.h"
#include "live/claim.h"
#include "live/records.h"

static bool is_provisioned(const struct sv_drift_case *facts)
{
	return sv_feature_is_deployed(facts->part->summary, facts->summary_object,
				      facts->part->feature);
}

static int64_t deployed_at(const struct sv_drift_case *facts)
{
	return sv_feature_applied_at(facts->summary_object, facts->part->feature);
}

/* A rollback by hand brings an old stamp back, which says nothing about the source. */
static const char *live_hash_peek(const struct sv_pair *pair)
{
	sv_json_each(entry, sv_at(pair->found.live, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		if (!writer.applies && sv_manager_is_hand(writer.manager, false) &&
		    sv_at(writer.fields, "f:metadata", "f:annotations", "f:" SV_KEY("hash")))
			return "";
	}
	return sv_object_annotation(pair->found.live, SV_KEY("hash"));
}

bool sv_drift_needs_record(const struct sv_part *part)
{
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		if (pair->found.live ? !pair->wanted->release && !*live_hash_peek(pair)
				     : sv_error_is_absence(&pair->found.error))
			return true;
	}
	for (size_t i = 0; part->desired && i < part->desired->release_count; i++)
		if (part->desired->releases[i]->action == SV_RELEASE_INSTALL ||
		    sv_drift_is_dry_run(part->summary))
			return true;
	return false;
}

/* The stored manifest of a failed or unfinished revision was applied in part, if at all. */
static bool is_unsettled(const struct sv_wanted_release *release)
{
	return release && release->stored && release->stored->state != SV_RELEASE_DEPLOYED;
}

/* Our render may differ from Sveltos' if the chart has new values. */
static bool is_inexact(const struct sv_wanted_release *release)
{
	return release && !release->has_stored_objects && release->action != SV_RELEASE_NOTHING;
}

/*
 * A pull-mode applier may keep no list. Then Provisioned is the record: all of a source was
 * deployed, if that has not changed since.
 */
static bool is_vouched_for(const struct sv_drift_case *facts, const struct sv_wanted *wanted)
{
	const struct sv_summary *summary = facts->part->summary;
	if (!summary->cluster->pull || !is_provisioned(facts) || summary->paused)
		return false;
	if (wanted->release)
		return !is_inexact(wanted->release);
	return !sv_at(facts->record, "objects") && wanted->origin->written_at &&
	       wanted->origin->written_at <= deployed_at(facts);
}

static bool is_recorded(const struct sv_drift_case *facts, const struct sv_pair *pair)
{
	const struct sv_wanted_release *release = pair->wanted->release;
	if (release && (release->has_stored_objects ||
			(!is_inexact(release) && sv_drift_records_release(facts, release))))
		return true;
	return is_vouched_for(facts, pair->wanted) ||
	       sv_record_lists(facts->record, pair->found.ref, pair->wanted->local) ||
	       (!pair->wanted->local &&
		sv_resource_summary_lists(facts->agent_details, facts->part->feature,
					  pair->found.ref));
}

static bool is_being_withdrawn(const struct sv_drift_case *facts)
{
	return facts->part->summary->deleting && !is_provisioned(facts);
}

/* The Job took its hash stamp along, so only the times can tell whether it was this render's. */
static void judge_expired(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			  const struct sv_pair *pair)
{
	if (pair->wanted->origin->written_at > deployed_at(facts) && sv_drift_hold_peek(facts)) {
		sv_drift_decide_pending(
			verdict, facts,
			"it is gone, as its ttlSecondsAfterFinished asks, and its source was "
			"edited after the last deploy");
		return;
	}
	verdict->verdict = SV_IN_SYNC;
	verdict->notes = json_pack("[s]", "it is gone, as its ttlSecondsAfterFinished asks; the "
					  "next deploy runs it again");
}

/* Whether a deploy has worked, though no record says what it held. */
static bool is_deployed_unlisted(const struct sv_drift_case *facts, const struct sv_pair *pair)
{
	const struct sv_part *part = facts->part;
	return is_provisioned(facts) &&
	       (pair->wanted->release || !sv_record_is_whole(facts->record, part->summary,
							     facts->summary_object, part->feature));
}

static void judge_unrecorded(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			     const struct sv_pair *pair)
{
	if (facts->record_error) {
		sv_auto_free char *name = sv_ref_describe(pair->found.ref);
		sv_error_copy(&verdict->gap, facts->record_error);
		sv_error_wrap(&verdict->gap, "%s is absent, and whether it was deployed is unknown",
			      name);
	} else if (!is_deployed_unlisted(facts, pair)) {
		sv_drift_decide_pending(verdict, facts, "not deployed yet");
	} else if (sv_pair_may_have_expired(pair) && !sv_drift_hold_peek(facts)) {
		judge_expired(verdict, facts, pair);
	} else {
		sv_drift_decide_pending(
			verdict, facts,
			"absent, with no record that it was deployed: it is new in its "
			"source, or was deleted");
	}
}

static void judge_absent(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			 const struct sv_pair *pair)
{
	const struct sv_wanted_release *release = pair->wanted->release;
	const struct sv_summary *summary = facts->part->summary;
	/* The release's own verdict covers these. */
	if (is_unsettled(release) || (release && release->action == SV_RELEASE_INSTALL) ||
	    is_being_withdrawn(facts))
		return;
	if (!is_recorded(facts, pair)) {
		if (!sv_drift_is_dry_run(summary) && !summary->deleting)
			judge_unrecorded(verdict, facts, pair);
	} else if (sv_pair_may_have_expired(pair)) {
		judge_expired(verdict, facts, pair);
	} else if (pair->wanted->ignores_drift) {
		sv_drift_decide(verdict, SV_EXCLUDED,
				"deleted, but it is marked driftDetectionIgnore");
	} else if (pair->wanted->crd_rule == SV_CRD_CREATED) {
		sv_drift_decide(verdict, SV_MISSING,
				"the chart's crds/ has it, and it is gone; only upgradeCRDs brings "
				"it back");
	} else {
		sv_drift_decide(verdict, SV_MISSING,
				pair->found.error.code == SV_NOT_SERVED
					? "deployed earlier, and the cluster no longer has its kind"
					: "deployed earlier, and now gone");
	}
}

static void compare(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
		    const struct sv_pair *pair)
{
	struct sv_compare_rules rules = {
		.helm = pair->wanted->release != NULL,
		.excluded = pair->wanted->excluded,
		.ignored_managers = facts->options->ignore_manager,
		.strict = facts->options->strict,
		.deployed_at = deployed_at(facts),
	};
	verdict->wanted = sv_wanted_as_applied(facts->part->desired, pair->wanted, false);
	verdict->comparison = sv_compare(verdict->wanted, pair->found.live, &rules);
}

static bool is_undeployed_extra(const void *extras, const struct sv_difference *difference)
{
	return json_object_get(extras, difference->path) != NULL;
}

static bool has_no_writer(const void *context __attribute__((unused)),
			  const struct sv_difference *difference)
{
	return !*difference->manager;
}

static void judge_fields(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			 const struct sv_pair *pair)
{
	struct sv_comparison *comparison = &verdict->comparison;
	compare(verdict, facts, pair);
	if (is_unsettled(pair->wanted->release) || is_inexact(pair->wanted->release) ||
	    pair->wanted->regenerated)
		sv_comparison_set_aside(comparison, has_no_writer, NULL);
	json_auto_t *unapplied = sv_drift_unapplied_extras(facts->part, pair);
	bool extras_wait = sv_comparison_set_aside(
		comparison, is_undeployed_extra, unapplied ? unapplied : facts->undeployed_extras);
	bool drifted = sv_comparison_count(comparison, SV_STANDING_DRIFT);
	if (!pair->wanted->ignores_drift)
		sv_drift_check_evidence(verdict, pair->found.live);

	if (drifted && pair->wanted->ignores_drift)
		sv_drift_decide(verdict, SV_EXCLUDED,
				"it differs, but is marked driftDetectionIgnore");
	else if (drifted)
		verdict->verdict = SV_MODIFIED;
	else if (extras_wait)
		sv_drift_decide(
			verdict, SV_PENDING,
			"the profile's extraLabels or extraAnnotations are not deployed; changing "
			"them alone does not make Sveltos deploy");
	else if (sv_comparison_count(comparison, SV_STANDING_EXCLUDED))
		sv_drift_decide(verdict, SV_EXCLUDED, "it differs only in driftExclusions' paths");
	else if (sv_comparison_count(comparison, SV_STANDING_IGNORED))
		sv_drift_decide(verdict, SV_EXCLUDED,
				"it differs only in what ignored managers wrote");
	else if (!verdict->gap.code && !is_unsettled(pair->wanted->release))
		verdict->verdict = SV_IN_SYNC;
}

/* Gives what has yet to happen to a live object that is not this render's, or NULL. */
static char *describe_awaited(const struct sv_drift_case *facts, const struct sv_pair *pair,
			      bool *own)
{
	const struct sv_summary *summary = facts->part->summary;
	sv_auto_free char *holder = NULL;
	enum sv_claim claim = sv_claim_object(summary, pair->wanted, pair->found.live, &holder);
	struct sv_stamps stamps = sv_stamps_read(pair->found.live);
	bool current = sv_wanted_has_hash(pair->wanted, stamps.hash);
	stamps.hash = live_hash_peek(pair);
	*own = sv_stamps_name_profile(&stamps, summary->profile);
	/* A source that was only renamed leaves the object as it is wanted. */
	if (claim != SV_CLAIM_FREE && !(*own && current))
		return sv_format(claim == SV_CLAIM_CONFLICT
					 ? "not deployed: it conflicts with %s, which holds it"
					 : "not yet taken over from %s",
				 holder);
	if (current)
		return NULL;
	if (*stamps.hash &&
	    !sv_stamps_fit_cluster(&stamps, summary->cluster, pair->wanted->local)) {
		*own = false;
		return sv_copy("last deployed with other content, for another registered cluster");
	}
	if (*stamps.hash)
		return sv_copy(*own ? "its source has changed since it was deployed"
				    : "left by an earlier owner, and not adopted yet");
	/* No hash: it was stripped, the object was made again by hand, or it was here first. */
	if (*own || is_recorded(facts, pair) ||
	    (is_provisioned(facts) &&
	     !sv_record_is_whole(facts->record, summary, facts->summary_object,
				 facts->part->feature)))
		return NULL;
	return sv_copy("it exists, but Sveltos has not adopted it yet");
}

static void judge_outdated(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			   const struct sv_pair *pair, const char *awaited)
{
	compare(verdict, facts, pair);
	sv_drift_keep_edits(verdict, pair, deployed_at(facts));
	if (!pair->wanted->ignores_drift)
		sv_drift_check_evidence(verdict, pair->found.live);
	if (!pair->wanted->ignores_drift &&
	    sv_comparison_count(&verdict->comparison, SV_STANDING_DRIFT))
		sv_drift_decide_both(verdict, facts, awaited);
	else
		sv_drift_decide_pending(verdict, facts, awaited);
}

/* With nothing written since the deploy, only an order of keys that we did not try explains it. */
static bool is_left_to_chance(const struct sv_drift_case *facts, const struct sv_pair *pair)
{
	const struct sv_origin *origin = pair->wanted->origin;
	return origin->sampled && *live_hash_peek(pair) && is_provisioned(facts) &&
	       !sv_drift_hold_peek(facts) && origin->written_at <= deployed_at(facts) &&
	       origin->inputs_written_at <= deployed_at(facts);
}

static void fail_as_left_to_chance(struct sv_error *err, const struct sv_pair *pair)
{
	sv_auto_free char *name = sv_ref_describe(pair->found.ref);
	sv_error_set(err, SV_UNSUPPORTED,
		     "%s was deployed with other content than its script gives here, and no later "
		     "edit explains that; the script goes through an object's keys, which come in "
		     "another order on every run, so sort them first",
		     name);
}

static void judge_present(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			  const struct sv_pair *pair)
{
	const struct sv_summary *summary = facts->part->summary;
	const char *version = sv_text_at(pair->found.live, "apiVersion");
	if (!sv_equal(version, pair->found.ref.api_version)) {
		sv_auto_free char *name = sv_ref_describe(pair->found.ref);
		sv_error_set(&verdict->gap, SV_UNSUPPORTED,
			     "%s is wanted as %s, which the cluster does not serve; move it to %s",
			     name, pair->found.ref.api_version, version);
		return;
	}
	bool own = true;
	sv_auto_free char *awaited =
		pair->wanted->release ? NULL : describe_awaited(facts, pair, &own);
	if (!awaited)
		judge_fields(verdict, facts, pair);
	else if (own && is_left_to_chance(facts, pair))
		fail_as_left_to_chance(&verdict->gap, pair);
	else if (own)
		judge_outdated(verdict, facts, pair, awaited);
	else if (!sv_drift_is_dry_run(summary) && !summary->deleting)
		sv_drift_decide_pending(verdict, facts, awaited);
}

struct sv_drift_verdict sv_drift_judge_object(const struct sv_drift_case *facts,
					      const struct sv_pair *pair)
{
	struct sv_drift_verdict verdict = {0};
	if (sv_drift_is_only_previewed(facts, pair->wanted->release))
		return verdict;
	if (pair->found.live)
		judge_present(&verdict, facts, pair);
	else if (sv_error_is_absence(&pair->found.error))
		judge_absent(&verdict, facts, pair);
	else
		sv_error_copy(&verdict.gap, &pair->found.error);
	return verdict;
}

bool sv_drift_can_tell_deploy(const struct sv_drift_case *facts, const struct sv_pair *pair,
			      struct sv_error *err)
{
	const char *hash = sv_object_annotation(pair->found.live, SV_KEY("hash"));
	if (!pair->found.live && !sv_error_is_absence(&pair->found.error))
		return sv_fail_from(err, &pair->found.error);
	if (sv_equal(hash, SV_MASK))
		return sv_fail(err, SV_NOT_IN_SNAPSHOT, "the snapshot withheld a hash stamp");
	if (!pair->found.live || sv_wanted_has_hash(pair->wanted, hash) ||
	    !is_left_to_chance(facts, pair))
		return true;
	fail_as_left_to_chance(err, pair);
	return false;
}

bool sv_drift_awaits_deploy(const struct sv_drift_case *facts, const struct sv_pair *pair)
{
	sv_auto_error unknown = {0};
	if (!sv_drift_can_tell_deploy(facts, pair, &unknown))
		return false;
	if (!pair->found.live)
		return !is_recorded(facts, pair) &&
		       !(sv_pair_may_have_expired(pair) && is_deployed_unlisted(facts, pair));
	bool own = true;
	sv_auto_free char *awaited = describe_awaited(facts, pair, &own);
	/* What it deployed and another has written since, no deploy of its own is due to mend. */
	return awaited && (own || !is_recorded(facts, pair));
}
