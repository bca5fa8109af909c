#include "commands/stale/fleet_wanted.h"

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
	struct sv_scan *scan;
	pthread_mutex_t lock;
	struct sv_scan *whole; /* NULL until it is needed */
	struct sv_error error;
	struct address *addresses; /* one for each cluster of the whole fleet */
	size_t count;
	json_t *local_claims;
	struct sv_error local_record_error;
	json_t *unplaced; /* as keys, the profiles on pull-mode clusters that were not identified */
};

struct sv_fleet_wanted *sv_fleet_wanted_new(struct sv_scan *scan)
{
	struct sv_fleet_wanted *wanted = sv_alloc(1, sizeof(*wanted));
	wanted->scan = scan;

	wanted->unplaced = json_object();
	pthread_mutex_init(&wanted->lock, NULL);
	return wanted;
}

void sv_fleet_wanted_free(struct sv_fleet_wanted *wanted)
{
	for (size_t i = 0; i < wanted->count; i++) {
		free(wanted->addresses[i].server);
		free(wanted->addresses[i].identity);
		sv_error_clear(&wanted->addresses[i].fault);
		json_decref(wanted->addresses[i].wishes);
	}
	free(wanted->addresses);
	json_decref(wanted->local_claims);
	json_decref(wanted->unplaced);
	sv_error_clear(&wanted->local_record_error);
	sv_scan_free(wanted->whole);
	sv_error_clear(&wanted->error);
	pthread_mutex_destroy(&wanted->lock);
	free(wanted);
}

static void probe(struct sv_job *job)
{
	sv_auto_error ignored = {0}; /* without an identity, it is compared by address */
	struct address *address = job->item;
	address->identity = sv_copy(sv_client_identity_peek(job->client, &ignored));
	address->probed = true;
}

/* A cluster that is not selected is contacted only later, and only if it has a say. */
static void find_address(struct sv_job *job)
{
	struct address *address = job->item;
	const struct sv_cluster *cluster = job->cluster;
	sv_auto_error err = {0};
	address->server = sv_copy(sv_client_server_peek(job->client));
	if (!sv_job_api_peek(job, &err) && err.code != SV_NO_ACCESS && err.code != SV_FORBIDDEN &&
	    !job->scan->access.snapshot)
		sv_error_copy(&address->fault, &err);
	const struct sv_cluster *known = sv_fleet_cluster_peek(
		job->scan->lender->fleet, cluster->type, cluster->namespace, cluster->name);
	if (known && known->selected && !known->down)
		probe(job);
}

static void note_unplaced(struct sv_fleet_wanted *wanted, const struct address *address)
{
	const struct sv_cluster *cluster = address->cluster;
	for (size_t i = 0; cluster->pull && !address->identity && i < cluster->summary_count; i++)
		json_object_set_new(wanted->unplaced, cluster->summaries[i]->profile->id,
				    json_true());
}

/* With the lock held. False if the fleet cannot be read. */
static bool read_whole_fleet(struct sv_fleet_wanted *wanted)
{
	if (wanted->whole)
		return wanted->whole->fleet;
	wanted->whole = sv_scan_new_borrowing(wanted->scan, NULL, &wanted->error);
	if (!wanted->whole ||
	    !sv_scan_load(wanted->whole, SV_EXTENT_EVERYTHING, NULL, &wanted->error))
		return false;
	const struct sv_fleet *fleet = wanted->whole->fleet;
	wanted->count = fleet->cluster_count;
	wanted->addresses = sv_alloc(wanted->count, sizeof(*wanted->addresses));
	struct sv_tasks all = {0};
	for (size_t i = 0; i < wanted->count; i++) {
		wanted->addresses[i].cluster = fleet->clusters[i];
		sv_tasks_add(&all, fleet->clusters[i], &wanted->addresses[i]);
	}
	sv_scan_each(wanted->whole, all, (struct sv_work){find_address});
	for (size_t i = 0; i < wanted->count; i++) {
		note_unplaced(wanted, &wanted->addresses[i]);
		if (wanted->addresses[i].fault.code)
			sv_error_copy(&wanted->error, &wanted->addresses[i].fault);
	}
	const struct sv_error *unread =
		fleet->clusters_unread.code ? &fleet->clusters_unread : &fleet->profiles_unread;
	if (unread->code)
		sv_error_copy(&wanted->error, unread);
	return true;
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

struct location {
	const char *server;
	const char *identity;
};

static struct location locate(const struct sv_fleet_wanted *wanted, const struct sv_site *site)
{
	sv_auto_error ignored = {0}; /* without an identity, it is compared by address */
	const struct sv_access *access = &wanted->scan->access;
	if (!site->local)
		return (struct location){sv_client_server_peek(site->job->client),
					 sv_client_identity_peek(site->job->client, &ignored)};
	const json_t *home = sv_cache_get_peek(
		access->cache, (struct sv_ref){"v1", "Namespace", "", "kube-system"}, &ignored);
	return (struct location){sv_endpoint_server_peek(access->management),
				 sv_text_at(home, "metadata", "uid")};
}

static bool is_at(const struct address *address, struct location location)
{
	return (*location.server && sv_equal(address->server, location.server)) ||
	       (!sv_empty(location.identity) && sv_equal(address->identity, location.identity));
}

/* Whether it is proved neither to be at the location nor to be elsewhere. */
static bool may_be_at(const struct address *address, struct location location)
{
	return address->cluster->object && !is_at(address, location) &&
	       (!address->identity || sv_empty(location.identity));
}

bool sv_fleet_wanted_is_twin(struct sv_fleet_wanted *wanted, const struct sv_site *site,
			     const struct sv_cluster *other)
{
	struct location location = locate(wanted, site);
	bool twin = false;
	pthread_mutex_lock(&wanted->lock);
	read_whole_fleet(wanted);
	for (size_t i = 0; i < wanted->count; i++) {
		struct address *address = &wanted->addresses[i];
		if (!is_same_registration(other, address->cluster))
			continue;
		struct sv_tasks unprobed = {0};
		if (!is_at(address, location) && !address->probed)
			sv_tasks_add(&unprobed, address->cluster, address);
		sv_scan_each(wanted->whole, unprobed, (struct sv_work){probe});
		twin = is_at(address, location);
	}
	pthread_mutex_unlock(&wanted->lock);
	return twin;
}

/* What its summaries want, and what profiles are about to put into them. */
static void claim_for(struct sv_scan *whole, const struct sv_cluster *cluster, struct sv_api *api,
		      bool local, json_t *claims)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		sv_claims_render(claims, whole->renderer, cluster->summaries[i], api, local);
	for (size_t i = 0; i < whole->fleet->profile_count; i++) {
		const struct sv_profile *profile = whole->fleet->profiles[i];
		const struct sv_summary *present = sv_cluster_summary_peek(cluster, profile);
		sv_auto_error doubt = {0};

		if (!cluster->object || (present && !sv_summary_is_outdated(present)) ||
		    sv_matcher_test(sv_scan_matcher_peek(whole), profile, cluster, &doubt) ==
			    SV_MATCH_NONE)
			continue;
		sv_auto(sv_summary_freep) struct sv_summary *next =
			sv_summary_propose(profile, cluster);
		sv_claims_render(claims, whole->renderer, next, api, local);
	}
}

static bool claim_record(const struct sv_scan *whole, const struct sv_cluster *cluster, bool local,
			 json_t *claims, struct sv_error *err)
{
	sv_auto_error cause = {0};
	json_auto_t *record = sv_records_of_cluster(whole->records, cluster, &cause);
	if (record)
		sv_claims_add_record(claims, record, whole->fleet, local);
	else
		sv_error_copy(err, &cause);
	return record;
}

static bool deploys_locally(const struct sv_cluster *cluster)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (sv_spec_deploys_locally(cluster->summaries[i]->spec, SV_FEATURE_COUNT))
			return true;
	return false;
}

/* With the lock held. */
static const json_t *local_claims_peek(struct sv_fleet_wanted *wanted, struct sv_api *management)
{
	if (wanted->local_claims)
		return wanted->local_claims;
	wanted->local_claims = json_object();
	for (size_t i = 0; i < wanted->count; i++) {
		const struct sv_cluster *cluster = wanted->addresses[i].cluster;
		claim_for(wanted->whole, cluster, management, true, wanted->local_claims);
		if (deploys_locally(cluster))
			claim_record(wanted->whole, cluster, true, wanted->local_claims,
				     &wanted->local_record_error);
	}
	return wanted->local_claims;
}

static void gather_wishes(struct sv_job *job)
{
	struct address *address = job->item;
	sv_auto_error ignored = {0}; /* it is probed then, and asked again if it is a twin */
	address->wishes = json_object();
	claim_for(job->scan, address->cluster, NULL, false, address->wishes);
	address->record_unread =
		!claim_record(job->scan, address->cluster, false, address->wishes, &ignored);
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
			    struct location location, const json_t *objects)
{
	struct sv_tasks unasked = {0};
	struct sv_tasks rivals = {0};
	for (size_t i = 0; i < wanted->count; i++) {
		struct address *address = &wanted->addresses[i];
		if (!address->wishes && !is_own(site, address) && may_be_at(address, location))
			sv_tasks_add(&unasked, address->cluster, address);
	}
	sv_scan_each(wanted->whole, unasked, (struct sv_work){gather_wishes});
	for (size_t i = 0; !sv_empty(location.identity) && i < wanted->count; i++) {
		struct address *address = &wanted->addresses[i];
		if (!address->probed && !is_own(site, address) && may_be_at(address, location) &&
		    has_a_say(site, address, objects))
			sv_tasks_add(&rivals, address->cluster, address);
	}
	sv_scan_each(wanted->whole, rivals, (struct sv_work){probe});
}

/* With the lock held. */
static void enrol_registrations(const struct sv_fleet_wanted *wanted, struct sv_site *site,
				struct location location)
{
	for (size_t i = 0; i < wanted->count; i++) {
		const struct address *address = &wanted->addresses[i];
		if (!is_at(address, location) && !is_own(site, address))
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
	struct location location = locate(wanted, site);
	site->server = location.server;
	site->identity = location.identity;
	size_t claimed = site->registrations.count;
	pthread_mutex_lock(&wanted->lock);
	bool read = read_whole_fleet(wanted);
	identify_rivals(wanted, site, location, objects);
	enrol_registrations(wanted, site, location);
	if (read && (site->local || site->is_management)) {
		site->local_claims = local_claims_peek(
			wanted,
			site->local ? site->api : sv_client_management_peek(site->job->client));
		if (wanted->local_record_error.code)
			sv_error_copy(&site->record_error, &wanted->local_record_error);
	}
	if (wanted->error.code)
		sv_error_copy(&site->claims_error, &wanted->error);
	pthread_mutex_unlock(&wanted->lock);
	for (; claimed < site->registrations.count; claimed++) {
		const struct sv_cluster *cluster = site->registrations.values[claimed];
		claim_for(wanted->whole, cluster, site->api, false, site->claims);
		claim_record(wanted->whole, cluster, false, site->claims, &site->record_error);
	}
	if (read && site->local && site->cluster)
		claim_record(wanted->whole, site->cluster, true, site->claims, &site->record_error);
}

const struct sv_cluster *sv_fleet_wanted_maybe_twin_peek(struct sv_fleet_wanted *wanted,
							 const struct sv_site *site,
							 const json_t *object)
{
	struct location location = {site->server, site->identity};
	const struct sv_cluster *rival = NULL;
	pthread_mutex_lock(&wanted->lock);
	for (size_t i = 0; !rival && i < wanted->count; i++) {
		const struct address *address = &wanted->addresses[i];
		if (!is_own(site, address) && may_be_at(address, location) &&
		    sv_claims_may_include(address->wishes, object))
			rival = address->cluster;
	}
	pthread_mutex_unlock(&wanted->lock);
	return rival;
}
