/*
 * Where an API server is and how to authenticate to it. Threads share an endpoint, and with it
 * the credential and discovery caches; each opens its own sv_api on it.
 */
#pragma once

#include "base/error.h"
#include "doc/json.h"
#include "doc/masking/secrets.h"

struct sv_endpoint;

/*
 * The user's own kubeconfig, by kubectl's rules. `flags` holds kubectl's flags in camel case
 * ("kubeconfig", "context", "asGroup": [...]); other keys are ignored.
 */
struct sv_endpoint *sv_endpoint_load(const json_t *flags, struct sv_secrets *secrets,
				     struct sv_error *err);

/*
 * A kubeconfig out of a Secret, which `origin` names in errors. Inline data only: programs, files
 * and proxies are SV_NO_ACCESS unless `allow_exec`.
 */
struct sv_endpoint *sv_endpoint_load_untrusted(const char *kubeconfig, size_t length,
					       const char *origin, bool allow_exec,
					       struct sv_secrets *secrets, struct sv_error *err);

/*
 * The API server that `relay` proxies under `path`, with the relay's credential. `relay` must
 * outlive it. `way_around` ends the error when the relay does not lead there.
 */
struct sv_endpoint *sv_endpoint_relayed(const struct sv_endpoint *relay, const char *path,
					const char *way_around, struct sv_error *err);

void sv_endpoint_free(struct sv_endpoint *endpoint);
SV_DEFINE_CLEANUP(struct sv_endpoint, sv_endpoint_free)

/* The server's URL without credentials, or the snapshot's file. */
const char *sv_endpoint_server_peek(const struct sv_endpoint *endpoint);
/* The namespace that kubectl would use without -n. */
const char *sv_endpoint_namespace_peek(const struct sv_endpoint *endpoint);
