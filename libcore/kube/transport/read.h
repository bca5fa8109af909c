/*
 * A read, as a snapshot's index lists it: {apiVersion, kind, namespace, name, labelSelector,
 * fieldSelector, metadataOnly} or {path, body}, with {error: {reason, message}} if it failed.
 * Keys that do not apply are left out.
 */
#pragma once

#include "kube/transport/requests.h"

json_t *sv_read_of_list(const struct sv_listing *listing);
json_t *sv_read_of_get(const struct sv_calling *calling);
json_t *sv_read_of_path(const char *path, const char *base64_body);

/* Whether `saved` returned everything that `wanted` asks for. */
bool sv_read_covers(const json_t *saved, const json_t *wanted);

/* {reason, message}; the reason is a gap's, or "NotFound". */
json_t *sv_read_error_to_json(const struct sv_error *error);
void sv_read_error_from_json(const json_t *saved, struct sv_error *err);
