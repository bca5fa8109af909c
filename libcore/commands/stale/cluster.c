/* Searches one managed cluster, and the management cluster's Local objects. */
#include "commands/stale/claims.h"
#include "commands/stale/search.h"
#include "commands/stale/sweep.h"
#include "controller/compat/stamps.h"

static bool pair_nothing(void *context, const struct sv_part *part, const struct sv_wanted *wanted)
{
	(void)context;
	(void)part;
	(void)wanted;
	return false;
}

static struct sv_site site_new(struct sv_job *job, const struct sv_pairing *pairing, bool local)
{
	struct sv_site site = {
		.search = job->context,
		.cluster = job->cluster,
		.job = job,
		.pairing = pairing,
		.findings = job->findings,
		.local = local,
		.twins = json_object(),
		.claims = json_object(),
	};
	for (size_t i = 0; i < pairing->part_count; i++)
		if (pairing->parts[i].desired)
			sv_claims_add(site.claims, pairing->parts[i].desired, local);
	return site;
}

static bool identify(struct sv_site *site, struct sv_error *err)
{
	site->api = sv_client_api_peek(site->job->client, NULL, err);
	if (!site->api || !sv_api_kinds_peek(site->api, err))
		return false;
	sv_auto_error cause = {0};
	bool has_sveltos =
		sv_api_kind_peek(site->api, SV_CONFIG_GROUP "/", "ClusterSummary", &cause);
	/* Without Sveltos' kinds it is not the management cluster, and that need not be asked. */
	if (has_sveltos && !sv_client_is_management(site->job->client, &site->is_management, err))
		return sv_fail_within(err, "cannot tell whether it is the management cluster");
	site->has_own_sveltos = has_sveltos && !site->is_management;
	if (site->has_own_sveltos)
		site->other_master = "this cluster runs a Sveltos of its own";
	return true;
}

/* `*namespaces` is NULL for all. */
static bool choose_scope(const struct sv_site *site, json_t **namespaces, struct sv_error *err)
{
	const json_t *watched = site->cluster->namespaces;
	const char *chosen = site->search->scan->selection->namespace;
	if (chosen && watched && !sv_json_has_text(watched, chosen))
		return sv_fail(
			err, SV_NO_ACCESS,
			"namespace %s is not among its watch-namespaces, so it was not searched",
			chosen);
	*namespaces = chosen ? json_pack("[o]", sv_json_string(chosen)) : json_deep_copy(watched);
	if (watched) {
		sv_auto_free char *names = sv_json_join(*namespaces, ", ");
		sv_findings_note(
			site->findings, sv_place_cluster(site->cluster),
			"under watch-namespaces, namespaced kinds were searched only in %s", names);
	}
	return true;
}

/* False when nothing of the cluster could be read, which is then its one gap. */
static bool search_remote(struct sv_job *job, const struct sv_pairing *pairing)
{
	sv_auto(sv_site_clear) struct sv_site site = site_new(job, pairing, false);
	sv_auto_error err = {0};
	json_auto_t *namespaces = NULL;
	if (!identify(&site, &err) || !choose_scope(&site, &namespaces, &err)) {
		if (job->cluster->pull && !site.api)
			sv_error_wrap(&err,
				      "leftover objects and Classifiers show only in the cluster");
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &err);
		return false;
	}
	const struct sv_selection *selection = job->scan->selection;
	json_auto_t *objects =
		sv_site_sweep(&site, namespaces, selection->namespace && !selection->objects.count,
			      job->findings);
	if (!objects)
		return false;
	sv_job_examined(job);
	sv_findings_count(job->findings, "objects", (json_int_t)json_array_size(objects));
	sv_site_judge_objects(&site, objects);
	sv_site_judge_releases(&site, namespaces);
	sv_site_judge_copies(&site);
	sv_site_finish(&site);
	return true;
}

static void search_local(struct sv_job *job, const struct sv_pairing *pairing, const char *stamp,
			 struct sv_api *management)
{
	sv_auto(sv_site_clear) struct sv_site site = site_new(job, pairing, true);
	site.api = management;
	json_auto_t *objects = json_deep_copy(sv_at(site.search->local_objects, stamp));
	sv_site_judge_objects(&site, objects);
	sv_site_finish(&site);
}

void sv_search_cluster(struct sv_job *job)
{
	const struct sv_search *search = job->context;
	const struct sv_cluster *cluster = job->cluster;
	sv_auto_pairing pairing = sv_job_pair(
		job, (const struct sv_summary *const *)cluster->summaries, cluster->summary_count,
		(struct sv_pairing_options){SV_HELM_STORED, pair_nothing});
	bool reached = search_remote(job, &pairing);
	sv_auto_free char *stamp = sv_cluster_stamp(cluster);
	bool has_local = sv_at(search->local_objects, stamp);
	if (has_local)
		search_local(job, &pairing, stamp, sv_client_management_peek(job->client));
	for (size_t i = 0; (reached || has_local) && i < pairing.part_count; i++)
		if (pairing.parts[i].summary->selected)
			sv_site_report_unrendered(job->findings, &pairing.parts[i]);
}

void sv_search_local_objects(struct sv_search *search)
{
	struct sv_scan *scan = search->scan;
	json_auto_t *expected = json_object();
	for (size_t c = 0; c < scan->fleet->cluster_count; c++) {
		const struct sv_cluster *cluster = scan->fleet->clusters[c];
		for (size_t i = 0; i < cluster->summary_count; i++) {
			const struct sv_summary *summary = cluster->summaries[i];
			if (summary->selected &&
			    sv_spec_deploys_locally(summary->spec, SV_FEATURE_COUNT))
				sv_sweep_expect(expected, summary);
		}
	}
	const char *chosen = scan->selection->namespace;
	json_auto_t *namespaces = chosen ? json_pack("[o]", sv_json_string(chosen)) : NULL;
	sv_auto_lease lease = sv_cache_lease(scan->access.cache);
	struct sv_sweep sweep = {lease.api,
				 namespaces,
				 chosen && !scan->selection->objects.count,
				 SV_STAMPED_SELECTOR,
				 expected,
				 "grant list on them, as profiles deploy Local objects"};
	json_auto_t *found = sv_sweep_run(&sweep, search->findings, SV_MANAGEMENT);
	sv_json_each(object, found) {
		const char *stamp = sv_object_annotation(object, SV_KEY("clustersummary"));
		if (sv_compat_is_local(object))
			json_array_append(sv_json_ensure_array_peek(search->local_objects, stamp),
					  object);
	}
}

void sv_search_abandoned_local_objects(struct sv_search *search)
{
	struct sv_scan *scan = search->scan;
	sv_auto(sv_api_closep) struct sv_api *management =
		sv_api_open(scan->access.management, &scan->access.options);
	struct sv_job job = {scan, .context = search, .findings = search->findings};
	sv_json_each_member(stamp, objects, search->local_objects) {
		if (!sv_map_get_peek(&search->by_stamp, stamp) && sv_search_covers(search, stamp))
			search_local(&job, &(struct sv_pairing){0}, stamp, management);
	}
}
