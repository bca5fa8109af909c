/* The interface between the API's rules (scope, permits, secrets, recording) and a transport. */
#pragma once

#include <pthread.h>
#include <stdint.h>

#include "base/buffer.h"
#include "kube/transport/requests.h"

/* For a remoteURL it holds the URL, with any credentials in that. */
#define SV_SOURCE_STAMP "projectsveltos.io/reference-name"

struct sv_discovery;
struct sv_http;

struct sv_endpoint {
	const struct sv_transport *transport;
	void *backend; /* the transport's own */
	char *server;
	char *namespace;

	pthread_mutex_t discovery_lock;
	struct sv_discovery *discovery;

	pthread_mutex_t outage_lock;
	struct sv_error outage;
	int64_t outage_until_ms;
};

struct sv_api {
	struct sv_endpoint *endpoint;
	struct sv_api_options options;
	char *member;
	const struct sv_discovery *discovery; /* once this connection has asked for it */
	struct sv_http *http;
	bool discreet;
};

struct sv_watching {
	long timeout_ms;
	bool (*each)(void *context, size_t list, const char *type, json_t *object);
	void *context;
};

struct sv_transport {
	struct sv_discovery *(*discover)(struct sv_api *api, struct sv_error *err);
	void (*list)(struct sv_api *api, struct sv_listing *listings, size_t count);
	void (*call)(struct sv_api *api, struct sv_calling *callings, size_t count);
	bool (*fetch)(struct sv_api *api, const char *path, struct sv_buffer *body,
		      struct sv_error *err);
	bool (*watch)(struct sv_api *api, struct sv_listing *listings, size_t count,
		      const struct sv_watching *watch, struct sv_error *err);
	void (*release)(void *backend);
};

/* Takes over `backend`. */
struct sv_endpoint *sv_endpoint_new(const struct sv_transport *transport, void *backend,
				    const char *server, const char *namespace);

/* Sets an object's apiVersion and kind, registers its URLs' credentials, and records it. */
void sv_api_admit(struct sv_api *api, const struct sv_kind *kind, json_t *object,
		  bool metadata_only);
/* Admits an object and hands it to whoever asked for the list. */
void sv_listing_deliver(const struct sv_listing *listing, json_t *object);

void sv_api_log(const struct sv_api *api, int level, const char *format, ...) SV_PRINTF(3);
