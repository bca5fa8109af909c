/*
 * One thread's connection to one API server. Calls block; the batch forms overlap their requests.
 * Once the server has proved unreachable, later calls fail at once with the same error, so a dead
 * cluster costs one deadline.
 */
#pragma once

#include "base/buffer.h"
#include "doc/object.h"
#include "kube/endpoint.h"
#include "kube/transport/requests.h"

struct sv_api;

/* Sends nothing yet. The endpoint and what the options point to must outlive the connection. */
struct sv_api *sv_api_open(struct sv_endpoint *endpoint, const struct sv_api_options *options);
void sv_api_close(struct sv_api *api);
SV_DEFINE_CLEANUP(struct sv_api, sv_api_close)

const json_t *sv_api_namespaces_peek(const struct sv_api *api);

/*
 * `api_version` may end in "/" ("apps/", or "/" for the core group) to take any served version.
 * SV_NOT_SERVED proves absence; a group whose discovery failed is SV_SERVER_ERROR.
 */
const struct sv_kind *sv_api_kind_peek(struct sv_api *api, const char *api_version,
				       const char *kind, struct sv_error *err);

const struct sv_kinds *sv_api_kinds_peek(struct sv_api *api, struct sv_error *err);
/* Every kind in every version, as the document that kube/transport/discovery.h describes. */
json_t *sv_api_discovery(struct sv_api *api, struct sv_error *err);

/* While it is set, the log leaves out what is asked for, since a Secret may have shaped that. */
void sv_api_set_discreet(struct sv_api *api, bool discreet);

/* Pages through each list. True when none failed. */
bool sv_api_list(struct sv_api *api, struct sv_list *lists, size_t count);
void sv_list_clear(struct sv_list *list);

/* True when none failed. */
bool sv_api_call(struct sv_api *api, struct sv_call *calls, size_t count);
void sv_call_clear(struct sv_call *call);

json_t *sv_api_get(struct sv_api *api, struct sv_ref ref, struct sv_error *err);
/* GETs a path that is already encoded, such as /version or a service proxy's. */
bool sv_api_fetch(struct sv_api *api, const char *path, struct sv_buffer *body,
		  struct sv_error *err);

/*
 * Watches what `lists` returned, each from its resource_version, which it keeps current. `each`
 * gets ADDED, MODIFIED and DELETED with the index of the list, and returns false to stop. True
 * after that or after `timeout_ms`. Dropped connections are resumed; SV_EXPIRED means list again.
 */
bool sv_api_watch(struct sv_api *api, struct sv_list *lists, size_t count, long timeout_ms,
		  bool (*each)(void *context, size_t list, const char *type, json_t *object),
		  void *context, struct sv_error *err);
