/* Which of a site's stamped objects are suspects, and the facts that their verdicts need. */
#include "base/text.h"
#include "commands/stale/claims.h"
#include "commands/stale/fleet_wanted.h"
#include "controller/compat/stamps.h"
#include "desired/desired.h"
#include "desired/source/usage.h"
#include "judge/stale/proofs.h"

static const struct sv_summary *summary_of(const struct sv_cluster *cluster,
					   const struct sv_stamps *stamps)
{
	for (size_t i = 0; cluster && i < cluster->summary_count; i++)
		if (sv_stamps_name_profile(stamps, cluster->summaries[i]->profile))
			return cluster->summaries[i];
	return NULL;
}

static bool suspect_from(struct sv_site *site, const json_t *object, struct sv_suspect *suspect)
{
	*suspect = (struct sv_suspect){object, sv_stamps_read(object), site->cluster, site->local};
	const struct sv_stamps *stamps = &suspect->stamps;
	bool selected = sv_selects_object(site->search->scan->selection, sv_ref_of(object));
	if (stamps->mark == SV_MARK_COPIED || stamps->feature == SV_FEATURE_COUNT)
		return false;
	enum sv_stamped_for stamped_for = sv_site_stamped_for(site, stamps);
	if (stamped_for == SV_STAMPED_FOR_NEIGHBOUR || !selected ||
	    sv_claims_own(site->claims, object, stamps))
		return false;
	suspect->foreign = stamped_for == SV_STAMPED_FOR_STRANGER;
	if (suspect->foreign && sv_compat_prunes_for_any_cluster(site->cluster))
		suspect->namesake = summary_of(site->cluster, stamps);
	if (suspect->foreign)
		return true;
	suspect->summary = summary_of(site->cluster, stamps);
	const struct sv_profile *profile =
		suspect->summary
			? suspect->summary->profile
			: sv_fleet_profile_peek(site->search->scan->fleet, stamps->owner_kind,
						site->cluster ? site->cluster->namespace : "",
						stamps->owner_name);
	suspect->profile = profile && !profile->gone ? profile : NULL;
	return !sv_suspect_may_be_wanted(suspect, site->pairing);
}

static bool uses_checkout(const struct sv_search *search, const struct sv_suspect *suspect)
{
	json_auto_t *sources = sv_summary_sources(search->scan->renderer, suspect->summary,
						  suspect->stamps.feature);
	sv_json_each(source, sources)
		if (sv_renderer_has_checkout(search->scan->renderer, sv_ref_from_json(source)))
			return true;
	return false;
}

static bool sveltos_dropped(const struct sv_search *search, const struct sv_suspect *suspect)
{
	enum sv_feature feature = suspect->stamps.feature;
	sv_auto_error ignored = {0}; /* no record, no confirmation */
	json_auto_t *record =
		sv_records_of_cluster(search->scan->records, suspect->cluster, &ignored);
	json_auto_t *summary = sv_summary_object(suspect->summary);
	const json_t *deployed = sv_record_feature_peek(record, suspect->summary, feature);
	return sv_record_is_whole(deployed, suspect->summary, summary, feature) &&
	       !sv_record_lists(deployed, sv_ref_of(suspect->object), suspect->local);
}

static bool has_expired_job(const struct sv_part *part)
{
	for (size_t i = 0; part && i < part->pair_count; i++)
		if (sv_pair_may_have_expired(&part->pairs[i]))
			return true;
	return false;
}

/* Who else wants it, records it or may own it. */
static void gather_rivals(struct sv_site *site, struct sv_suspect *suspect)
{
	const struct sv_stamps *stamps = &suspect->stamps;
	struct sv_ref ref = sv_ref_of(suspect->object);
	const json_t *claims[] = {site->claims, site->local_claims};
	for (size_t i = 0; i < SV_COUNT(claims); i++) {
		if (!suspect->claimant)
			suspect->claimant = sv_claims_holder_peek(claims[i], ref);
		if (!suspect->recorder)
			suspect->recorder = sv_claims_recorder_peek(claims[i], ref, stamps,
								    !sv_suspect_has_owner(suspect));
		suspect->sibling_unrendered |= sv_claims_lack_owner(claims[i], stamps);
	}
	suspect->record_unread =
		site->record_error.code && (suspect->profile || !*stamps->owner_name);
	/* An older snapshot may lack the record, and is whole all the same. */
	if (suspect->record_unread && site->record_error.code != SV_NOT_IN_SNAPSHOT)
		sv_findings_gap(site->findings, sv_place_cluster(site->cluster),
				&site->record_error);
	suspect->maybe_twin =
		sv_fleet_wanted_maybe_twin_peek(site->search->wanted, site, suspect->object);
	if (!*stamps->cluster)
		suspect->other_master = sv_site_other_master_peek(site, false);
}

static void gather_facts(struct sv_site *site, struct sv_suspect *suspect)
{
	const struct sv_search *search = site->search;
	struct sv_ref source = suspect->stamps.reference;
	sv_auto_error err = {0};
	suspect->in_management = site->is_management;
	suspect->named = sv_search_names_objects(search);
	suspect->allow_empty = search->scan->options.allow_empty;
	const struct sv_summary *pruner = suspect->summary ? suspect->summary : suspect->namesake;
	if (pruner) {
		suspect->holds =
			sv_stale_holds(search->scan->fleet, pruner, suspect->stamps.feature);
		suspect->gate = sv_site_gate_peek(site, pruner, suspect->stamps.feature);
	}
	if (suspect->summary) {
		suspect->rests_on_checkout =
			uses_checkout(search, suspect) && !sveltos_dropped(search, suspect);
		suspect->outlived_jobs =
			has_expired_job(suspect->part) && sveltos_dropped(search, suspect);
	} else if (suspect->profile && site->cluster) {
		suspect->maybe_pulled =
			!*suspect->stamps.cluster && !site->cluster->pull &&
			sv_fleet_wanted_is_unplaced(search->wanted, suspect->profile);
		suspect->profile_matches =
			sv_matcher_test(sv_scan_matcher_peek(search->scan), suspect->profile,
					site->cluster, &err) != SV_MATCH_NONE;
	} else if (!*suspect->stamps.cluster && sv_one_of(source.kind, "ConfigMap", "Secret")) {
		source.api_version = "v1";
		suspect->source_exists =
			sv_cache_get_peek(search->scan->access.cache, source, &err);
	}
}

static bool is_stamped_feature(void *context, const struct sv_part *part,
			       const struct sv_wanted *wanted)
{
	(void)context;
	(void)wanted;
	return part->feature != SV_FEATURE_HELM || part->summary->cluster->pull;
}

/* Whole objects are read only for the summaries that have something stale. */
static struct sv_pairing pair_owners(const struct sv_site *site, const struct sv_suspect *suspects,
				     size_t count)
{
	struct sv_map owners = {0};
	for (size_t i = 0; i < count; i++) {
		const struct sv_summary *summary = suspects[i].summary;
		if (summary && !sv_map_get_peek(&owners, summary->name))
			sv_map_put(&owners, summary->name, (void *)summary);
	}
	struct sv_pairing paired = sv_job_pair(
		site->job, (const struct sv_summary *const *)owners.values, owners.count,
		(struct sv_pairing_options){SV_HELM_STORED, is_stamped_feature});
	sv_map_clear(&owners, NULL);
	return paired;
}

/* A gap, and not only a refusal: whether the source is deployed whole is then unknown. */
static void report_unread(const struct sv_site *site, const struct sv_pairing *paired)
{
	for (size_t i = 0; i < paired->part_count; i++) {
		const struct sv_part *part = &paired->parts[i];
		for (size_t j = 0; part->summary->selected && j < part->pair_count; j++) {
			const struct sv_lookup *found = &part->pairs[j].found;
			if (part->api && !found->live && !sv_error_is_absence(&found->error))
				sv_findings_gap(site->findings,
						sv_place_feature(part->summary, part->feature),
						&found->error);
		}
	}
}

void sv_site_judge_objects(struct sv_site *site, const json_t *objects)
{
	sv_auto_free struct sv_suspect *suspects = NULL;
	size_t count = 0;
	json_auto_t *seen = json_object();
	json_auto_t *suspected = json_array();
	sv_json_each(object, objects) {
		struct sv_suspect suspect;
		const char *uid = sv_text_at(object, "metadata", "uid");
		if (!suspect_from(site, object, &suspect) || (*uid && sv_at(seen, uid)))
			continue;
		json_object_set_new(seen, uid, json_true());
		*SV_APPEND(suspects, count) = suspect;
		json_array_append(suspected, object);
	}
	if (!count)
		return;
	sv_fleet_wanted_widen_claims(site->search->wanted, site, suspected);
	sv_auto_pairing paired = pair_owners(site, suspects, count);
	report_unread(site, &paired);
	for (size_t i = 0; i < count; i++) {
		struct sv_suspect *suspect = &suspects[i];
		suspect->part =
			sv_pairing_part_peek(&paired, suspect->summary, suspect->stamps.feature);
		if (!sv_part_is_whole(suspect->part))
			sv_site_report_unrendered(site->findings, suspect->part);
		else if (!sv_claims_own(site->claims, suspect->object, &suspect->stamps) &&
			 !sv_claims_own(site->local_claims, suspect->object, &suspect->stamps)) {
			gather_rivals(site, suspect);
			gather_facts(site, suspect);
			struct sv_leftover *leftover = sv_judge_suspect(suspect);
			sv_prove_object(leftover, suspect);
			sv_site_offer(site, leftover);
		}
	}
}
