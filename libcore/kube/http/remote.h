/* The transport to a real API server. Its backend is a struct sv_server. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "kube/transport/transport.h"

#define SV_ACCEPT_METADATA(kind) "application/json;as=" kind ";g=meta.k8s.io;v=v1,application/json"

extern const struct sv_transport sv_remote_transport;

struct sv_discovery *sv_remote_discover(struct sv_api *api, struct sv_error *err);
void sv_remote_list(struct sv_api *api, struct sv_listing *listings, size_t count);
bool sv_remote_watch(struct sv_api *api, struct sv_listing *listings, size_t count,
		     const struct sv_watching *watch, struct sv_error *err);

/* Replaces `path` with the listing's collection and selectors. */
void sv_remote_set_list_path(struct sv_buffer *path, const struct sv_listing *listing);
