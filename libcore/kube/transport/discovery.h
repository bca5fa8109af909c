/*
 * The kinds that a server serves; immutable. As a document, which snapshots keep:
 * {"served": {"apps/v1": {"Deployment": {"resource", "namespaced", "listable"}}},
 *  "parts": {"apps/v1": ["Scale"]}, the kinds that only subresources have,
 *  "unknown": {"metrics.k8s.io/v1beta1": "cause"}}, a group's better versions first.
 */
#pragma once

#include "kube/transport/requests.h"

struct sv_discovery;

struct sv_discovery *sv_discovery_new(const json_t *document);
/* Clusters of one fleet mostly serve the same kinds, so they share one table by `key`. */
struct sv_discovery *sv_discovery_share(const char *key, void *(*make)(void *context),
					void *context);
void sv_discovery_free(struct sv_discovery *discovery);

/* Adds a kind to a document, unless it is there or its names could not be part of a URL. */
void sv_discovery_add(json_t *document, const struct sv_kind *kind);
void sv_discovery_add_part(json_t *document, const char *api_version, const char *kind);
json_t *sv_discovery_document(const struct sv_discovery *discovery);

/* As sv_api_kind_peek() and sv_api_kinds_peek(). */
const struct sv_kind *sv_discovery_kind_peek(const struct sv_discovery *discovery,
					     const char *api_version, const char *kind,
					     struct sv_error *err);
const struct sv_kinds *sv_discovery_kinds_peek(const struct sv_discovery *discovery);
