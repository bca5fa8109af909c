/* Fetches from an address that desired/source/contact.h has allowed. */
#pragma once

#include "desired/pass/pass.h"

#define SV_DOWNLOAD_LIMIT ((size_t)64 << 20)

struct sv_download {
	const char *url;
	/* A Secret's data, or NULL: token, or username and password; and caFile. */
	const struct sv_tree *credentials;
	bool insecure;
	/* Each of these may be NULL. */
	const char *accept;
	const char *token;           /* in place of what `credentials` has */
	struct sv_buffer *challenge; /* takes the WWW-Authenticate header */
};

bool sv_download_get(const struct sv_renderer *renderer, struct sv_download download,
		     struct sv_buffer *body, struct sv_error *err);
/* Fails unless `stated`, such as "sha256:...", is the digest of `body`. */
bool sv_download_check_digest(const char *stated, const struct sv_buffer *body,
			      struct sv_error *err);

/* The key under which Docker and helm file the login for Docker Hub, whatever it was called. */
#define SV_DOCKER_HUB_LOGIN "https://index.docker.io/v1/"

bool sv_is_docker_hub(const char *host);

typedef bool sv_layer_taker(void *context, const struct sv_buffer *layer, struct sv_error *err);

/* Gives `take` each layer of the artifact at an oci:// URL. */
bool sv_download_layers(const struct sv_renderer *renderer, struct sv_download download,
			bool plain_http, sv_layer_taker *take, void *context, struct sv_error *err);
