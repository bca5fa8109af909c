#include "commands/diff/proposed/lay.h"

#include "base/clock.h"
#include "commands/diff/proposed/sequels.h"
#include "commands/diff/proposed/trial.h"
#include "desired/proposal/vetting.h"
#include "fleet/identity.h"
#include "karmada/binding.h"

struct laying {
	struct sv_changes *changes;
	struct sv_scan *scan;
	struct sv_findings *findings;
	struct sv_edits sequels;
};

/* Whichever is first, the deletion happens, and that is what loses data. */
static void note_remade(struct laying *laying, struct sv_ref ref)
{
	sv_auto_free char *what = sv_ref_describe(ref);
	sv_findings_note(laying->findings, SV_NO_PLACE,
			 "%s is deleted and also written; only the deletion is shown, and what "
			 "that removes is lost even if it is deployed again",
			 what);
}

static json_t *without_deleted(struct laying *laying, const json_t *writes)
{
	json_t *kept = json_array();
	sv_json_each(entry, writes) {
		json_auto_t *name =
			sv_proposal_entry_name(entry, sv_scan_default_namespace_peek(laying->scan));
		const struct sv_proposed *earlier =
			sv_proposed_peek(laying->changes, sv_ref_from_json(name));
		if (earlier && earlier->deleted) {
			note_remade(laying, sv_ref_from_json(name));
			continue;
		}
		sv_cache_expect(laying->scan->access.cache, sv_ref_from_json(name));
		json_array_append(kept, entry);
	}
	return kept;
}

static void record_write(struct laying *laying, const struct sv_proposal *proposal, const char *key)
{
	struct sv_management_cache *cache = laying->scan->access.cache;
	const json_t *entry = sv_at(proposal->entries, key);
	json_auto_t *name =
		sv_proposal_entry_name(entry, sv_scan_default_namespace_peek(laying->scan));
	struct sv_ref ref = sv_ref_from_json(name);
	bool refused = sv_proposal_refuses(proposal, ref);
	if (!refused && !sv_at(entry, "doubt") && !sv_cache_overlays(cache, ref))
		return;
	struct sv_proposed *proposed = sv_changes_record(laying->changes, ref, entry);
	sv_auto_error cause = {0};
	proposed->created = !sv_cache_get_live_peek(cache, ref, &cause) &&
			    (sv_error_is_absence(&cause) || cause.code == SV_NOT_IN_SNAPSHOT);
	proposed->refused = refused;
	if (!refused)
		sv_sequels_add(&laying->sequels, proposed, cache, laying->findings);
}

static char *refusal_key(const json_t *refusal)
{
	sv_auto_free char *object = sv_ref_key(sv_ref_from_json(sv_at(refusal, "object")));
	return sv_format("%s %s", object, sv_text_at(refusal, "message"));
}

/* Marks as "old" the refusals that the base meets too. */
static void mark_old_refusals(const struct laying *laying, const struct sv_proposal *proposal)
{
	json_auto_t *entries = json_array();
	sv_json_each_member(key, refused, proposal->refused)
		json_array_append(entries, sv_at(proposal->entries, key, "base"));
	sv_auto(sv_proposal_freep) struct sv_proposal *base =
		sv_proposal_new(entries, sv_scan_default_namespace_peek(laying->scan));
	sv_proposal_vet(base, laying->scan->access.cache);
	json_auto_t *old = json_object();
	sv_json_each(refusal, base->refusals) {
		sv_auto_free char *key = refusal_key(refusal);
		json_object_set_new(old, key, json_true());
	}
	sv_json_each(refusal, proposal->refusals) {
		sv_auto_free char *key = refusal_key(refusal);
		json_object_set(refusal, "old", sv_at(old, key));
	}
}

/* Sveltos only reads the management cluster, so there its defaults and webhooks matter little. */
static bool hands_on_what_it_stores(const struct sv_scan *scan)
{
	bool has_karmada = false;
	sv_auto_error ignored = {0}; /* listing the members meets the same failure */
	return !scan->access.snapshot &&
	       sv_cache_serves(scan->access.cache, SV_BINDING_API, "ResourceBinding", &has_karmada,
			       &ignored) &&
	       has_karmada;
}

static bool lay_writes(struct laying *laying, const json_t *writes, struct sv_error *err)
{
	struct sv_management_cache *cache = laying->scan->access.cache;
	json_auto_t *entries = without_deleted(laying, writes);
	sv_auto(sv_proposal_freep) struct sv_proposal *proposal =
		sv_proposal_new(entries, sv_scan_default_namespace_peek(laying->scan));
	sv_proposal_vet(proposal, cache);
	json_auto_t *results = sv_proposal_results(proposal, cache, err);
	if (!results)
		return false;
	if (json_object_size(results) && hands_on_what_it_stores(laying->scan))
		sv_proposal_try(proposal, results, cache, laying->findings);
	sv_results_overlay(results, cache);
	sv_json_each(warning, proposal->warnings)
		sv_findings_note(laying->findings, SV_NO_PLACE, "%s", sv_json_text_peek(warning));
	mark_old_refusals(laying, proposal);
	json_array_extend(laying->changes->refusals, proposal->refusals);
	sv_json_each_member(key, entry, proposal->entries)
		record_write(laying, proposal, key);
	return true;
}

/* A profile or cluster stays, being deleted, for as long as Sveltos cleans up after it. */
static bool lay_removal(struct laying *laying, const json_t *removal, struct sv_error *err)
{
	struct sv_management_cache *cache = laying->scan->access.cache;
	const json_t *name = sv_at(removal, "name");
	struct sv_ref ref = sv_ref_from_json(name);
	const struct sv_proposed *earlier = sv_proposed_peek(laying->changes, ref);
	sv_auto_error cause = {0};
	json_auto_t *object = json_deep_copy(sv_cache_get_live_peek(cache, ref, &cause));
	if (cause.code == SV_NOT_FOUND && !earlier && !sv_true_at(removal, "follows"))
		sv_changes_record(laying->changes, ref, removal)->retracted = true;
	if (sv_error_is_absence(&cause) || (earlier && earlier->deleted))
		return true;
	bool lingers = sv_object_is_profile(name) || sv_object_is_cluster(name);
	if (!object && lingers && cause.code == SV_NOT_IN_SNAPSHOT)
		return true;
	/* What is simply gone need not be read. */
	if (!object &&
	    (lingers || (cause.code != SV_FORBIDDEN && cause.code != SV_NOT_IN_SNAPSHOT))) {
		sv_auto_free char *what = sv_ref_describe(ref);
		return sv_fail(err, cause.code, "cannot read %s: %s", what, cause.text);
	}
	if (earlier && !earlier->refused)
		note_remade(laying, ref);
	struct sv_proposed *proposed = sv_changes_record(laying->changes, ref, removal);
	proposed->deleted = true;
	sv_auto_free char *now = sv_time_format(sv_run_now(laying->scan->run));
	sv_json_set_text(sv_at(object, "metadata"), "deletionTimestamp", now);
	sv_cache_overlay(cache, ref, lingers ? object : NULL);
	sv_sequels_add(&laying->sequels, proposed, cache, laying->findings);
	return true;
}

bool sv_lay_edits(struct sv_changes *changes, const struct sv_edits *edits, struct sv_scan *scan,
		  struct sv_findings *findings, struct sv_error *err)
{
	if (sv_edits_are_empty(edits))
		return true;
	if (!changes->refusals)
		changes->refusals = json_array();
	sv_auto_edits sequels = sv_edits_new();
	struct laying laying = {changes, scan, findings, sequels};
	sv_json_each(removal, edits->removals)
		sv_cache_expect(scan->access.cache, sv_ref_from_json(sv_at(removal, "name")));
	if (!lay_writes(&laying, edits->writes, err))
		return false;
	sv_json_each(removal, edits->removals)
		if (!lay_removal(&laying, removal, err))
			return false;
	return sv_lay_edits(changes, &sequels, scan, findings, err);
}

bool sv_lay_unapplied(const json_t *entries, struct sv_scan *scan, struct sv_error *err)
{
	sv_auto(sv_proposal_freep) struct sv_proposal *proposal =
		sv_proposal_new(entries, sv_scan_default_namespace_peek(scan));
	/* A refusal may be why one of them never arrived. */
	sv_proposal_vet(proposal, scan->access.cache);
	return sv_proposal_overlay(proposal, scan->access.cache, err);
}
