/* Karmada's Works in clusters that their binding no longer targets. */
#include "commands/stale/search.h"
#include "judge/stale/record.h"
#include "karmada/binding.h"
#include "kube/lists.h"
#include "report/gaps.h"

struct works {
	struct sv_selection *selection;
	struct sv_findings *findings;
	json_t *unaccounted; /* arrays of Works, by the key of their binding */
};

static void note_work(void *context, json_t *work)
{
	struct works *works = context;
	struct sv_selection *selection = works->selection;
	const char *cluster = sv_work_cluster_peek(work);
	sv_auto_free char *binding = sv_ref_key(sv_work_binding(work));
	if (!*cluster || !sv_selects_cluster(selection, "Karmada", "", cluster, NULL))
		return;
	sv_findings_examined(works->findings, (struct sv_place){cluster, "Karmada"});
	if (*sv_work_binding(work).name && sv_selects_shard(selection, binding))
		json_array_append(sv_json_ensure_array_peek(works->unaccounted, binding), work);
}

static void report_work(const struct works *works, const json_t *work, bool binding_exists)
{
	/* People know the binding's namespace and name better than the Work's. */
	if (!sv_selects_object(works->selection, sv_ref_of(work)) &&
	    !sv_selects_object(works->selection, sv_work_binding(work)))
		return;
	sv_auto(sv_leftover_freep) struct sv_leftover *leftover =
		sv_judge_work(work, binding_exists);
	sv_judge_prunable(&leftover->proofs, leftover->finding.details);
	sv_findings_add(works->findings, sv_finding_share(&leftover->finding));
}

static void account_for(void *context, json_t *binding)
{
	struct works *works = context;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(binding));
	sv_selects_object(works->selection, sv_ref_of(binding));
	sv_json_each(work, sv_at(works->unaccounted, key)) {
		sv_selects_object(works->selection, sv_ref_of(work));
		if (!sv_binding_expects(binding, sv_work_cluster_peek(work)))
			report_work(works, work, true);
	}
	json_object_del(works->unaccounted, key);
}

static bool list_or_report(const struct sv_scan *scan, struct sv_lists *lists,
			   struct sv_findings *findings)
{
	sv_cache_list(scan->access.cache, lists->all, lists->count);
	return sv_findings_list_gaps(findings, SV_MANAGEMENT, lists);
}

static bool has_karmada(struct sv_scan *scan)
{
	sv_auto_lease lease = sv_cache_lease(scan->access.cache);
	sv_auto_error err = {0};
	return sv_api_kind_peek(lease.api, SV_WORK_API, "Work", &err) || err.code != SV_NOT_SERVED;
}

bool sv_search_works(struct sv_scan *scan, struct sv_findings *findings)
{
	if (scan->selection->profiles.count || scan->selection->labels || !has_karmada(scan))
		return false;
	json_auto_t *unaccounted = json_object();
	struct works works = {scan->selection, findings, unaccounted};
	/* Works first: a binding read later is at least as new as each of them. */
	sv_auto_lists first = {0};
	sv_lists_add(&first, (struct sv_list){SV_WORK_API, "Work", .metadata_only = true,
					      .skip_managed_fields = true, .each = note_work,
					      .context = &works});
	sv_auto_lists second = {0};
	struct sv_list bindings = {SV_BINDING_API, "ResourceBinding", .skip_managed_fields = true,
				   .each = account_for, .context = &works};
	sv_lists_add(&second, bindings);
	bindings.kind = "ClusterResourceBinding";
	sv_lists_add(&second, bindings);
	if (!list_or_report(scan, &first, findings) || !list_or_report(scan, &second, findings))
		return true;
	sv_json_each_member(key, unbound, unaccounted) {
		sv_json_each(work, unbound)
			report_work(&works, work, false);
	}
	return true;
}
