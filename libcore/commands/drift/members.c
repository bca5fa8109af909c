#include "commands/drift/members.h"

#include "judge/drift/copy.h"
#include "karmada/member/stamps.h"
#include "scan/members.h"

struct copy_pair {
	const struct sv_wanted_copy *wanted;
	struct sv_lookup found;
};

struct member_pairing {
	struct sv_job *job;
	struct sv_copies copies;
	struct copy_pair *pairs;
	size_t count;
	struct sv_copies again; /* read once a copy proves absent */
	bool has_read_again;
};

static void pairing_clear(struct member_pairing *pairing)
{
	for (size_t i = 0; i < pairing->count; i++)
		sv_lookup_clear(&pairing->pairs[i].found);
	free(pairing->pairs);
	sv_copies_clear(&pairing->copies);
	sv_copies_clear(&pairing->again);
}

static void choose_pairs(struct member_pairing *pairing)
{
	const struct sv_map *all = &pairing->copies.by_key;
	for (size_t i = 0; i < all->count; i++) {
		const struct sv_wanted_copy *wanted = all->values[i];
		if (!wanted->withdrawn &&
		    sv_selects_object(pairing->job->scan->selection, wanted->ref))
			*SV_APPEND(pairing->pairs, pairing->count) =
				(struct copy_pair){wanted,
						   {wanted->ref, .selector = SV_MANAGED_SELECTOR,
						    .stays_packed = true}};
	}
}

static void find_copies(struct member_pairing *pairing, struct sv_api *api)
{
	sv_auto_free struct sv_lookup **lookups = sv_alloc(pairing->count + 1, sizeof(void *));
	for (size_t i = 0; i < pairing->count; i++)
		lookups[i] = &pairing->pairs[i].found;
	sv_live_find(api, lookups, pairing->count);
}

/* Karmada may have deleted both the Work and its copy between the two reads. */
static bool is_still_wanted(struct member_pairing *pairing, const struct sv_wanted_copy *wanted)
{
	struct sv_job *job = pairing->job;
	sv_auto_error err = {0};
	if (!pairing->has_read_again &&
	    !sv_copies_load(&pairing->again, job->scan->access.cache, job->cluster->name, &err))
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &err);
	pairing->has_read_again = true;
	const struct sv_wanted_copy *now = sv_copies_find_peek(&pairing->again, wanted->ref);
	return now && !now->withdrawn;
}

static void publish(const struct member_pairing *pairing, const struct sv_copy_case *facts)
{
	struct sv_job *job = pairing->job;
	sv_auto_copy_verdict verdict = sv_copy_judge(facts);
	if (verdict.drift.gap.code)
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &verdict.drift.gap);
	if (verdict.retention_unknown.code && facts->retention->unread.code)
		sv_findings_gap(job->findings, SV_MANAGEMENT, &facts->retention->unread);
	if (!verdict.drift.verdict)
		return;
	sv_findings_count(job->findings, "objects", 1);
	if (sv_object_is_deleting(facts->live)) {
		sv_auto_free char *name = sv_ref_describe(facts->wanted->ref);
		sv_findings_note(job->findings, sv_place_cluster(job->cluster),
				 "%s is being deleted, and only finalizers hold it", name);
	}
	if (!facts->options->all && sv_verdict_peek(verdict.drift.verdict)->weight == SV_HIDDEN)
		return;
	sv_auto_mask mask = {0};
	if (pairing->copies.secrets)
		sv_mask_add_unrendered(&mask, facts->manifest, true, pairing->copies.secrets);
	sv_findings_add(job->findings, sv_copy_finding(facts, &verdict, &mask));
}

static void judge_pair(struct member_pairing *pairing, struct copy_pair *pair)
{
	struct sv_job *job = pairing->job;
	struct sv_lookup *found = &pair->found;
	sv_lookup_unpack(found);
	if (!found->live && !sv_error_is_absence(&found->error)) {
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &found->error);
		return;
	}
	sv_job_examined(job);
	if (!found->live && pair->wanted->was_applied && !is_still_wanted(pairing, pair->wanted))
		return;
	json_auto_t *manifest = sv_wanted_copy_manifest(pair->wanted);
	publish(pairing, &(struct sv_copy_case){&job->scan->options, sv_run_now(job->scan->run),
						job->cluster, job->context, pair->wanted, manifest,
						found->live});
	sv_lookup_clear(found);
}

static void examine(struct sv_job *job)
{
	sv_auto(pairing_clear) struct member_pairing pairing = {
		job, {.secrets = job->scan->options.show_secrets ? NULL : sv_secrets_new()}};
	sv_auto_error err = {0};
	if (!sv_copies_load(&pairing.copies, job->scan->access.cache, job->cluster->name, &err)) {
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &err);
		return;
	}
	choose_pairs(&pairing);
	if (!pairing.count)
		return;
	struct sv_api *api = sv_job_api_peek(job, &err);
	if (!api || !sv_api_kinds_peek(api, &err)) {
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &err);
		return;
	}
	find_copies(&pairing, api);
	for (size_t i = 0; i < pairing.count; i++)
		judge_pair(&pairing, &pairing.pairs[i]);
}

void sv_drift_of_members(struct sv_scan *scan, struct sv_findings *findings)
{
	sv_auto_retention retention = sv_retention_load(scan->access.cache);
	sv_scan_examine_members(scan, (struct sv_work){examine, &retention, findings});
}
