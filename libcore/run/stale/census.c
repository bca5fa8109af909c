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
	json_t *wishes; /* claims made without its server; NULL until they are needed */
	bool record_unread;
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
	struct sv_records *records;
	struct address *addresses; /* as the fleet's clusters */
	json_t *local_claims;
	struct sv_error local_record_error;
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
		json_decref(census->addresses[i].wishes);
	}
	free(census->addresses);
	json_decref(census->local_claims);
	json_decref(census->unplaced);
	sv_error_clear(&census->local_record_error);
	sv_records_free(census->records);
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

/* A cluster that is not selected is contacted only later, and only if it has a say. */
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
	census->records = sv_records_new(census->fleet, store);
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

/* Whether it is proved neither to be at the place nor to be elsewhere. */
static bool may_be_at(const struct address *address, struct place place)
{
	return address->cluster->object && !is_at(address, place) &&
	       (!address->identity || sv_empty(place.identity));
}

/* Some of the census' addresses, for a pool to work through. */
struct addresses {
	const struct sv_census *census;
	struct address **all;
	size_t count;
};

static void probe_one(void *context, size_t index)
{
	const struct addresses *chosen = context;
	sv_auto(sv_visit_endp) struct sv_visit *visit =
		sv_visit_begin(&chosen->census->run->access, chosen->all[index]->cluster);
	probe(chosen->all[index], visit);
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
		if (!is_at(address, place) && !address->probed)
			probe_one(&(struct addresses){census, &address, 1}, 0);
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

static bool claim_record(const struct sv_census *census, const struct sv_cluster *cluster,
			 bool local, json_t *claims, struct sv_error *err)
{
	sv_auto_error cause = {0};
	json_auto_t *record = sv_records_of_cluster(census->records, cluster, &cause);
	if (record)
		sv_claims_add_record(claims, record, census->fleet, local);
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
static const json_t *local_claims_peek(struct sv_census *census, struct sv_api *management)
{
	if (census->local_claims)
		return census->local_claims;
	census->local_claims = json_object();
	for (size_t i = 0; i < census->fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = census->fleet->clusters[i];
		claim_for(census, cluster, management, true, census->local_claims);
		if (deploys_locally(cluster))
			claim_record(census, cluster, true, census->local_claims,
				     &census->local_record_error);
	}
	return census->local_claims;
}

static void gather_wishes(void *context, size_t index)
{
	const struct addresses *chosen = context;
	struct address *address = chosen->all[index];
	sv_auto_error ignored = {0}; /* it is probed then, and asked again if it is a twin */
	address->wishes = json_object();
	claim_for(chosen->census, address->cluster, NULL, false, address->wishes);
	address->record_unread =
		!claim_record(chosen->census, address->cluster, false, address->wishes, &ignored);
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
static void identify_rivals(struct sv_census *census, const struct sv_site *site,
			    struct place place, const json_t *objects)
{
	struct addresses unasked = {census};
	struct addresses rivals = {census};
	for (size_t i = 0; i < census->fleet->cluster_count; i++) {
		struct address *address = &census->addresses[i];
		if (!address->wishes && !is_own(site, address) && may_be_at(address, place))
			*SV_APPEND(unasked.all, unasked.count) = address;
	}
	sv_pool_run(unasked.count, census->run->concurrency, gather_wishes, NULL, &unasked);
	for (size_t i = 0; !sv_empty(place.identity) && i < census->fleet->cluster_count; i++) {
		struct address *address = &census->addresses[i];
		if (!address->probed && !is_own(site, address) && may_be_at(address, place) &&
		    has_a_say(site, address, objects))
			*SV_APPEND(rivals.all, rivals.count) = address;
	}
	sv_pool_run(rivals.count, census->run->concurrency, probe_one, NULL, &rivals);
	free(unasked.all);
	free(rivals.all);
}

/* With the lock held. */
static void enrol_registrations(const struct sv_census *census, struct sv_site *site,
				struct place place)
{
	for (size_t i = 0; i < census->fleet->cluster_count; i++) {
		const struct address *address = &census->addresses[i];
		if (!is_at(address, place) && !is_own(site, address))
			continue;
		const struct sv_cluster *cluster = address->cluster;
		sv_auto_free char *key = sv_format("%s/%s", cluster->type, cluster->id);
		if (!sv_map_get_peek(&site->registrations, key))
			sv_map_put(&site->registrations, key, (void *)cluster);
	}
}

void sv_census_widen_claims(struct sv_census *census, struct sv_site *site, const json_t *objects)
{
	struct place place = place_of(census, site);
	site->server = place.server;
	site->identity = place.identity;
	size_t claimed = site->registrations.count;
	pthread_mutex_lock(&census->lock);
	take(census);
	if (census->fleet) {
		identify_rivals(census, site, place, objects);
		enrol_registrations(census, site, place);
	}
	if (census->fleet && (site->local || site->is_management)) {
		site->local_claims = local_claims_peek(
			census, site->local ? site->api : sv_visit_management_peek(site->visit));
		if (census->local_record_error.code)
			sv_error_copy(&site->record_error, &census->local_record_error);
	}
	if (census->error.code)
		sv_error_copy(&site->claims_error, &census->error);
	pthread_mutex_unlock(&census->lock);
	for (; claimed < site->registrations.count; claimed++) {
		const struct sv_cluster *cluster = site->registrations.values[claimed];
		claim_for(census, cluster, site->api, false, site->claims);
		claim_record(census, cluster, false, site->claims, &site->record_error);
	}
	if (census->fleet && site->local && site->cluster)
		claim_record(census, site->cluster, true, site->claims, &site->record_error);
}

const struct sv_cluster *sv_census_maybe_twin_peek(struct sv_census *census,
						   const struct sv_site *site, const json_t *object)
{
	struct place place = {site->server, site->identity};
	const struct sv_cluster *rival = NULL;
	pthread_mutex_lock(&census->lock);
	for (size_t i = 0; census->fleet && !rival && i < census->fleet->cluster_count; i++) {
		const struct address *address = &census->addresses[i];
		if (!is_own(site, address) && may_be_at(address, place) &&
		    sv_claims_may_include(address->wishes, object))
			rival = address->cluster;
	}
	pthread_mutex_unlock(&census->lock);
	return rival;
}
