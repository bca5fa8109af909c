/* The API's URLs. Names come from clusters, so each segment is checked and encoded. */
#pragma once

#include "base/buffer.h"
#include "kube/transport/requests.h"

/* False for "", ".", ".." and anything with / or %, which would address something else. */
bool sv_path_is_segment(const char *name);
bool sv_path_is_api_version(const char *api_version);

/* "/api/v1" or "/apis/GROUP/VERSION". */
void sv_path_add_api_version(struct sv_buffer *path, const char *api_version);
/* `namespace` is "" for all namespaces. */
void sv_path_add_collection(struct sv_buffer *path, const struct sv_kind *kind,
			    const char *namespace);
/* These two do nothing when the text is NULL or empty. */
void sv_path_add_segment(struct sv_buffer *path, const char *name);
void sv_path_add_query(struct sv_buffer *path, const char *key, const char *value);
