/* The proofs that all of a site's leftovers need, whatever their verdict. */
#include "base/text.h"
#include "commands/stale/search.h"
#include "commands/stale/sweep.h"
#include "fleet/identity.h"
#include "judge/stale/proofs.h"

bool sv_search_is_kept_for(const struct sv_search *search, const struct sv_cluster *cluster,
			   struct sv_ref ref)
{
	const struct sv_accepted *accepted = search->run->policy.accepted;
	if (!accepted)
		return false;
	json_auto_t *place = sv_place_cluster(cluster);
	json_object_set_new(place, "object", sv_ref_to_json(ref));
	return sv_accepted_protects(accepted, place);
}

static bool is_kept(const struct sv_site *site, const struct sv_leftover *leftover)
{
	for (size_t i = 0; i < site->registrations.count; i++) {
		if (sv_search_is_kept_for(site->search, site->registrations.values[i],
					  sv_leftover_ref(leftover)))
			return true;
	}
	const struct sv_accepted *accepted = site->search->run->policy.accepted;
	return accepted && sv_accepted_protects(accepted, leftover->item);
}

void sv_site_offer(struct sv_site *site, struct sv_leftover *leftover)
{
	if (sv_selects_profile_id(site->search->run->selection,
				  sv_text_at(leftover->item, "profile")))
		*SV_APPEND(site->found, site->found_count) = leftover;
	else
		sv_leftover_free(leftover);
}

static json_t *namespace_contents(struct sv_api *api, const char *name, struct sv_error *err)
{
	json_auto_t *namespaces = json_pack("[o]", sv_json_string(name));
	json_auto_t *place = json_object();
	sv_auto(sv_report_freep) struct sv_report *failures = sv_report_new();
	json_auto_t *contents = sv_sweep_run(
		&(struct sv_sweep){api, namespaces, .namespaced_only = true}, failures, place);
	json_auto_t *frame = sv_report_frame(failures);
	const json_t *gap = json_array_get(sv_at(frame, "gaps"), 0);
	const struct sv_kinds *kinds = sv_api_kinds_peek(api, err);
	if (gap || !contents || !kinds)
		sv_error_set(err, sv_code_from_reason(sv_text_at(gap, "reason")), "%s",
			     sv_text_at(gap, "message"));
	else if (json_object_size(kinds->unknown))
		sv_error_set(err, SV_NO_ACCESS,
			     "a metrics API is down, and Kubernetes would wait for it to answer");
	else
		return json_incref(contents);
	return NULL;
}

static json_t *instances(struct sv_api *api, const char *crd, struct sv_error *err)
{
	const struct sv_kinds *kinds = sv_api_kinds_peek(api, err);
	for (size_t i = 0; kinds && i < kinds->count; i++) {
		const struct sv_kind *kind = &kinds->kinds[i];
		sv_auto_free char *name = sv_format("%s.%s", kind->resource, kind->group);
		if (!sv_equal(name, crd))
			continue;
		sv_auto(sv_list_clear) struct sv_list all = {kind->api_version, kind->kind,
							     .metadata_only = true};
		if (sv_api_list(api, &all, 1))
			return json_incref(all.items);
		sv_error_copy(err, &all.error);
		return NULL;
	}
	if (kinds)
		sv_error_set(err, SV_NO_ACCESS, "no version of it is served");
	return NULL;
}

static void weigh_contents(const struct sv_site *site, struct sv_leftover *leftover,
			   const json_t *to_delete)
{
	struct sv_ref ref = sv_leftover_ref(leftover);
	sv_auto_error err = {0};
	json_auto_t *contents = NULL;
	if (sv_is_crd(ref))
		contents = instances(site->api, ref.name, &err);
	else if (sv_is_namespace(ref))
		contents = namespace_contents(site->api, ref.name, &err);
	if (err.code && err.code != SV_NO_ACCESS && err.code != SV_FORBIDDEN)
		sv_report_gap(site->report, sv_site_place(site), &err);
	sv_prove_empty(leftover, contents, &err, to_delete);
}

static bool lacks_only_contents(const struct sv_leftover *leftover)
{
	return sv_proofs_first_missing(&leftover->proofs) == SV_PROOF_EMPTY;
}

void sv_site_finish(struct sv_site *site)
{
	if (site->claims_error.code)
		sv_report_gap(site->report, sv_site_place(site), &site->claims_error);
	json_auto_t *to_delete = json_object();
	for (size_t i = 0; i < site->found_count; i++) {
		struct sv_leftover *leftover = site->found[i];
		sv_prove_allowed(leftover, is_kept(site, leftover), site->search->run->request);
		sv_prove_fleet_read(leftover, &site->claims_error);
		if (lacks_only_contents(leftover))
			json_object_set_new(to_delete, sv_text_at(leftover->item, "uid"),
					    json_true());
	}
	for (size_t i = 0; i < site->found_count; i++) {
		struct sv_leftover *leftover = site->found[i];
		if (lacks_only_contents(leftover))
			weigh_contents(site, leftover, to_delete);
		sv_judge_prunable(&leftover->proofs, leftover->item);
		sv_report_add(site->report, json_incref(leftover->item));
	}
}
