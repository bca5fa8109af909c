#include "fleet/management_cache.h"

#include <pthread.h>

#include "base/map.h"
#include "base/text.h"
#include "doc/selector.h"

/* Enough to hide latency, and few enough to be polite to the one server that all jobs share. */
#define MAX_CONNECTIONS 16

struct fetch {
	json_t *name; /* holds the texts of the call's ref */
	struct sv_call call;
	bool sent;
	bool done;
};

struct sv_management_cache {
	struct sv_endpoint *endpoint;
	struct sv_api_options options;
	json_t *overlay; /* by key; null hides */

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct sv_api *idle[MAX_CONNECTIONS];
	size_t idle_count;
	size_t open_count;
	struct sv_map fetches;
	size_t sent_count; /* the fetches after these are announced, and wait */
};

struct sv_management_cache *sv_cache_new(struct sv_endpoint *endpoint,
					 const struct sv_api_options *options)
{
	struct sv_management_cache *cache = sv_alloc(1, sizeof(*cache));
	cache->endpoint = endpoint;
	cache->options = *options;
	cache->overlay = json_object();
	pthread_mutex_init(&cache->lock, NULL);
	pthread_cond_init(&cache->changed, NULL);
	return cache;
}

static void fetch_free(void *value)
{
	struct fetch *fetch = value;
	sv_call_clear(&fetch->call);
	json_decref(fetch->name);
	free(fetch);
}

void sv_cache_free(struct sv_management_cache *cache)
{
	if (!cache)
		return;
	for (size_t i = 0; i < cache->idle_count; i++)
		sv_api_close(cache->idle[i]);
	sv_map_clear(&cache->fetches, fetch_free);
	json_decref(cache->overlay);
	pthread_cond_destroy(&cache->changed);
	pthread_mutex_destroy(&cache->lock);
	free(cache);
}

struct sv_lease sv_cache_lease(struct sv_management_cache *cache)
{
	pthread_mutex_lock(&cache->lock);
	while (!cache->idle_count && cache->open_count == MAX_CONNECTIONS)
		pthread_cond_wait(&cache->changed, &cache->lock);
	struct sv_api *api = cache->idle_count ? cache->idle[--cache->idle_count] : NULL;
	cache->open_count += !api;
	pthread_mutex_unlock(&cache->lock);
	return (struct sv_lease){cache, api ? api : sv_api_open(cache->endpoint, &cache->options)};
}

void sv_lease_return(struct sv_lease *lease)
{
	struct sv_management_cache *cache = lease->cache;
	if (!cache)
		return;
	pthread_mutex_lock(&cache->lock);
	cache->idle[cache->idle_count++] = lease->api;
	pthread_cond_broadcast(&cache->changed);
	pthread_mutex_unlock(&cache->lock);
	*lease = (struct sv_lease){0};
}

bool sv_cache_serves(struct sv_management_cache *cache, const char *api_version, const char *kind,
		     bool *served, struct sv_error *err)
{
	sv_auto_lease lease = sv_cache_lease(cache);
	sv_auto_error cause = {0};
	*served = sv_api_kind_peek(lease.api, api_version, kind, &cause);
	return *served || cause.code == SV_NOT_SERVED || sv_fail_from(err, &cause);
}

void sv_cache_overlay(struct sv_management_cache *cache, struct sv_ref ref, const json_t *object)
{
	sv_auto_free char *key = sv_ref_key(ref);
	sv_api_register_credentials(cache->options.secrets, object);
	json_object_set_new_nocheck(cache->overlay, key,
				    object ? json_deep_copy(object) : json_null());
}

/* With the lock held. */
static struct fetch *announce(struct sv_management_cache *cache, struct sv_ref ref)
{
	sv_auto_free char *identity = sv_ref_key(ref);
	sv_auto_free char *key = sv_format("%s %s", ref.api_version, identity);
	struct fetch *fetch = sv_map_get_peek(&cache->fetches, key);
	if (!fetch) {
		fetch = sv_alloc(1, sizeof(*fetch));
		fetch->name = sv_ref_to_json(ref);
		fetch->call.ref = sv_ref_from_json(fetch->name);
		sv_map_put(&cache->fetches, key, fetch);
	}
	return fetch;
}

void sv_cache_expect(struct sv_management_cache *cache, struct sv_ref ref)
{
	pthread_mutex_lock(&cache->lock);
	announce(cache, ref);
	pthread_mutex_unlock(&cache->lock);
}

/* With the lock held; it lets go of that while it waits for the server. */
static void send_announced(struct sv_management_cache *cache)
{
	size_t first = cache->sent_count;
	size_t count = cache->fetches.count - first;
	sv_auto_free struct sv_call *calls = sv_alloc(count, sizeof(*calls));
	for (size_t i = 0; i < count; i++) {
		struct fetch *fetch = cache->fetches.values[cache->sent_count++];
		fetch->sent = true;
		calls[i] = fetch->call;
	}
	pthread_mutex_unlock(&cache->lock);
	struct sv_lease lease = sv_cache_lease(cache);
	sv_api_call(lease.api, calls, count);
	sv_lease_return(&lease);
	pthread_mutex_lock(&cache->lock);
	for (size_t i = 0; i < count; i++) {
		struct fetch *fetch = cache->fetches.values[first + i];
		fetch->call = calls[i];
		fetch->done = true;
	}
	pthread_cond_broadcast(&cache->changed);
}

const json_t *sv_cache_get_live_peek(struct sv_management_cache *cache, struct sv_ref ref,
				     struct sv_error *err)
{
	pthread_mutex_lock(&cache->lock);
	const struct fetch *fetch = announce(cache, ref);
	if (!fetch->sent)
		send_announced(cache);
	while (!fetch->done)
		pthread_cond_wait(&cache->changed, &cache->lock);
	pthread_mutex_unlock(&cache->lock);
	if (!fetch->call.error.code)
		return fetch->call.reply;
	sv_error_copy(err, &fetch->call.error);
	return NULL;
}

bool sv_cache_has_overlay(const struct sv_management_cache *cache)
{
	return json_object_size(cache->overlay);
}

bool sv_cache_overlays(const struct sv_management_cache *cache, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return json_object_get(cache->overlay, key);
}

const json_t *sv_cache_get_peek(struct sv_management_cache *cache, struct sv_ref ref,
				struct sv_error *err)
{
	sv_auto_free char *key = sv_ref_key(ref);
	const json_t *overlaid = json_object_get(cache->overlay, key);
	if (json_is_null(overlaid)) {
		sv_auto_free char *object = sv_ref_describe(ref);
		sv_error_set(err, SV_NOT_FOUND, "%s would be deleted", object);
		return NULL;
	}
	return overlaid ? overlaid : sv_cache_get_live_peek(cache, ref, err);
}

/* Stands between one list and its caller, to take out what the overlay replaces. */
struct relay {
	const json_t *overlay;
	struct sv_list *list;
};

static void deliver(struct sv_list *list, json_t *object)
{
	if (list->each)
		list->each(list->context, object);
	else
		json_array_append(list->items, object);
}

static void deliver_unless_overlaid(void *context, json_t *object)
{
	const struct relay *relay = context;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
	if (!json_object_get(relay->overlay, key))
		deliver(relay->list, object);
}

static bool belongs_in(const struct sv_list *list, const json_t *object)
{
	sv_auto_free char *group = sv_group_of(list->api_version);
	if (!sv_object_is(object, group, list->kind) ||
	    (!sv_empty(list->namespace) && !sv_equal(list->namespace, sv_object_namespace(object))))
		return false;
	sv_auto_free char *by_name = sv_name_selector(sv_object_name(object));
	if (sv_starts(list->field_selector, "metadata.name=") &&
	    !sv_equal(list->field_selector, by_name))
		return false;
	sv_auto_error ignored = {0}; /* the server has refused a bad selector already */
	sv_auto(sv_selector_freep) struct sv_selector *labels =
		sv_selector_parse(list->label_selector, &ignored);
	return labels && sv_selector_matches(labels, sv_at(object, "metadata", "labels"));
}

static bool list_overlaid(struct sv_management_cache *cache, struct sv_api *api,
			  struct sv_list *lists, size_t count)
{
	sv_auto_free struct sv_list *relayed = sv_alloc(count, sizeof(*relayed));
	sv_auto_free struct relay *relays = sv_alloc(count, sizeof(*relays));
	for (size_t i = 0; i < count; i++) {
		relays[i] = (struct relay){cache->overlay, &lists[i]};
		relayed[i] = lists[i];
		relayed[i].each = deliver_unless_overlaid;
		relayed[i].context = &relays[i];
		lists[i].items = lists[i].each ? NULL : json_array();
	}
	bool complete = sv_api_list(api, relayed, count);
	for (size_t i = 0; i < count; i++) {
		json_decref(relayed[i].items);
		lists[i].resource_version = relayed[i].resource_version;
		lists[i].error = relayed[i].error;
		sv_json_each_member(key, object, cache->overlay) {
			if (!belongs_in(&lists[i], object))
				continue;
			json_auto_t *copy = json_deep_copy(object);
			deliver(&lists[i], copy);
		}
	}
	return complete;
}

bool sv_cache_list(struct sv_management_cache *cache, struct sv_list *lists, size_t count)
{
	sv_auto_lease lease = sv_cache_lease(cache);
	if (sv_cache_has_overlay(cache))
		return list_overlaid(cache, lease.api, lists, count);
	return sv_api_list(lease.api, lists, count);
}
