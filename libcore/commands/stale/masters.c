/* Signs that another management cluster, such as a parent, deploys into a site too. */
#include "commands/stale/fleet_wanted.h"
#include "controller/stamps.h"

enum sv_stamped_for sv_site_stamped_for(struct sv_site *site, const struct sv_stamps *stamps)
{
	if (site->local || sv_stamps_fit_cluster(stamps, site->cluster, false))
		return SV_STAMPED_FOR_SITE;
	if (site->has_own_sveltos)
		return SV_STAMPED_FOR_NEIGHBOUR;
	const struct sv_cluster *other = sv_map_get_peek(&site->search->by_stamp, stamps->cluster);
	if (other && other != site->cluster && !sv_at(site->twins, stamps->cluster))
		json_object_set_new(
			site->twins, stamps->cluster,
			json_boolean(sv_fleet_wanted_is_twin(site->search->wanted, site, other)));
	if (sv_true_at(site->twins, stamps->cluster))
		return SV_STAMPED_FOR_NEIGHBOUR;
	site->other_master =
		"other objects here are stamped for a registration that is not this one";
	return SV_STAMPED_FOR_STRANGER;
}

/* What -n left out of the search is still evidence. Its gaps are not the user's concern. */
static void read_other_namespaces(struct sv_site *site)
{
	sv_auto_findings unasked = {0};
	json_auto_t *objects = sv_site_sweep(site, site->cluster->namespaces, false, &unasked);
	sv_json_each(object, objects) {
		struct sv_stamps stamps = sv_stamps_read(object);
		if (stamps.mark != SV_MARK_COPIED)
			sv_site_stamped_for(site, &stamps);
	}
}

static bool serves(const json_t *arguments, const struct sv_cluster *cluster)
{
	sv_auto_free char *namespace = sv_format("--cluster-namespace=%s", cluster->namespace);
	sv_auto_free char *name = sv_format("--cluster-name=%s", cluster->name);
	return sv_json_has_text(arguments, namespace) && sv_json_has_text(arguments, name);
}

static bool serves_stranger(const struct sv_site *site, const json_t *agent)
{
	const struct sv_fleet *fleet = site->search->scan->fleet;
	sv_json_each(container, sv_at(agent, "spec", "template", "spec", "containers")) {
		const json_t *arguments = sv_at(container, "args");
		if (!sv_json_has_text(arguments, "--current-cluster=managed-cluster") ||
		    serves(arguments, site->cluster))
			continue;
		for (size_t i = 0; i < fleet->cluster_count; i++) {
			if (serves(arguments, fleet->clusters[i]) &&
			    sv_fleet_wanted_is_twin(site->search->wanted, site, fleet->clusters[i]))
				return false;
		}
		return true;
	}
	return false;
}

/* Before v1.14 stamps name no cluster, but each management cluster's agents do. */
static void read_agents(struct sv_site *site)
{
	sv_auto(sv_list_clear) struct sv_list agents = {
		"apps/v1", "Deployment",
		.label_selector = "control-plane in (drift-detection-manager,sveltos-agent)",
		.skip_managed_fields = true};
	sv_api_list(site->api, &agents, 1);
	enum sv_code code = agents.error.code;
	if (code && code != SV_FORBIDDEN && code != SV_NOT_SERVED && code != SV_NOT_IN_SNAPSHOT)
		sv_error_copy(&site->claims_error, &agents.error);
	sv_json_each(agent, agents.items)
		site->has_strange_agent |= serves_stranger(site, agent);
}

const char *sv_site_other_master_peek(struct sv_site *site, bool names_its_cluster)
{
	if (!site->local && !site->other_master && !site->masters_sought) {
		site->masters_sought = true;
		if (site->search->scan->selection->namespace)
			read_other_namespaces(site);
		/* A credential that is confined to some namespaces does not reach the agents. */
		if (!site->other_master && !site->cluster->namespaces)
			read_agents(site);
	}
	if (!site->other_master && site->has_strange_agent && !names_its_cluster)
		return "a Sveltos agent here knows this cluster by another name";
	return site->other_master;
}
