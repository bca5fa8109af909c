/* A real API server: its address, trust and credential, as libcurl needs them. Thread-safe. */
#pragma once

#include <curl/curl.h>

#include "kube/auth/credential.h"

struct sv_server {
	char *url;   /* as configured, without credentials or a final slash */
	char *base;  /* what paths are appended to: `url`, with tls-server-name as its host */
	char *proxy; /* "" for none */
	struct curl_slist *route;   /* from the host of `base` to the real one */
	struct curl_slist *headers; /* for every request */
	struct sv_buffer authority;
	bool insecure;
	bool uncompressed;
	struct sv_credential *credential;
	/* Set when another server relays to this one. All but the two addresses is then that one's.
	 */
	char *way_around;
};

/* From a checked kubeconfig selection. */
struct sv_server *sv_server_new(const json_t *selection, bool trusted, struct sv_secrets *secrets,
				struct sv_error *err);
/* As sv_endpoint_relayed(). */
struct sv_server *sv_server_relayed(const struct sv_server *relay, const char *path,
				    const char *way_around);
void sv_server_free(struct sv_server *server);

/* A handle for `path` with all set but the method, headers and callbacks. */
CURL *sv_server_handle(const struct sv_server *server, const struct sv_identity *identity,
		       const char *path, bool only_http1);
/* Sets the URL, and the proxy that the environment gives it by Go's rules. */
bool sv_curl_aim(CURL *handle, const char *address, struct sv_secrets *secrets,
		 struct sv_error *err);
/* Trusts $SSL_CERT_FILE, $SSL_CERT_DIR or the bundle that this machine has. */
void sv_curl_trust_system(CURL *handle);
void sv_headers_add(struct curl_slist **headers, const char *name, const char *value);
