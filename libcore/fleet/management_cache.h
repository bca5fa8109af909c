/* The management cluster, for many threads: a few shared connections and a fetch-once cache. */
#pragma once

#include "kube/api.h"

struct sv_management_cache;

/* The endpoint must outlive the cache. */
struct sv_management_cache *sv_cache_new(struct sv_endpoint *endpoint,
					 const struct sv_api_options *options);
void sv_cache_free(struct sv_management_cache *cache);

/* Sets `*served` to whether the server has the kind. Fails when that cannot be told. */
bool sv_cache_serves(struct sv_management_cache *cache, const char *api_version, const char *kind,
		     bool *served, struct sv_error *err);

/*
 * From now on reads see `object`, whole, in place of the server's; NULL hides the server's. Nothing
 * is written. Call it before other threads use the cache.
 */
void sv_cache_overlay(struct sv_management_cache *cache, struct sv_ref ref, const json_t *object);
bool sv_cache_has_overlay(const struct sv_management_cache *cache);
bool sv_cache_overlays(const struct sv_management_cache *cache, struct sv_ref ref);

/* Announces a read, so that it is sent in one batch with the next one that asks the server. */
void sv_cache_expect(struct sv_management_cache *cache, struct sv_ref ref);
/* Asks the server at most once; a failure is remembered too. The result is shared: only read it. */
const json_t *sv_cache_get_peek(struct sv_management_cache *cache, struct sv_ref ref,
				struct sv_error *err);
/* The same, whatever the overlay says. */
const json_t *sv_cache_get_live_peek(struct sv_management_cache *cache, struct sv_ref ref,
				     struct sv_error *err);

/* As sv_api_list(), with the overlay applied. Not cached. */
bool sv_cache_list(struct sv_management_cache *cache, struct sv_list *lists, size_t count);

/* A connection for this thread alone, without cache or overlay. Give it back soon. */
struct sv_lease {
	struct sv_management_cache *cache;
	struct sv_api *api;
};

#define sv_auto_lease sv_auto(sv_lease_return) struct sv_lease

struct sv_lease sv_cache_lease(struct sv_management_cache *cache);
void sv_lease_return(struct sv_lease *lease);
