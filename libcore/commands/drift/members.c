#include "commands/drift/members.h"

#include "judge/drift/copy.h"
#include "karmada/member/stamps.h"
#include "patch/list_keys.h"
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
	json_t *definitions;      /* the member's CRDs by name, or null; each is read when needed */
	struct sv_findings found; /* they stand only if the way in proves to lead to this member */
	struct sv_error foreign;
};

static void pairing_clear(struct member_pairing *pairing)
{
	for (size_t i = 0; i < pairing->count; i++)
		sv_lookup_clear(&pairing->pairs[i].found);
	free(pairing->pairs);
	sv_copies_clear(&pairing->copies);
	sv_copies_clear(&pairing->again);
	json_decref(pairing->definitions);
	sv_findings_clear(&pairing->found);
	sv_error_clear(&pairing->foreign);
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

static const json_t *schema_peek(struct member_pairing *pairing, const json_t *live)
{
	sv_auto_error ignored = {
		0}; /* without it, a field that the member drops reads as removed */
	struct sv_api *api = sv_job_api_peek(pairing->job, &ignored);
	struct sv_ref ref = sv_ref_of(live);
	const struct sv_kind *kind = sv_api_kind_peek(api, ref.api_version, ref.kind, &ignored);
	if (!kind || sv_group_is_built_in(kind->group))
		return NULL;
	sv_auto_free char *name = sv_format("%s.%s", kind->resource, kind->group);
	if (!sv_at(pairing->definitions, name)) {
		json_t *crd = sv_api_get(api,
					 (struct sv_ref){"apiextensions.k8s.io/v1",
							 "CustomResourceDefinition", "", name},
					 &ignored);
		json_object_set_new(pairing->definitions, name, crd ? crd : json_null());
	}
	return sv_at(sv_json_find_peek(sv_at(pairing->definitions, name, "spec", "versions"),
				       "name", sv_version_of_peek(ref.api_version)),
		     "schema", "openAPIV3Schema");
}

static struct sv_copy_verdict judge(struct member_pairing *pairing, struct sv_copy_case *facts)
{
	struct sv_copy_verdict verdict = sv_copy_judge(facts);
	if (sv_copy_lacks_fields(&verdict))
		facts->schema = schema_peek(pairing, facts->live);
	if (!facts->schema)
		return verdict;
	sv_copy_verdict_clear(&verdict);
	return sv_copy_judge(facts);
}

static void publish(struct member_pairing *pairing, struct sv_copy_case *facts)
{
	struct sv_findings *findings = &pairing->found;
	struct sv_place member = sv_place_cluster(facts->member);
	sv_auto_copy_verdict verdict = judge(pairing, facts);
	sv_findings_count(findings, "objects", 1);
	if (verdict.drift.gap.code)
		sv_findings_gap(findings, member, &verdict.drift.gap);
	if (sv_object_is_deleting(facts->live)) {
		sv_auto_free char *name = sv_ref_describe(facts->wanted->ref);
		sv_findings_note(findings, member,
				 "%s is being deleted, and only finalizers hold it", name);
	}
	if (!facts->options->all && sv_verdict_peek(verdict.drift.verdict)->weight == SV_HIDDEN)
		return;
	sv_auto_mask mask = {0};
	if (pairing->copies.secrets)
		sv_mask_add_unrendered(&mask, facts->manifest, true, pairing->copies.secrets);
	struct sv_finding finding = sv_copy_finding(facts, &verdict, &mask);
	const struct sv_error *unknown = &verdict.retention_unknown;
	if (unknown->code && verdict.drift.verdict == SV_MODIFIED)
		sv_findings_gap_format(findings, member, unknown->code,
				       "cannot tell which fields of a %s Karmada retains: %s",
				       facts->wanted->ref.kind, unknown->text);
	sv_findings_add(findings, finding);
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
	if (!sv_copy_check_member(found->live, job->cluster->name, &pairing->foreign))
		return;
	sv_findings_examined(&pairing->found, sv_place_cluster(job->cluster));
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
		job,
		{.secrets = job->scan->options.show_secrets ? NULL : sv_secrets_new()},
		.definitions = json_object()};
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
	if (pairing.foreign.code)
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &pairing.foreign);
	else
		sv_findings_merge(job->findings, &pairing.found);
}

void sv_drift_of_members(struct sv_scan *scan, struct sv_findings *findings)
{
	sv_auto_retention retention = sv_retention_load(scan->access.cache);
	sv_scan_examine_members(scan, (struct sv_work){examine, &retention, findings});
}
