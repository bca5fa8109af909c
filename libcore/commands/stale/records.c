/* Sveltos' bookkeeping whose owner is gone, in the management cluster and in managed ones. */
#include "base/text.h"
#include "commands/stale/claims.h"
#include "commands/stale/search.h"
#include "commands/stale/sweep.h"
#include "fleet/identity.h"
#include "judge/stale/proofs.h"
#include "judge/stale/record.h"
#include "report/gaps.h"

/* Only a GET proves it: the index may be narrowed, and is older than the record's list. */
static bool is_gone(const struct sv_search *search, struct sv_ref owner,
		    struct sv_findings *findings)
{
	const struct sv_fleet *fleet = search->scan->fleet;
	if (!*owner.name || (sv_equal(owner.kind, "ClusterSummary") &&
			     sv_fleet_summary_peek(fleet, owner.namespace, owner.name)))
		return false;
	sv_auto_error err = {0};
	if (sv_cache_get_peek(search->scan->access.cache, owner, &err))
		return false;
	if (!sv_error_is_absence(&err))
		sv_findings_gap(findings, SV_MANAGEMENT, &err);
	return sv_error_is_absence(&err);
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

/* NULL when the record names none that is registered. */
static const struct sv_cluster *cluster_of(const struct sv_fleet *fleet,
					   const struct sv_record_links *links)
{
	if (!*links->cluster_name && sv_equal(links->owner.kind, "ClusterSummary"))
		return mirrored_cluster(fleet, links->owner);
	return sv_fleet_cluster_peek(fleet, links->cluster_type, links->cluster_namespace,
				     links->cluster_name);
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
static bool is_about_management(const struct sv_scan *scan, const struct sv_record_links *links,
				struct sv_error *err)
{
	bool same = false;
	for (size_t i = 0; !same && i < scan->fleet->cluster_count; i++) {
		if (!is_about(links, scan->fleet->clusters[i]))
			continue;
		sv_auto(sv_cluster_client_freep) struct sv_cluster_client *client =
			sv_cluster_client_new(&scan->access, scan->fleet->clusters[i]);
		sv_client_is_management(client, &same, err);
	}
	return same;
}

static void judge_record(struct sv_site *site, const json_t *record)
{
	const struct sv_scan *scan = site->search->scan;
	struct sv_record_links links = sv_record_links(record);
	const struct sv_cluster *cluster = cluster_of(scan->fleet, &links);
	bool selected = cluster ? cluster->selected
				: sv_search_covers(site->search, sv_object_name(record));
	if (!selected || !sv_selects_object(scan->selection, sv_ref_of(record)) ||
	    !is_gone(site->search, links.owner, site->findings))
		return;
	sv_auto_error unknown = {0};
	bool doubted = sv_record_may_be_agents(record, scan->fleet) &&
		       !is_about_management(scan, &links, &unknown);
	/* That its owner is not here says nothing: it is in the parent. */
	if (doubted && !unknown.code && sv_equal(links.owner.kind, "ClusterSummary")) {
		if (!scan->selection->profiles.count)
			sv_findings_note(
				site->findings, sv_place_cluster(site->cluster),
				"the ResourceSummaries in %s that another management cluster "
				"keeps here were left out",
				sv_object_namespace(record));
		return;
	}
	struct sv_ref owner = links.owner;
	sv_auto_free char *profile =
		sv_ends(owner.kind, "Profile")
			? sv_profile_id(owner.kind, owner.namespace, owner.name)
			: NULL;
	struct sv_place place = sv_place_cluster(cluster);
	place.profile = profile;
	place.in_management = true;
	struct sv_leftover *leftover = sv_judge_record(place, record);
	sv_prove_record(leftover,
			doubted ? "an agent keeps it, and nothing shows that the agent is ours"
				: NULL,
			NULL);
	sv_site_offer(site, leftover);
}

/* Where -c names the namespaces, the rest of the fleet's records are not read. */
static json_t *record_namespaces(const struct sv_search *search)
{
	const struct sv_scan *scan = search->scan;
	if (scan->selection->namespace)
		return json_pack("[o]", sv_json_string(scan->selection->namespace));
	json_t *namespaces = scan->selection->clusters.count ? json_array() : NULL;
	for (size_t i = 0; namespaces && i < scan->fleet->cluster_count; i++)
		if (scan->fleet->clusters[i]->selected)
			sv_json_add_unique(namespaces, scan->fleet->clusters[i]->namespace);
	return namespaces;
}

void sv_search_records(const struct sv_search *search)
{
	struct sv_scan *scan = search->scan;
	json_auto_t *namespaces = record_namespaces(search);
	sv_auto_lists lists = {0};
	for (const struct sv_record_kind *kind = sv_record_kinds; kind->kind; kind++) {
		struct sv_list list = {kind->api_version, kind->kind,
				       .metadata_only = !kind->needs_spec,
				       .skip_managed_fields = true};
		sv_lists_add_scoped(&lists, list, namespaces);
	}
	sv_cache_list(scan->access.cache, lists.all, lists.count);
	sv_auto(sv_site_clear) struct sv_site site = {search, .findings = search->findings,
						      .local = true};
	for (size_t i = 0; i < lists.count; i++) {
		const struct sv_list *list = &lists.all[i];
		if (list->error.code && list->error.code != SV_NOT_SERVED)
			sv_findings_gap(search->findings, SV_MANAGEMENT, &list->error);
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
	bool confined = sv_gap_is_out_of_scope(site->cluster, &copies.error);
	if (copies.error.code != SV_NOT_SERVED &&
	    (!confined || (site->cluster->pull && !namespace)))
		sv_findings_gap(site->findings, sv_place_cluster(site->cluster), &copies.error);
	return NULL;
}

static void offer_copy(struct sv_site *site, struct sv_leftover *leftover, bool names_its_cluster)
{
	sv_prove_record(leftover, sv_site_other_master_peek(site, names_its_cluster),
			sv_claims_holder_peek(site->claims, leftover->finding.place.object));
	sv_site_offer(site, leftover);
}

static void judge_classifiers(struct sv_site *site)
{
	json_auto_t *copies = list_copies(site, "Classifier", NULL);
	sv_json_each(copy, copies) {
		if (sv_selects_object(site->search->scan->selection, sv_ref_of(copy)) &&
		    sv_object_has_annotation(copy, SV_KEY("deployed-by-sveltos")) &&
		    is_gone(site->search, sv_ref_of(copy), site->findings))
			offer_copy(site, sv_judge_classifier(site->cluster, copy), false);
	}
}

static void judge_resource_summaries(struct sv_site *site)
{
	const struct sv_cluster *cluster = site->cluster;
	json_auto_t *all =
		list_copies(site, "ResourceSummary", site->search->scan->fleet->install.namespace);
	sv_json_each(record, all) {
		struct sv_record_links links = sv_record_links(record);
		if (sv_selects_object(site->search->scan->selection, sv_ref_of(record)) &&
		    is_about(&links, cluster) && is_gone(site->search, links.owner, site->findings))
			offer_copy(site, sv_judge_record(sv_place_cluster(site->cluster), record),
				   true);
	}
}

static bool has_copies(const struct sv_site *site, enum sv_role role)
{
	const struct sv_install *install = &site->search->scan->fleet->install;
	return site->cluster->pull ||
	       sv_install_agent_mode(install, role, site->cluster->shard) != SV_AGENTLESS;
}

/* Whether sv_search_records() reads the namespace where an agent keeps its reports. */
static bool covers_agent_namespace(const struct sv_search *search)
{
	json_auto_t *namespaces = record_namespaces(search);
	return !namespaces || sv_json_has_text(namespaces, search->scan->fleet->install.namespace);
}

void sv_site_judge_copies(struct sv_site *site)
{
	/* Where Sveltos runs, the originals carry the copies' annotation. */
	if (site->has_own_sveltos)
		sv_findings_note(site->findings, sv_place_cluster(site->cluster),
				 "it runs a Sveltos of its own, whose objects and Classifiers were "
				 "left out");
	if (site->has_own_sveltos || site->search->scan->selection->profiles.count)
		return;
	if (!site->is_management && has_copies(site, SV_ROLE_CLASSIFIER))
		judge_classifiers(site);
	if (has_copies(site, SV_ROLE_ADDONS) &&
	    !(site->is_management && covers_agent_namespace(site->search)))
		judge_resource_summaries(site);
}
