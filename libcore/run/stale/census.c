#include "run/stale/census.h"

#include "base/pool.h"
#include "base/text.h"
#include "fleet/spec_copy.h"
#include "run/stale/claims.h"

struct address {
	const struct sv_cluster *cluster;
	char *server;
	char *identity; /* NULL until a probe succeeds */
	bool probed;
	struct sv_error fault;
};

struct sv_census {
	struct sv_run *run;
	struct sv_renderer *renderer;
	pthread_mutex_t lock;
	bool taken;
	struct sv_error error;
	struct sv_filter *everything;
	struct sv_fleet *fleet;
	struct sv_matcher *matcher;
	struct address *addresses; /* as the fleet's clusters */
	json_t *local_claims;
	json_t *unplaced; /* as keys, the profiles on pull-mode clusters that were not identified */
};

struct sv_census *sv_census_new(struct sv_run *run, struct sv_renderer *renderer)
{
	struct sv_census *census = sv_alloc(1, sizeof(*census));
	census->run = run;
	census->renderer = renderer;
	census->unplaced = json_object();
	pthread_mutex_init(&census->lock, NULL);
	return census;
}

void sv_census_free(struct sv_census *census)
{
	for (size_t i = 0; census->addresses && i < census->fleet->cluster_count; i++) {
		free(census->addresses[i].server);
		free(census->addresses[i].identity);
		sv_error_clear(&census->addresses[i].fault);
	}
	free(census->addresses);
	json_decref(census->local_claims);
	json_decref(census->unplaced);
	sv_matcher_free(census->matcher);
	sv_fleet_free(census->fleet);
	sv_filter_free(census->everything);
	sv_error_clear(&census->error);
	pthread_mutex_destroy(&census->lock);
	free(census);
}

static void probe(struct address *address, struct sv_visit *visit)
{
	sv_auto_error ignored = {0}; /* its address must then do */
	address->identity = sv_copy(sv_visit_identity_peek(visit, &ignored));
	address->probed = true;
}

/* Clusters that the user did not select are not contacted: their kubeconfigs give the address. */
static void find_address(void *context, size_t index)
{
	struct sv_census *census = context;
	struct address *address = &census->addresses[index];
	const struct sv_cluster *cluster = census->fleet->clusters[index];
	sv_auto(sv_visit_endp) struct sv_visit *visit =
		sv_visit_begin(&census->run->access, cluster);
	sv_auto_error err = {0};
	address->cluster = cluster;
	address->server = sv_copy(sv_visit_server_peek(visit));
	if (!sv_visit_api_peek(visit, NULL, &err) && err.code != SV_NO_ACCESS &&
	    err.code != SV_FORBIDDEN && !census->run->access.snapshot)
		sv_error_copy(&address->fault, &err);
	const struct sv_cluster *known = sv_fleet_cluster_peek(census->run->fleet, cluster->type,
							       cluster->namespace, cluster->name);
	if (known && known->selected && !known->down)
		probe(address, visit);
}

static void note_unplaced(struct sv_census *census, const struct address *address)
{
	const struct sv_cluster *cluster = address->cluster;
	for (size_t i = 0; cluster->pull && !address->identity && i < cluster->summary_count; i++)
		json_object_set_new(census->unplaced, cluster->summaries[i]->profile->id,
				    json_true());
}

/* With the lock held. */
static void take(struct sv_census *census)
{
	if (census->taken)
		return;
	census->taken = true;
	struct sv_store *store = census->run->access.store;
	census->everything = sv_filter_new(NULL, false, &census->error);
	census->fleet =
		sv_fleet_load(store, census->everything, SV_EXTENT_EVERYTHING, &census->error);
	if (!census->fleet)
		return;
	size_t count = census->fleet->cluster_count;
	census->matcher = sv_matcher_new(census->fleet, store);
	census->addresses = sv_alloc(count, sizeof(*census->addresses));
	sv_pool_run(count, census->run->concurrency, find_address, NULL, census);
	for (size_t i = 0; i < count; i++) {
		note_unplaced(census, &census->addresses[i]);
		if (census->addresses[i].fault.code)
			sv_error_copy(&census->error, &census->addresses[i].fault);
	}
	const struct sv_error *unread = census->fleet->clusters_unread.code
						? &census->fleet->clusters_unread
						: &census->fleet->profiles_unread;
	if (unread->code)
		sv_error_copy(&census->error, unread);
}

bool sv_census_is_unplaced(const struct sv_census *census, const struct sv_profile *profile)
{
	return sv_at(census->unplaced, profile->id);
}

static bool is_same_registration(const struct sv_cluster *left, const struct sv_cluster *right)
{
	return left && sv_equal(left->id, right->id) && sv_equal(left->type, right->type);
}

struct place {
	const char *server;
	const char *identity;
};

static struct place place_of(const struct sv_census *census, const struct sv_site *site)
{
	sv_auto_error ignored = {0}; /* the address must then do */
	const struct sv_access *access = &census->run->access;
	if (!site->local)
		return (struct place){sv_visit_server_peek(site->visit),
				      sv_visit_identity_peek(site->visit, &ignored)};
	const json_t *home = sv_store_get_peek(
		access->store, (struct sv_ref){"v1", "Namespace", "", "kube-system"}, &ignored);
	return (struct place){sv_endpoint_server_peek(access->management),
			      sv_text_at(home, "metadata", "uid")};
}

static bool is_at(const struct address *address, struct place place)
{
	return (*place.server && sv_equal(address->server, place.server)) ||
	       (!sv_empty(place.identity) && sv_equal(address->identity, place.identity));
}

bool sv_census_is_twin(struct sv_census *census, const struct sv_site *site,
		       const struct sv_cluster *other)
{
	struct place place = place_of(census, site);
	bool twin = false;
	pthread_mutex_lock(&census->lock);
	take(census);
	for (size_t i = 0; census->addresses && i < census->fleet->cluster_count; i++) {
		struct address *address = &census->addresses[i];
		if (!is_same_registration(other, address->cluster))
			continue;
		if (!is_at(address, place) && !address->probed) {
			sv_auto(sv_visit_endp) struct sv_visit *visit =
				sv_visit_begin(&census->run->access, address->cluster);
			probe(address, visit);
		}
		twin = is_at(address, place);
	}
	pthread_mutex_unlock(&census->lock);
	return twin;
}

/* What its summaries want, and what profiles are about to put into them. */
static void claim_for(const struct sv_census *census, const struct sv_cluster *cluster,
		      struct sv_api *api, bool local, json_t *claims)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		sv_claims_render(claims, census->renderer, cluster->summaries[i], api, local);
	for (size_t i = 0; i < census->fleet->profile_count; i++) {
		const struct sv_profile *profile = census->fleet->profiles[i];
		const struct sv_summary *present = sv_cluster_summary_peek(cluster, profile);
		sv_auto_error doubt = {0};
		bool matches = false;
		if (!cluster->object || (present && !sv_summary_is_outdated(present)) ||
		    (sv_matcher_test(census->matcher, profile, cluster, &matches, &doubt) &&
		     !matches))
			continue;
		sv_auto(sv_summary_freep) struct sv_summary *next =
			sv_summary_propose(profile, cluster);
		sv_claims_render(claims, census->renderer, next, api, local);
	}
}

/* With the lock held. */
static const json_t *local_claims_peek(struct sv_census *census, struct sv_api *management)
{
	if (census->local_claims)
		return census->local_claims;
	census->local_claims = json_object();
	for (size_t i = 0; i < census->fleet->cluster_count; i++)
		claim_for(census, census->fleet->clusters[i], management, true,
			  census->local_claims);
	return census->local_claims;
}

void sv_census_widen_claims(struct sv_census *census, struct sv_site *site)
{
	if (site->claims_widened)
		return;
	site->claims_widened = true;
	struct place place = place_of(census, site);
	sv_auto_free const struct sv_cluster **here = NULL;
	size_t count = 0;
	pthread_mutex_lock(&census->lock);
	take(census);
	for (size_t i = 0; census->addresses && i < census->fleet->cluster_count; i++) {
		const struct address *address = &census->addresses[i];
		if (is_at(address, place) ||
		    (!site->local && is_same_registration(site->cluster, address->cluster)))
			*SV_APPEND(here, count) = address->cluster;
	}
	if (census->fleet && (site->local || site->is_management))
		site->local_claims = local_claims_peek(
			census, site->local ? site->api : sv_visit_management_peek(site->visit));
	if (census->error.code)
		sv_error_copy(&site->claims_error, &census->error);
	pthread_mutex_unlock(&census->lock);
	for (size_t i = 0; i < count; i++)
		claim_for(census, here[i], site->api, false, site->claims);
}
