/* What every part of the search does with a site. */
#include "commands/stale/claims.h"
#include "commands/stale/search.h"
#include "commands/stale/sweep.h"
#include "controller/compat/stamps.h"
#include "fleet/identity.h"
#include "report/gaps.h"
#include "scan/gates.h"

void sv_site_report_unrendered(struct sv_findings *findings, const struct sv_part *part)
{
	if (part->unreached.code)
		sv_findings_read_gap(findings, part->summary, sv_place_summary(part->summary),
				     false, &part->unreached);
	for (size_t i = 0; part->desired && i < part->desired->problem_count; i++) {
		const struct sv_problem *problem = &part->desired->problems[i];
		if (sv_problem_hides_releases(problem) || part->summary->cluster->pull)
			sv_findings_gap(findings, sv_place_feature(part->summary, part->feature),
					&problem->error);
	}
}

static void gate_free(void *gate)
{
	sv_gate_clear(gate);
	free(gate);
}

void sv_site_clear(struct sv_site *site)
{
	json_decref(site->twins);
	json_decref(site->claims);
	sv_map_clear(&site->registrations, NULL);
	for (size_t i = 0; i < site->found_count; i++)
		sv_leftover_free(site->found[i]);
	free(site->found);
	sv_map_clear(&site->gates, gate_free);
	sv_error_clear(&site->claims_error);
	sv_error_clear(&site->record_error);
}

json_t *sv_site_sweep(const struct sv_site *site, const json_t *namespaces, bool namespaced_only,
		      struct sv_findings *findings)
{
	const struct sv_cluster *cluster = site->cluster;
	json_auto_t *expected = cluster->namespaces ? json_object() : NULL;
	for (size_t i = 0; expected && i < cluster->summary_count; i++)
		sv_sweep_expect(expected, cluster->summaries[i]);
	struct sv_sweep sweep = {
		.api = site->api,
		.namespaces = namespaces,
		.namespaced_only = namespaced_only,
		.label_selector = SV_STAMPED_SELECTOR,
		.expected = expected,
		.advice = expected ? "grant list on them"
				   : "grant list on them or, if the credential is meant for a few "
				     "namespaces, name those in the cluster's " SV_WATCH_NAMESPACES
				     " annotation",
	};
	json_auto_t *found = sv_sweep_run(&sweep, findings, sv_place_cluster(cluster));
	json_t *remote = found ? json_array() : NULL;
	sv_json_each(object, found)
		if (!sv_compat_is_local(object) || !(site->is_management || site->has_own_sveltos))
			json_array_append(remote, object);
	return remote;
}

/* Delete checks guard a withdrawal and each Helm uninstall, but not the pruning of an object. */
const struct sv_gate *sv_site_gate_peek(struct sv_site *site, const struct sv_summary *summary,
					enum sv_feature feature)
{
	sv_auto_free char *key = sv_format("%s %d", summary->name, feature);
	struct sv_gate *gate = sv_map_get_peek(&site->gates, key);
	if (gate)
		return gate;
	gate = sv_alloc(1, sizeof(*gate));
	sv_map_put(&site->gates, key, gate);
	if (!summary->deleting)
		*gate = sv_job_gate(site->job, summary, feature, SV_GATE_DEPLOY);
	if (gate->closed || (!summary->deleting && feature != SV_FEATURE_HELM))
		return gate;
	sv_auto_gate deletion = sv_job_gate(site->job, summary, feature, SV_GATE_DELETE);
	if (deletion.clause) {
		sv_gate_clear(gate);
		*gate = (struct sv_gate){deletion.closed, sv_copy(deletion.clause)};
	}
	return gate;
}

bool sv_search_names_objects(const struct sv_search *search)
{
	const struct sv_patterns *objects = &search->scan->selection->objects;
	for (size_t i = 0; i < objects->count; i++)
		if (!objects->all[i].kind)
			return false;
	return objects->count && search->one_cluster;
}

bool sv_search_covers(const struct sv_search *search, const char *key)
{
	const struct sv_selection *selection = search->scan->selection;
	return !selection->clusters.count && !selection->labels && sv_selects_shard(selection, key);
}

bool sv_search_is_kept_for(const struct sv_search *search, const struct sv_cluster *cluster,
			   struct sv_ref ref)
{
	return sv_accepted_protects(search->scan->run->rules.accepted,
				    (struct sv_place){cluster->id, cluster->type, .object = ref});
}

void sv_site_offer(struct sv_site *site, struct sv_leftover *leftover)
{
	if (sv_selects_profile_id(site->search->scan->selection, leftover->finding.place.profile))
		*SV_APPEND(site->found, site->found_count) = leftover;
	else
		sv_leftover_free(leftover);
}
