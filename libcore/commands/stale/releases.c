/* The Helm releases in a managed cluster that no profile asks for. */
#include "commands/stale/claims.h"
#include "commands/stale/fleet_wanted.h"
#include "commands/stale/sweep.h"
#include "controller/status.h"
#include "fleet/identity.h"
#include "judge/stale/release.h"

static bool uses_helm(const struct sv_cluster *cluster)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (sv_spec_entries_peek(cluster->summaries[i]->spec, SV_FEATURE_HELM))
			return true;
	return false;
}

static json_t *list_releases(const struct sv_site *site, const json_t *namespaces)
{
	sv_auto_lists lists = {0};
	struct sv_list secrets = {"v1", "Secret", .label_selector = "owner=helm",
				  .metadata_only = true};
	sv_lists_add_scoped(&lists, secrets, namespaces);
	sv_api_list(site->api, lists.all, lists.count);
	json_auto_t *all = json_array();
	for (size_t i = 0; i < lists.count; i++) {
		const struct sv_error *failure = &lists.all[i].error;
		if (!failure->code)
			json_array_extend(all, lists.all[i].items);
		else if (failure->code != SV_FORBIDDEN || uses_helm(site->cluster))
			sv_findings_gap(site->findings, sv_place_cluster(site->cluster), failure);
	}
	return sv_newest_revisions(all);
}

/* Any release may be the one whose name did not render, so its gap is shown whatever -p selects. */
static bool report_unnamed_releases(const struct sv_site *site)
{
	bool any = false;
	for (size_t i = 0; i < site->pairing->part_count; i++) {
		const struct sv_part *part = &site->pairing->parts[i];
		if (part->feature != SV_FEATURE_HELM || !part->desired ||
		    part->summary->profile->gone)
			continue;
		for (size_t j = 0; j < part->desired->problem_count; j++) {
			const struct sv_problem *problem = &part->desired->problems[j];
			if (!sv_problem_hides_releases(problem))
				continue;
			sv_findings_gap(site->findings,
					sv_place_feature(part->summary, part->feature),
					&problem->error);
			any = true;
		}
	}
	return any;
}

static bool is_left_over(struct sv_site *site, const char *key, const struct sv_leftover *leftover)
{
	const char *owner = leftover->finding.place.profile;
	if (!sv_selects_profile_id(site->search->scan->selection, owner) ||
	    report_unnamed_releases(site) || (!*owner && sv_site_other_master_peek(site, false)))
		return false;
	struct sv_ref release = leftover->finding.place.object;
	json_auto_t *objects = json_pack("[{s:s, s:{s:s, s:s}}]", "kind", release.kind, "metadata",
					 "namespace", release.namespace, "name", release.name);
	sv_fleet_wanted_widen_claims(site->search->wanted, site, objects);
	return !sv_at(site->claims, key);
}

void sv_site_judge_releases(struct sv_site *site, const json_t *namespaces)
{
	const struct sv_search *search = site->search;
	json_auto_t *releases = list_releases(site, namespaces);
	sv_json_each_member(key, secret, releases) {
		if (!sv_selects_object(search->scan->selection, sv_revision_release(secret)) ||
		    sv_at(site->claims, key))
			continue;
		const json_t *record = sv_job_record_peek(site->job);
		if (!record) {
			sv_findings_gap(site->findings, sv_place_cluster(site->cluster),
					&site->job->record_error);
			return;
		}
		const struct sv_summary *manager =
			sv_release_manager_peek(site->cluster, sv_revision_release(secret));
		struct sv_leftover *leftover = sv_judge_release(
			secret, search->scan->fleet, site->cluster, record,
			manager ? sv_site_gate_peek(site, manager, SV_FEATURE_HELM) : NULL);
		if (leftover && is_left_over(site, key, leftover))
			sv_site_offer(site, leftover);
		else
			sv_leftover_free(leftover);
	}
}
