#include "commands/stale/fleet_wanted.h"

#include "base/pool.h"
#include "base/text.h"
#include "commands/stale/claims.h"
#include "controller/spec_copy.h"

struct address {
	const struct sv_cluster *cluster;
	char *server;
	char *identity; /* NULL until a probe succeeds */
	bool probed;
	struct sv_error fault;
	json_t *wishes; /* claims made without its server; NULL until they are needed */
	bool record_unread;
};

struct sv_fleet_wanted {
	struct sv_run *run;
	struct sv_renderer *renderer;
	pthread_mutex_t lock;
	bool taken;
	struct sv_error error;
	struct sv_selection *everything;
	struct sv_fleet *fleet;
	struct sv_matcher *matcher;
	struct sv_records *records;
	struct address *addresses; /* as the fleet's clusters */
	json_t *local_claims;
	struct sv_error local_record_error;
	json_t *unplaced; /* as keys, the profiles on pull-mode clusters that were not identified */
};

struct sv_fleet_wanted *sv_fleet_wanted_new(struct sv_run *run, struct sv_renderer *renderer)
{
	struct sv_fleet_wanted *wanted = sv_alloc(1, sizeof(*wanted));
	wanted->run = run;
	wanted->renderer = renderer;
	wanted->unplaced = json_object();
	pthread_mutex_init(&wanted->lock, NULL);
	return wanted;
}

void sv_fleet_wanted_free(struct sv_fleet_wanted *wanted)
{
	for (size_t i = 0; wanted->addresses && i < wanted->fleet->cluster_count; i++) {
		free(wanted->addresses[i].server);
		free(wanted->addresses[i].identity);
		sv_error_clear(&wanted->addresses[i].fault);
		json_decref(wanted->addresses[i].wishes);
	}
	free(wanted->addresses);
	json_decref(wanted->local_claims);
	json_decref(wanted->unplaced);
	sv_error_clear(&wanted->local_record_error);
	sv_records_free(wanted->records);
	sv_matcher_free(wanted->matcher);
	sv_fleet_free(wanted->fleet);
	sv_selection_free(wanted->everything);
	sv_error_clear(&wanted->error);
	pthread_mutex_destroy(&wanted->lock);
	free(wanted);
}

static void probe(struct address *address, struct sv_cluster_client *client)
{
	sv_auto_error ignored = {0}; /* its address must then do */
	address->identity = sv_copy(sv_client_identity_peek(client, &ignored));
	address->probed = true;
}

/* A cluster that is not selected is contacted only later, and only if it has a say. */
static void find_address(void *context, size_t index)
{
	struct sv_fleet_wanted *wanted = context;
	struct address *address = &wanted->addresses[index];
	const struct sv_cluster *cluster = wanted->fleet->clusters[index];
	sv_auto(sv_cluster_client_freep) struct sv_cluster_client *client =
		sv_cluster_client_new(&wanted->run->access, cluster);
	sv_auto_error err = {0};
	address->cluster = cluster;
	address->server = sv_copy(sv_client_server_peek(client));
	if (!sv_client_api_peek(client, NULL, &err) && err.code != SV_NO_ACCESS &&
	    err.code != SV_FORBIDDEN && !wanted->run->access.snapshot)
		sv_error_copy(&address->fault, &err);
	const struct sv_cluster *known = sv_fleet_cluster_peek(wanted->run->fleet, cluster->type,
							       cluster->namespace, cluster->name);
	if (known && known->selected && !known->down)
		probe(address, client);
}

static void note_unplaced(struct sv_fleet_wanted *wanted, const struct address *address)
{
	const struct sv_cluster *cluster = address->cluster;
	for (size_t i = 0; cluster->pull && !address->identity && i < cluster->summary_count; i++)
		json_object_set_new(wanted->unplaced, cluster->summaries[i]->profile->id,
				    json_true());
}

/* With the lock held. */
static void take(struct sv_fleet_wanted *wanted)
{
	if (wanted->taken)
		return;
	wanted->taken = true;
	struct sv_management_cache *cache = wanted->run->access.cache;
	wanted->everything = sv_selection_new(NULL, false, &wanted->error);
	wanted->fleet =
		sv_fleet_load(cache, wanted->everything, SV_EXTENT_EVERYTHING, &wanted->error);
	if (!wanted->fleet)
		return;
	size_t count = wanted->fleet->cluster_count;
	wanted->matcher = sv_matcher_new(wanted->fleet, cache);
	wanted->records = sv_records_new(wanted->fleet, cache);
	wanted->addresses = sv_alloc(count, sizeof(*wanted->addresses));
	sv_pool_run(count, wanted->run->concurrency, find_address, NULL, wanted);
	for (size_t i = 0; i < count; i++) {
		note_unplaced(wanted, &wanted->addresses[i]);
		if (wanted->addresses[i].fault.code)
			sv_error_copy(&wanted->error, &wanted->addresses[i].fault);
	}
	const struct sv_error *unread = wanted->fleet->clusters_unread.code
						? &wanted->fleet->clusters_unread
						: &wanted->fleet->profiles_unread;
	if (unread->code)
		sv_error_copy(&wanted->error, unread);
}

bool sv_fleet_wanted_is_unplaced(const struct sv_fleet_wanted *wanted,
				 const struct sv_profile *profile)
{
	return sv_at(wanted->unplaced, profile->id);
}

static bool is_same_registration(const struct sv_cluster *left, const struct sv_cluster *right)
{
	return left && sv_equal(left->id, right->id) && sv_equal(left->type, right->type);
}

struct place {
	const char *server;
	const char *identity;
};

static struct place place_of(const struct sv_fleet_wanted *wanted, const struct sv_site *site)
{
	sv_auto_error ignored = {0}; /* the address must then do */
	const struct sv_access *access = &wanted->run->access;
	if (!site->local)
		return (struct place){sv_client_server_peek(site->client),
				      sv_client_identity_peek(site->client, &ignored)};
	const json_t *home = sv_cache_get_peek(
		access->cache, (struct sv_ref){"v1", "Namespace", "", "kube-system"}, &ignored);
	return (struct place){sv_endpoint_server_peek(access->management),
			      sv_text_at(home, "metadata", "uid")};
}

static bool is_at(const struct address *address, struct place place)
{
	return (*place.server && sv_equal(address->server, place.server)) ||
	       (!sv_empty(place.identity) && sv_equal(address->identity, place.identity));
}

/* Whether it is proved neither to be at the place nor to be elsewhere. */
static bool may_be_at(const struct address *address, struct place place)
{
	return address->cluster->object && !is_at(address, place) &&
	       (!address->identity || sv_empty(place.identity));
}

/* Some of the wanted' addresses, for a pool to work through. */
struct addresses {
	const struct sv_fleet_wanted *wanted;
	struct address **all;
	size_t count;
};

static void probe_one(void *context, size_t index)
{
	const struct addresses *chosen = context;
	sv_auto(sv_cluster_client_freep) struct sv_cluster_client *client =
		sv_cluster_client_new(&chosen->wanted->run->access, chosen->all[index]->cluster);
	probe(chosen->all[index], client);
}

bool sv_fleet_wanted_is_twin(struct sv_fleet_wanted *wanted, const struct sv_site *site,
			     const struct sv_cluster *other)
{
	struct place place = place_of(wanted, site);
	bool twin = false;
	pthread_mutex_lock(&wanted->lock);
	take(wanted);
	for (size_t i = 0; wanted->addresses && i < wanted->fleet->cluster_count; i++) {
		struct address *address = &wanted->addresses[i];
		if (!is_same_registration(other, address->cluster))
			continue;
		if (!is_at(address, place) && !address->probed)
			probe_one(&(struct addresses){wanted, &address, 1}, 0);
		twin = is_at(address, place);
	}
	pthread_mutex_unlock(&wanted->lock);
	return twin;
}

/* What its summaries want, and what profiles are about to put into them. */
static void claim_for(const struct sv_fleet_wanted *wanted, const struct sv_cluster *cluster,
		      struct sv_api *api, bool local, json_t *claims)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		sv_claims_render(claims, wanted->renderer, cluster->summaries[i], api, local);
	for (size_t i = 0; i < wanted->fleet->profile_count; i++) {
		const struct sv_profile *profile = wanted->fleet->profiles[i];
		const struct sv_summary *present = sv_cluster_summary_peek(cluster, profile);
		sv_auto_error doubt = {0};
		bool matches = false;
		if (!cluster->object || (present && !sv_summary_is_outdated(present)) ||
		    (sv_matcher_test(wanted->matcher, profile, cluster, &matches, &doubt) &&
		     !matches))
			continue;
		sv_auto(sv_summary_freep) struct sv_summary *next =
			sv_summary_propose(profile, cluster);
		sv_claims_render(claims, wanted->renderer, next, api, local);
	}
}

static bool claim_record(const struct sv_fleet_wanted *wanted, const struct sv_cluster *cluster,
			 bool local, json_t *claims, struct sv_error *err)
{
	sv_auto_error cause = {0};
	json_auto_t *record = sv_records_of_cluster(wanted->records, cluster, &cause);
	if (record)
		sv_claims_add_record(claims, record, wanted->fleet, local);
	else
		sv_error_copy(err, &cause);
	return record;
}

static bool deploys_locally(const struct sv_cluster *cluster)
{
	for (size_t i = 0; i < cluster->summary_count; i++) {
		if (sv_spec_deploys_locally(cluster->summaries[i]->spec))
			return true;
	}
	return false;
}

/* With the lock held. */
static const json_t *local_claims_peek(struct sv_fleet_wanted *wanted, struct sv_api *management)
{
	if (wanted->local_claims)
		return wanted->local_claims;
	wanted->local_claims = json_object();
	for (size_t i = 0; i < wanted->fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = wanted->fleet->clusters[i];
		claim_for(wanted, cluster, management, true, wanted->local_claims);
		if (deploys_locally(cluster))
			claim_record(wanted, cluster, true, wanted->local_claims,
				     &wanted->local_record_error);
	}
	return wanted->local_claims;
}

static void gather_wishes(void *context, size_t index)
{
	const struct addresses *chosen = context;
	struct address *address = chosen->all[index];
	sv_auto_error ignored = {0}; /* it is probed then, and asked again if it is a twin */
	address->wishes = json_object();
	claim_for(chosen->wanted, address->cluster, NULL, false, address->wishes);
	address->record_unread =
		!claim_record(chosen->wanted, address->cluster, false, address->wishes, &ignored);
}

static bool has_a_say(const struct sv_site *site, const struct address *address,
		      const json_t *objects)
{
	sv_json_each(object, objects) {
		struct sv_stamps stamps = sv_stamps_read(object);
		if (sv_claims_may_include(address->wishes, object) ||
		    sv_claims_recorder_peek(address->wishes, sv_ref_of(object), &stamps, false) ||
		    sv_search_is_kept_for(site->search, address->cluster, sv_ref_of(object)))
			return true;
	}
	return address->record_unread;
}

static bool is_own(const struct sv_site *site, const struct address *address)
{
	return !site->local && is_same_registration(site->cluster, address->cluster);
}

/* Reads the identity of each registration that has a say in `objects`. With the lock held. */
static void identify_rivals(struct sv_fleet_wanted *wanted, const struct sv_site *site,
			    struct place place, const json_t *objects)
{
	struct addresses unasked = {wanted};
	struct addresses rivals = {wanted};
	for (size_t i = 0; i < wanted->fleet->cluster_count; i++) {
		struct address *address = &wanted->addresses[i];
		if (!address->wishes && !is_own(site, address) && may_be_at(address, place))
			*SV_APPEND(unasked.all, unasked.count) = address;
	}
	sv_pool_run(unasked.count, wanted->run->concurrency, gather_wishes, NULL, &unasked);
	for (size_t i = 0; !sv_empty(place.identity) && i < wanted->fleet->cluster_count; i++) {
		struct address *address = &wanted->addresses[i];
		if (!address->probed && !is_own(site, address) && may_be_at(address, place) &&
		    has_a_say(site, address, objects))
			*SV_APPEND(rivals.all, rivals.count) = address;
	}
	sv_pool_run(rivals.count, wanted->run->concurrency, probe_one, NULL, &rivals);
	free(unasked.all);
	free(rivals.all);
}

/* With the lock held. */
static void enrol_registrations(const struct sv_fleet_wanted *wanted, struct sv_site *site,
				struct place place)
{
	for (size_t i = 0; i < wanted->fleet->cluster_count; i++) {
		const struct address *address = &wanted->addresses[i];
		if (!is_at(address, place) && !is_own(site, address))
			continue;
		const struct sv_cluster *cluster = address->cluster;
		sv_auto_free char *key = sv_format("%s/%s", cluster->type, cluster->id);
		if (!sv_map_get_peek(&site->registrations, key))
			sv_map_put(&site->registrations, key, (void *)cluster);
	}
}

void sv_fleet_wanted_widen_claims(struct sv_fleet_wanted *wanted, struct sv_site *site,
				  const json_t *objects)
{
	struct place place = place_of(wanted, site);
	site->server = place.server;
	site->identity = place.identity;
	size_t claimed = site->registrations.count;
	pthread_mutex_lock(&wanted->lock);
	take(wanted);
	if (wanted->fleet) {
		identify_rivals(wanted, site, place, objects);
		enrol_registrations(wanted, site, place);
	}
	if (wanted->fleet && (site->local || site->is_management)) {
		site->local_claims = local_claims_peek(
			wanted, site->local ? site->api : sv_client_management_peek(site->client));
		if (wanted->local_record_error.code)
			sv_error_copy(&site->record_error, &wanted->local_record_error);
	}
	if (wanted->error.code)
		sv_error_copy(&site->claims_error, &wanted->error);
	pthread_mutex_unlock(&wanted->lock);
	for (; claimed < site->registrations.count; claimed++) {
		const struct sv_cluster *cluster = site->registrations.values[claimed];
		claim_for(wanted, cluster, site->api, false, site->claims);
		claim_record(wanted, cluster, false, site->claims, &site->record_error);
	}
	if (wanted->fleet && site->local && site->cluster)
		claim_record(wanted, site->cluster, true, site->claims, &site->record_error);
}

const struct sv_cluster *sv_fleet_wanted_maybe_twin_peek(struct sv_fleet_wanted *wanted,
							 const struct sv_site *site,
							 const json_t *object)
{
	struct place place = {site->server, site->identity};
	const struct sv_cluster *rival = NULL;
	pthread_mutex_lock(&wanted->lock);
	for (size_t i = 0; wanted->fleet && !rival && i < wanted->fleet->cluster_count; i++) {
		const struct address *address = &wanted->addresses[i];
		if (!is_own(site, address) && may_be_at(address, place) &&
		    sv_claims_may_include(address->wishes, object))
			rival = address->cluster;
	}
	pthread_mutex_unlock(&wanted->lock);
	return rival;
}
