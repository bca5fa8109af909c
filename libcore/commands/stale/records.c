/* Sveltos' bookkeeping whose owner is gone, in the management cluster and in managed ones. */
#include "base/text.h"
#include "commands/stale/claims.h"
#include "commands/stale/search.h"
#include "commands/stale/sweep.h"
#include "judge/stale/proofs.h"
#include "judge/stale/record.h"

/* Only a GET proves it: the index may be narrowed, and is older than the record's list. */
static bool is_gone(const struct sv_search *search, struct sv_ref owner, struct sv_report *report)
{
	const struct sv_fleet *fleet = search->run->fleet;
	if (!*owner.name || (sv_equal(owner.kind, "ClusterSummary") &&
			     sv_fleet_summary_peek(fleet, owner.namespace, owner.name)))
		return false;
	sv_auto_error err = {0};
	if (sv_cache_get_peek(search->run->access.cache, owner, &err))
		return false;
	if (err.code != SV_NOT_FOUND && err.code != SV_NOT_SERVED)
		sv_report_gap(report, sv_place_management(), &err);
	return err.code == SV_NOT_FOUND || err.code == SV_NOT_SERVED;
}

/*
 * A pull-mode mirror has no labels, and its summary is gone: only that one's name is left, which
 * is PROFILE-sveltos-CLUSTER. It places the finding, and is no part of the proof.
 */
static const struct sv_cluster *mirrored_cluster(const struct sv_fleet *fleet, struct sv_ref owner)
{
	static const char infix[] = "-sveltos-";
	const struct sv_cluster *found = NULL;
	for (const char *at = strstr(owner.name, infix); at; at = strstr(at + 1, infix)) {
		const struct sv_cluster *cluster = sv_fleet_cluster_peek(
			fleet, "Sveltos", owner.namespace, at + strlen(infix));
		if (!cluster || !cluster->pull)
			continue;
		if (found)
			return NULL;
		found = cluster;
	}
	return found;
}

/* NULL when the record's cluster is not selected. */
static json_t *place_of(const struct sv_search *search, const json_t *record,
			const struct sv_record_links *links)
{
	const struct sv_cluster *cluster =
		sv_fleet_cluster_peek(search->run->fleet, links->cluster_type,
				      links->cluster_namespace, links->cluster_name);
	if (!*links->cluster_name && sv_equal(links->owner.kind, "ClusterSummary"))
		cluster = mirrored_cluster(search->run->fleet, links->owner);
	if (cluster ? !cluster->selected : !sv_search_covers(search, sv_object_name(record)))
		return NULL;
	json_t *place = cluster ? sv_place_cluster(cluster) : sv_place_management();
	struct sv_ref owner = links->owner;
	if (sv_ends(owner.kind, "Profile"))
		json_object_set_new(place, "profile",
				    sv_json_format("%s/%s%s%s", owner.kind, owner.namespace,
						   *owner.namespace ? "/" : "", owner.name));
	json_object_set_new(place, "inManagement", json_true());
	return place;
}

/* Old agents' ResourceSummaries name only their ClusterSummary, which is PROFILE-TYPE-CLUSTER. */
static bool is_about(const struct sv_record_links *links, const struct sv_cluster *cluster)
{
	sv_auto_free char *type = sv_lower(cluster->type);
	sv_auto_free char *suffix = sv_format("-%s-%s", type, cluster->name);
	return sv_equal(links->cluster_namespace, cluster->namespace) &&
	       (*links->cluster_name ? sv_equal(links->cluster_name, cluster->name)
				     : sv_ends(links->owner.name, suffix));
}

/* Whether the record is about a registration of the management cluster; if unknown, sets `err`. */
static bool is_about_management(const struct sv_run *run, const struct sv_record_links *links,
				struct sv_error *err)
{
	bool same = false;
	for (size_t i = 0; !same && i < run->fleet->cluster_count; i++) {
		if (!is_about(links, run->fleet->clusters[i]))
			continue;
		sv_auto(sv_cluster_client_freep) struct sv_cluster_client *client =
			sv_cluster_client_new(&run->access, run->fleet->clusters[i]);
		sv_client_is_management(client, &same, err);
	}
	return same;
}

static void judge_record(struct sv_site *site, const json_t *record)
{
	const struct sv_run *run = site->search->run;
	struct sv_record_links links = sv_record_links(record);
	json_auto_t *place = place_of(site->search, record, &links);
	if (!place || !sv_selects_object(run->selection, sv_ref_of(record)) ||
	    !is_gone(site->search, links.owner, site->report))
		return;
	sv_auto_error unknown = {0};
	bool doubted = sv_record_may_be_agents(record, run->fleet) &&
		       !is_about_management(run, &links, &unknown);
	/* That its owner is not here says nothing: it is in the parent. */
	if (doubted && !unknown.code && sv_equal(links.owner.kind, "ClusterSummary")) {
		if (!run->selection->profiles.count)
			sv_report_note(
				site->report, sv_site_place(site),
				"the ResourceSummaries in %s that another management cluster "
				"keeps here were left out",
				sv_object_namespace(record));
		return;
	}
	struct sv_leftover *leftover = sv_judge_record(json_incref(place), record);
	sv_prove_record(leftover,
			doubted ? "an agent keeps it, and nothing shows that the agent is ours"
				: NULL,
			NULL);
	sv_site_offer(site, leftover);
}

/* Where -c names the namespaces, the rest of the fleet's records are not read. */
static json_t *record_namespaces(const struct sv_search *search)
{
	const struct sv_run *run = search->run;
	if (run->selection->namespace)
		return json_pack("[o]", sv_json_string(run->selection->namespace));
	json_t *namespaces = run->selection->clusters.count ? json_array() : NULL;
	for (size_t i = 0; namespaces && i < run->fleet->cluster_count; i++) {
		if (run->fleet->clusters[i]->selected)
			sv_json_add_unique(namespaces, run->fleet->clusters[i]->namespace);
	}
	return namespaces;
}

void sv_search_records(const struct sv_search *search)
{
	struct sv_run *run = search->run;
	json_auto_t *namespaces = record_namespaces(search);
	sv_auto_lists lists = {0};
	for (const struct sv_record_kind *kind = sv_record_kinds; kind->kind; kind++) {
		struct sv_list list = {kind->api_version, kind->kind,
				       .metadata_only = !kind->needs_spec,
				       .skip_managed_fields = true};
		sv_lists_add_scoped(&lists, list, namespaces);
	}
	sv_cache_list(run->access.cache, lists.all, lists.count);
	sv_auto(sv_site_clear) struct sv_site site = {search, .report = run->report, .local = true};
	for (size_t i = 0; i < lists.count; i++) {
		const struct sv_list *list = &lists.all[i];
		if (list->error.code && list->error.code != SV_NOT_SERVED)
			sv_report_gap(run->report, sv_place_management(), &list->error);
		sv_json_each(record, list->items)
			judge_record(&site, record);
	}
	sv_site_finish(&site);
}

/* A credential that is confined to some namespaces is not expected to reach these. */
static json_t *list_copies(const struct sv_site *site, const char *kind, const char *namespace)
{
	sv_auto(sv_list_clear) struct sv_list copies = {SV_LIB_API, kind, namespace,
							.metadata_only = true};
	if (sv_api_list(site->api, &copies, 1))
		return json_incref(copies.items);
	enum sv_code code = copies.error.code;
	bool confined = site->cluster->namespaces && (code == SV_FORBIDDEN || code == SV_NO_ACCESS);
	if (code != SV_NOT_SERVED && (!confined || (site->cluster->pull && !namespace)))
		sv_report_gap(site->report, sv_site_place(site), &copies.error);
	return NULL;
}

static void offer_copy(struct sv_site *site, struct sv_leftover *leftover, bool names_its_cluster)
{
	sv_prove_record(leftover, sv_site_other_master_peek(site, names_its_cluster),
			sv_claims_holder_peek(site->claims, sv_leftover_ref(leftover)));
	sv_site_offer(site, leftover);
}

static void judge_classifiers(struct sv_site *site)
{
	json_auto_t *copies = list_copies(site, "Classifier", NULL);
	sv_json_each(copy, copies) {
		if (sv_selects_object(site->search->run->selection, sv_ref_of(copy)) &&
		    sv_object_has_annotation(copy, SV_KEY("deployed-by-sveltos")) &&
		    is_gone(site->search, sv_ref_of(copy), site->report))
			offer_copy(site, sv_judge_classifier(site->cluster, copy), false);
	}
}

static void judge_resource_summaries(struct sv_site *site)
{
	const struct sv_cluster *cluster = site->cluster;
	json_auto_t *all =
		list_copies(site, "ResourceSummary", site->search->run->fleet->install.namespace);
	sv_json_each(record, all) {
		struct sv_record_links links = sv_record_links(record);
		if (sv_selects_object(site->search->run->selection, sv_ref_of(record)) &&
		    is_about(&links, cluster) && is_gone(site->search, links.owner, site->report))
			offer_copy(site, sv_judge_record(sv_site_place(site), record), true);
	}
}

static bool has_copies(const struct sv_site *site, enum sv_role role)
{
	const struct sv_install *install = &site->search->run->fleet->install;
	return site->cluster->pull ||
	       sv_install_agent_mode(install, role, site->cluster->shard) != SV_AGENTLESS;
}

/* Whether sv_search_records() reads the namespace where an agent keeps its reports. */
static bool covers_agent_namespace(const struct sv_search *search)
{
	json_auto_t *namespaces = record_namespaces(search);
	return !namespaces || sv_json_has_text(namespaces, search->run->fleet->install.namespace);
}

void sv_site_judge_copies(struct sv_site *site)
{
	/* Where Sveltos runs, the originals carry the copies' annotation. */
	if (site->has_own_sveltos)
		sv_report_note(site->report, sv_site_place(site),
			       "it runs a Sveltos of its own, whose objects and Classifiers were "
			       "left out");
	if (site->has_own_sveltos || site->search->run->selection->profiles.count)
		return;
	if (!site->is_management && has_copies(site, SV_ROLE_CLASSIFIER))
		judge_classifiers(site);
	if (has_copies(site, SV_ROLE_ADDONS) &&
	    !(site->is_management && covers_agent_namespace(site->search)))
		judge_resource_summaries(site);
}
