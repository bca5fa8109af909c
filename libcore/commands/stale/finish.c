/* The proofs that all of a site's leftovers need, whatever their verdict. */
#include "base/text.h"
#include "commands/stale/search.h"
#include "commands/stale/sweep.h"
#include "judge/stale/proofs.h"

static bool is_kept(const struct sv_site *site, const struct sv_leftover *leftover)
{
	for (size_t i = 0; i < site->registrations.count; i++) {
		if (sv_search_is_kept_for(site->search, site->registrations.values[i],
					  leftover->finding.place.object))
			return true;
	}
	return sv_accepted_protects(site->search->scan->run->rules.accepted,
				    leftover->finding.place);
}

static json_t *namespace_contents(struct sv_api *api, const char *name, struct sv_error *err)
{
	json_auto_t *namespaces = json_pack("[o]", sv_json_string(name));
	sv_auto_findings failures = {0};
	json_auto_t *contents =
		sv_sweep_run(&(struct sv_sweep){api, namespaces, .namespaced_only = true},
			     &failures, SV_NO_PLACE);
	sv_findings_sort(&failures);
	const struct sv_kinds *kinds = sv_api_kinds_peek(api, err);
	if (failures.gaps.count)
		sv_error_set(err, failures.gaps.all->reason, "%s", failures.gaps.all->message);
	else if (!contents || !kinds)
		sv_error_set(err, SV_SERVER_ERROR, "the server names no kind that can be listed");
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
	struct sv_ref ref = leftover->finding.place.object;
	sv_auto_error err = {0};
	json_auto_t *contents = NULL;
	if (sv_is_crd(ref))
		contents = instances(site->api, ref.name, &err);
	else if (sv_is_namespace(ref))
		contents = namespace_contents(site->api, ref.name, &err);
	if (err.code && err.code != SV_NO_ACCESS && err.code != SV_FORBIDDEN)
		sv_findings_gap(site->findings, sv_place_cluster(site->cluster), &err);
	sv_prove_empty(leftover, contents, &err, to_delete);
}

static bool lacks_only_contents(const struct sv_leftover *leftover)
{
	return sv_proofs_first_missing(&leftover->proofs) == SV_PROOF_EMPTY;
}

void sv_site_finish(struct sv_site *site)
{
	if (site->claims_error.code)
		sv_findings_gap(site->findings, sv_place_cluster(site->cluster),
				&site->claims_error);
	json_auto_t *to_delete = json_object();
	for (size_t i = 0; i < site->found_count; i++) {
		struct sv_leftover *leftover = site->found[i];
		sv_prove_allowed(leftover, is_kept(site, leftover), &site->search->scan->options);
		sv_prove_fleet_read(leftover, &site->claims_error);
		if (lacks_only_contents(leftover))
			json_object_set_new(to_delete, sv_text_at(leftover->finding.details, "uid"),
					    json_true());
	}
	for (size_t i = 0; i < site->found_count; i++) {
		struct sv_leftover *leftover = site->found[i];
		if (lacks_only_contents(leftover))
			weigh_contents(site, leftover, to_delete);
		sv_judge_prunable(&leftover->proofs, leftover->finding.details);
		sv_findings_add(site->findings, sv_finding_share(&leftover->finding));
	}
}
