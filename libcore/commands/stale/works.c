/* Karmada's Works in clusters that their binding no longer targets. */
#include "commands/stale/karmada.h"
#include "judge/stale/copy.h"
#include "karmada/binding.h"
#include "karmada/member/stamps.h"
#include "karmada/policy/policies.h"
#include "kube/lists.h"
#include "report/gaps.h"

struct works {
	struct sv_scan *scan;
	struct sv_dispatched *dispatched;
	struct sv_findings *findings;
	json_t *unaccounted; /* arrays of Works, by the key of their binding */
};

/* A Work may outlive its Cluster. */
static bool is_selected(const struct sv_scan *scan, const char *name)
{
	const struct sv_cluster *member = sv_members_find_peek(&scan->members, name);
	return member ? member->selected
		      : sv_selects_cluster(scan->selection, SV_MEMBER_TYPE, "", name, NULL) &&
				sv_selects_shard(scan->selection, name);
}

static void note_work(void *context, json_t *work)
{
	struct works *works = context;
	const char *cluster = sv_work_cluster_peek(work);
	if (!*cluster || !is_selected(works->scan, cluster))
		return;
	sv_findings_examined(works->findings, (struct sv_place){cluster, SV_MEMBER_TYPE});
	json_object_set_new(sv_json_ensure_object_peek(works->dispatched->work_ids, cluster),
			    sv_object_name(work),
			    sv_json_string(sv_object_label(work, SV_WORK_ID_LABEL)));
	sv_auto_free char *binding = sv_ref_key(sv_work_binding(work));
	if (*sv_work_binding(work).name)
		json_array_append(sv_json_ensure_array_peek(works->unaccounted, binding), work);
}

/* People know the binding and its template better than the Work. */
static bool is_asked_for(const struct works *works, const json_t *work, const json_t *binding)
{
	struct sv_selection *selection = works->scan->selection;
	bool by_work = sv_selects_object(selection, sv_ref_of(work));
	bool by_binding = sv_selects_object(selection, sv_work_binding(work));
	return (binding && sv_selects_object(selection, sv_binding_template(binding))) || by_work ||
	       by_binding;
}

static void report_work(const struct works *works, const json_t *work, bool binding_exists)
{
	sv_auto(sv_leftover_freep) struct sv_leftover *leftover = sv_judge_work(
		work, binding_exists,
		sv_members_find_peek(&works->scan->members, sv_work_cluster_peek(work)));
	sv_judge_prunable(&leftover->proofs, leftover->finding.details);
	sv_findings_add(works->findings, sv_finding_share(&leftover->finding));
}

static void note_eviction(const struct works *works, const json_t *binding, const char *cluster)
{
	const json_t *task = sv_binding_eviction_peek(binding, cluster);
	if (!task)
		return;
	sv_auto_free char *name = sv_ref_describe(sv_binding_template(binding));
	sv_findings_note(works->findings, (struct sv_place){cluster, SV_MEMBER_TYPE},
			 "%s is no leftover: a graceful eviction keeps it %s", name,
			 sv_true_at(task, "suppressDeletion")
				 ? "until its task's suppressDeletion is set to false"
				 : "until its replacement is healthy");
}

static void account_for(void *context, json_t *binding)
{
	struct works *works = context;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(binding));
	sv_kinds_add(works->dispatched->kinds, sv_binding_template(binding));
	sv_selects_object(works->scan->selection, sv_ref_of(binding));
	sv_json_each(work, sv_at(works->unaccounted, key)) {
		const char *cluster = sv_work_cluster_peek(work);
		if (!is_asked_for(works, work, binding))
			continue;
		if (sv_binding_expects(binding, cluster))
			note_eviction(works, binding, cluster);
		else
			report_work(works, work, true);
	}
	json_object_del(works->unaccounted, key);
}

static void note_policy(void *context, json_t *policy)
{
	struct sv_dispatched *dispatched = context;
	sv_json_each(selector, sv_at(policy, "spec", "resourceSelectors"))
		sv_kinds_add(dispatched->kinds, sv_ref_from_json(selector));
	sv_auto_free char *key = sv_ref_key(sv_ref_of(policy));
	json_object_set_new(dispatched->policies, key,
			    json_pack("{s{sO*} s{sO*}}", "metadata", "labels",
				      sv_at(policy, "metadata", "labels"), "spec",
				      "preserveResourcesOnDeletion",
				      sv_at(policy, "spec", "preserveResourcesOnDeletion")));
}

static bool list_or_report(const struct sv_scan *scan, struct sv_lists *lists,
			   struct sv_findings *findings)
{
	sv_cache_list(scan->access.cache, lists->all, lists->count);
	return sv_findings_list_gaps(findings, SV_MANAGEMENT, lists);
}

bool sv_search_works(struct sv_scan *scan, struct sv_dispatched *dispatched,
		     struct sv_findings *findings)
{
	*dispatched = (struct sv_dispatched){json_object(), json_object(), json_object(),
					     sv_claimants_new(scan)};
	json_auto_t *unaccounted = json_object();
	struct works works = {scan, dispatched, findings, unaccounted};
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
	sv_auto_lists policies = {0};
	for (const char *const *kind = SV_WORDS("PropagationPolicy", "ClusterPropagationPolicy");
	     *kind; kind++)
		sv_lists_add(&policies,
			     (struct sv_list){SV_POLICY_API, *kind, .skip_managed_fields = true,
					      .each = note_policy, .context = dispatched});
	if (!list_or_report(scan, &first, findings) || !list_or_report(scan, &second, findings))
		return false;
	sv_json_each_member(key, unbound, unaccounted) {
		sv_json_each(work, unbound)
			if (is_asked_for(&works, work, NULL))
				report_work(&works, work, false);
	}
	return list_or_report(scan, &policies, findings);
}

void sv_dispatched_clear(struct sv_dispatched *dispatched)
{
	json_decref(dispatched->work_ids);
	json_decref(dispatched->kinds);
	json_decref(dispatched->policies);
	sv_claimants_free(dispatched->claimants);
}
