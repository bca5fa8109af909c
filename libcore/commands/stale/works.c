/* Karmada's Works in clusters that their binding no longer targets. */
#include "base/text.h"
#include "commands/stale/search.h"
#include "judge/stale/proofs.h"
#include "karmada/binding.h"
#include "kube/lists.h"

struct works {
	const struct sv_search *search;
	json_t *unaccounted; /* arrays of Works, by the key of their binding */
};

static void note_work(void *context, json_t *work)
{
	struct works *works = context;
	struct sv_selection *selection = works->search->run->selection;
	const char *cluster = sv_work_cluster_peek(work);
	sv_auto_free char *binding = sv_ref_key(sv_work_binding(work));
	if (!*cluster || !sv_selects_cluster(selection, "Karmada", "", cluster, NULL))
		return;
	sv_report_examined(works->search->run->report, "Karmada", cluster);
	if (*sv_work_binding(work).name && sv_selects_shard(selection, binding))
		json_array_append(sv_json_ensure_array_peek(works->unaccounted, binding), work);
}

static void report_work(const struct sv_search *search, const json_t *work, bool binding_exists)
{
	struct sv_ref ref = sv_ref_of(work);
	struct sv_ref binding = sv_work_binding(work);
	/* People know the binding's namespace and name better than the Work's. */
	if (!sv_selects_object(search->run->selection, ref) &&
	    !sv_selects_object(search->run->selection, binding))
		return;
	json_t *place =
		json_pack("{s:o, s:s, s:b}", "cluster", sv_json_string(sv_work_cluster_peek(work)),
			  "clusterType", "Karmada", "inManagement", true);
	sv_auto(sv_leftover_freep) struct sv_leftover *leftover =
		sv_leftover_new(place, work, "LeftoverRecord", "its binding %s",
				binding_exists ? "no longer targets this cluster" : "is gone");
	json_t *item = leftover->item;
	sv_auto_free char *described = sv_ref_describe(binding);
	sv_leftover_evidence(item, "it was made for %s, which %s", described,
			     binding_exists ? "neither schedules, requires nor is evicting it here"
					    : "does not exist");
	bool deleting = sv_object_is_deleting(work);
	sv_leftover_removal(item, deleting, "%s",
			    deleting ? "Karmada is deleting it, which needs the member to answer"
				     : "Karmada has not begun to");
	sv_prove_unprunable(leftover, "deleting a Work removes the workload from the member");
	sv_auto_free char *namespace = sv_shell_word(ref.namespace);
	sv_auto_free char *name = sv_shell_word(ref.name);
	json_object_set_new(
		item, "command",
		sv_json_format("kubectl delete works.work.karmada.io -n %s %s", namespace, name));
	sv_judge_prunable(&leftover->proofs, item);
	sv_report_add(search->run->report, json_incref(item));
}

static void account_for(void *context, json_t *binding)
{
	struct works *works = context;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(binding));
	sv_selects_object(works->search->run->selection, sv_ref_of(binding));
	sv_json_each(work, sv_at(works->unaccounted, key)) {
		sv_selects_object(works->search->run->selection, sv_ref_of(work));
		if (!sv_binding_expects(binding, sv_work_cluster_peek(work)))
			report_work(works->search, work, true);
	}
	json_object_del(works->unaccounted, key);
}

static bool list_or_report(struct sv_run *run, struct sv_lists *lists)
{
	bool complete = sv_cache_list(run->access.cache, lists->all, lists->count);
	for (size_t i = 0; i < lists->count; i++) {
		if (lists->all[i].error.code)
			sv_report_gap(run->report, sv_place_management(), &lists->all[i].error);
	}
	return complete;
}

static bool has_karmada(struct sv_run *run)
{
	sv_auto_lease lease = sv_cache_lease(run->access.cache);
	sv_auto_error err = {0};
	return sv_api_kind_peek(lease.api, SV_WORK_API, "Work", &err) || err.code != SV_NOT_SERVED;
}

bool sv_search_works(const struct sv_search *search)
{
	struct sv_run *run = search->run;
	if (run->selection->profiles.count || run->selection->labels || !has_karmada(run))
		return false;
	json_auto_t *unaccounted = json_object();
	struct works works = {search, unaccounted};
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
	if (!list_or_report(run, &first) || !list_or_report(run, &second))
		return true;
	sv_json_each_member(key, unbound, unaccounted) {
		sv_json_each(work, unbound)
			report_work(search, work, false);
	}
	return true;
}
