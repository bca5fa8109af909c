#include "judge/stale/object.h"

#include "base/text.h"
#include "controller/compat/deploys.h"
#include "controller/holds.h"
#include "desired/helm/regenerated.h"
#include "fleet/identity.h"
#include "judge/stale/removal.h"
#include "live/deployed.h"

static struct sv_place place_of(const struct sv_suspect *suspect, const char *owner)
{
	struct sv_place place = sv_place_cluster(suspect->cluster);
	place.profile = owner;
	place.feature = sv_feature_name_peek(suspect->stamps.feature);
	place.local = place.in_management = suspect->local;
	return place;
}

bool sv_suspect_has_owner(const struct sv_suspect *suspect)
{
	return suspect->summary && suspect->profile;
}

/* With no owner to go by, any feature that failed to render may be the one that wants it. */
/* Whether a chart gives an object of this kind another name with each render. */
static bool names_anew(const struct sv_part *part, const char *kind)
{
	for (size_t i = 0;
	     part && part->feature == SV_FEATURE_HELM && i < part->desired->objects.count; i++) {
		const struct sv_wanted *wanted = &part->desired->objects.all[i];
		if (sv_wanted_has_regenerated_name(wanted) &&
		    sv_equal(sv_object_kind(wanted->object), kind))
			return true;
	}
	return false;
}

bool sv_suspect_may_be_wanted(const struct sv_suspect *suspect, const struct sv_pairing *pairing)
{
	if (suspect->summary) {
		const struct sv_part *part =
			sv_pairing_part_peek(pairing, suspect->summary, suspect->stamps.feature);
		return !sv_part_is_whole(part) || names_anew(part, sv_object_kind(suspect->object));
	}
	bool ownerless = suspect->stamps.mark == SV_MARK_DAMAGED && !*suspect->stamps.owner_name;
	for (size_t i = 0; ownerless && i < pairing->part_count; i++)
		if (!sv_part_is_whole(&pairing->parts[i]))
			return true;
	return false;
}

unsigned sv_stale_holds(const struct sv_fleet *fleet, const struct sv_summary *summary,
			enum sv_feature feature)
{
	json_auto_t *object = sv_summary_object(summary);
	enum sv_sync_mode coming = sv_spec_sync_mode(summary->profile->spec);
	return sv_summary_holds(fleet, summary, object, feature) |
	       (coming == SV_SYNC_DRY_RUN ? SV_HOLD_DRY_RUN : 0) |
	       (coming == SV_SYNC_ONE_TIME ? SV_HOLD_ONE_TIME : 0);
}

static struct sv_leftover *judge_left_behind(const struct sv_suspect *suspect)
{
	struct sv_leftover *leftover =
		sv_leftover_new(place_of(suspect, NULL), suspect->object, SV_LEFT_BEHIND,
				"kept on purpose, by LeavePolicies");
	sv_leftover_evidence(leftover->finding.details,
			     "it has Sveltos' label and hash, but its owner and "
			     "source were taken off, so they cannot be known");
	sv_leftover_removal(leftover->finding.details, false, "Sveltos has let go of it");
	return leftover;
}

static void predict_removal(json_t *item, const struct sv_suspect *suspect,
			    const struct sv_summary *summary, const char *when)
{
	json_auto_t *object = sv_summary_object(summary);
	json_auto_t *kinds = json_object();
	sv_deployed_add_kinds(kinds, object, suspect->stamps.feature);
	struct sv_ref ref = sv_ref_of(suspect->object);
	struct sv_stamps stamps = suspect->stamps;
	if (suspect->namesake)
		stamps.cluster = stamps.deployment_type = "";
	const char *lacking =
		sv_compat_pruning_lacks_peek(summary->cluster, suspect->object, suspect->local);
	if (!sv_stamps_belong_to(&stamps, summary, stamps.feature, suspect->local))
		sv_leftover_removal(item, false, "Sveltos does not know it by these stamps");
	else if (lacking)
		sv_leftover_removal(item, false, "this Sveltos prunes only what has the %s",
				    lacking);
	else if (!sv_kinds_include(kinds, ref.api_version, ref.kind))
		sv_leftover_removal(item, false,
				    "its kind is not in the summary's deployedGVKs, so "
				    "Sveltos does not look for it");
	else
		sv_removal_predict(
			item, (struct sv_removal){summary, suspect->gate, suspect->holds}, when);
}

static struct sv_leftover *judge_unwanted(const struct sv_suspect *suspect, const char *owner)
{
	size_t rendered = suspect->part ? suspect->part->pair_count : 0;
	struct sv_leftover *leftover =
		sv_leftover_new(place_of(suspect, owner), suspect->object, SV_UNWANTED,
				"its profile no longer renders it");
	sv_leftover_evidence(leftover->finding.details,
			     "%s rendered whole, to %zu object%s, and not to this one",
			     sv_feature_name_peek(suspect->stamps.feature), rendered,
			     rendered == 1 ? "" : "s");
	predict_removal(leftover->finding.details, suspect, suspect->summary,
			"at the end of the next deploy");
	return leftover;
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

static struct sv_leftover *judge_orphaned(const struct sv_suspect *suspect, const char *owner)
{
	struct sv_leftover *leftover = sv_leftover_new(place_of(suspect, owner), suspect->object,
						       SV_ORPHANED, "%s", how_orphaned(suspect));
	if (owner && !suspect->foreign)
		sv_leftover_evidence(leftover->finding.details, "%s %s, and %s", owner,
				     suspect->profile ? "exists" : "does not exist",
				     suspect->summary
					     ? "its ClusterSummary is still there"
					     : "no ClusterSummary binds it to the cluster");
	if (suspect->namesake && !suspect->namesake->profile->gone && !suspect->claimant)
		predict_removal(leftover->finding.details, suspect, suspect->namesake,
				"at the next deploy of the profile of that name here, as this "
				"Sveltos does not read which cluster an object is stamped for");
	else
		sv_leftover_removal(
			leftover->finding.details, false, "%s",
			suspect->summary ? "Sveltos acts on no ClusterSummary whose profile is gone"
					 : "nothing is left that would look for it");
	return leftover;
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

struct sv_leftover *sv_judge_suspect(const struct sv_suspect *suspect)
{
	sv_auto_free char *owner = sv_stamps_profile_id(&suspect->stamps, suspect->cluster);
	struct sv_leftover *leftover = NULL;
	if (suspect->stamps.mark == SV_MARK_LEFT_BEHIND)
		leftover = judge_left_behind(suspect);
	else if (sv_suspect_has_owner(suspect))
		leftover = judge_unwanted(suspect, owner);
	else
		leftover = judge_orphaned(suspect, owner);
	add_provenance(leftover->finding.details, &suspect->stamps, owner);
	return leftover;
}
