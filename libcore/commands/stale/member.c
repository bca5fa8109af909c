/* Searches one Karmada member for copies that no Work has. */
#include "commands/stale/karmada.h"
#include "commands/stale/search.h"
#include "commands/stale/sweep.h"
#include "fleet/kind_names.h"
#include "judge/stale/copy.h"
#include "karmada/member/copies.h"
#include "karmada/member/stamps.h"
#include "karmada/policy/claim.h"

/* Two control planes that know a member by one name give its Works the same names, but not ids. */
static bool shows_other_plane(const json_t *copy, const json_t *work_ids)
{
	const json_t *ours = sv_at(work_ids, sv_object_annotation(copy, SV_WORK_NAME_STAMP));
	const char *id = sv_object_label(copy, SV_WORK_ID_LABEL);
	return json_string_length(ours) && *id && !sv_equal(id, json_string_value(ours));
}

struct sifting {
	struct sv_site *site;
	const json_t *work_ids;
	bool shares_member;
};

static bool is_suspect(void *context, const json_t *object)
{
	struct sifting *sifting = context;
	if (!sv_copy_is_karmadas(object))
		return false;
	sv_findings_count(sifting->site->findings, "objects", 1);
	sifting->shares_member |= shows_other_plane(object, sifting->work_ids);
	/* So that KIND/NAME may name a copy that is no leftover. */
	sv_selects_object(sifting->site->search->scan->selection, sv_ref_of(object));
	if (!sv_at(sifting->work_ids, sv_object_annotation(object, SV_WORK_NAME_STAMP)))
		return true;
	sv_copy_check_member(object, sifting->site->cluster->name, &sifting->site->claims_error);
	return false;
}

/* A preserved resource has lost its label, so the kinds that may have one are listed whole. */
static json_t *kinds_to_list_whole(const struct sv_site *site)
{
	const struct sv_patterns *named = &site->search->scan->selection->objects;
	json_t *whole = json_deep_copy(site->search->dispatched->kinds);
	sv_auto_error ignored = {0}; /* the sweep reports it */
	const struct sv_kinds *served = sv_api_kinds_peek(site->api, &ignored);
	for (size_t i = 0; served && i < served->count; i++) {
		const struct sv_kind *kind = &served->kinds[i];
		for (size_t n = 0; n < named->count; n++)
			if (sv_kind_is_named(sv_or(named->all[n].kind, ""), kind->api_version,
					     kind->kind))
				sv_kinds_add(whole, (struct sv_ref){kind->api_version, kind->kind});
	}
	return whole;
}

static json_t *find_suspects(struct sifting *sifting)
{
	const struct sv_site *site = sifting->site;
	const struct sv_selection *selection = site->search->scan->selection;
	json_auto_t *namespaces = selection->namespace
					  ? json_pack("[o]", sv_json_string(selection->namespace))
					  : NULL;
	json_auto_t *whole_kinds = kinds_to_list_whole(site);
	struct sv_sweep sweep = {
		.api = site->api,
		.namespaces = namespaces,
		.namespaced_only = namespaces && !selection->objects.count,
		.label_selector = SV_MANAGED_SELECTOR,
		.whole_kinds = whole_kinds,
		.advice = "grant list on them in the member",
		.keep = is_suspect,
		.context = sifting,
	};
	return sv_sweep_run(&sweep, site->findings, sv_place_cluster(site->cluster));
}

/* -n narrows the output, and must not narrow the evidence. Karmada writes every Namespace. */
static bool namespaces_show_other_plane(struct sv_site *site, const json_t *work_ids)
{
	sv_auto(sv_list_clear) struct sv_list list = {
		"v1", "Namespace", .label_selector = SV_MANAGED_SELECTOR, .metadata_only = true};
	if (!sv_api_list(site->api, &list, 1))
		return true;
	sv_json_each(namespace, list.items)
		if (shows_other_plane(namespace, work_ids))
			return true;
	return false;
}

/* Works are read again: one that is newer than the first list may have made the copy. */
static json_t *without_works(struct sv_site *site, const json_t *suspects, struct sv_error *err)
{
	sv_auto_copies copies = {0};
	if (!sv_copies_load(&copies, site->search->scan->access.cache, site->cluster->name, err))
		return NULL;
	json_t *strays = json_array();
	sv_json_each(copy, suspects)
		if (!sv_copies_find_peek(&copies, sv_ref_of(copy)))
			json_array_append(strays, copy);
	return strays;
}

static struct sv_leftover *judge_stray(struct sv_site *site, const json_t *copy, bool shares_member)
{
	const struct sv_dispatched *dispatched = site->search->dispatched;
	struct sv_error *unread = &site->claims_error;
	json_auto_t *binding = sv_claimants_binding(dispatched->claimants, sv_ref_of(copy), unread);
	bool has_template =
		!binding && !unread->code &&
		sv_claimants_have_template(dispatched->claimants, sv_ref_of(copy), unread);
	if (unread->code)
		return NULL;
	sv_auto_free char *policy = sv_ref_key(sv_claim_recorded(copy));
	return sv_judge_copy(&(struct sv_stray_copy){
		site->cluster, copy, binding, sv_at(dispatched->policies, policy), has_template,
		shares_member, sv_search_names_objects(site->search)});
}

static bool is_selected(const struct sv_site *site, struct sv_ref ref)
{
	return sv_selects_object(site->search->scan->selection, ref);
}

/* Those that are not selected are judged too, since one that stays may need one that is. */
static void judge_strays(struct sv_site *site, const json_t *strays, bool shares_member)
{
	json_auto_t *staying = json_object();
	for (size_t i = 0; i < json_array_size(strays) && !site->claims_error.code; i++) {
		const json_t *copy = json_array_get(strays, i);
		struct sv_ref ref = sv_ref_of(copy);
		struct sv_leftover *leftover = judge_stray(site, copy, shares_member);
		bool offered = leftover && is_selected(site, ref);
		if (!offered ||
		    sv_proofs_first_missing(&leftover->proofs) <= SV_PROOF_BEYOND_DOUBT ||
		    sv_search_is_kept_for(site->search, site->cluster, ref))
			sv_copy_note_staying(staying, copy);
		if (offered)
			sv_site_offer(site, leftover);
		else
			sv_leftover_free(leftover);
	}
	for (size_t i = 0; i < site->found_count && !sv_search_names_objects(site->search); i++)
		sv_prove_unneeded(site->found[i], staying);
}

static void judge_suspects(struct sifting *sifting, const json_t *suspects)
{
	struct sv_site *site = sifting->site;
	json_auto_t *strays = without_works(site, suspects, &site->claims_error);
	if (!json_array_size(strays))
		return;
	if (!sifting->shares_member && site->search->scan->selection->namespace)
		sifting->shares_member = namespaces_show_other_plane(site, sifting->work_ids);
	judge_strays(site, strays, sifting->shares_member);
}

void sv_search_member(struct sv_job *job)
{
	sv_auto(sv_site_clear) struct sv_site site = {job->context, job->cluster, job,
						      .findings = job->findings};
	sv_auto_error err = {0};
	site.api = sv_job_api_peek(job, &err);
	if (!site.api || !sv_api_kinds_peek(site.api, &err)) {
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &err);
		return;
	}
	struct sifting sifting = {&site,
				  sv_at(site.search->dispatched->work_ids, job->cluster->name)};
	json_auto_t *suspects = find_suspects(&sifting);
	if (suspects)
		sv_job_examined(job);
	if (json_array_size(suspects))
		judge_suspects(&sifting, suspects);
	sv_site_finish(&site);
}
