/* Addresses that cluster content names. They are contacted only under --allow-remote. */
#pragma once

#include "desired/pass.h"

struct sv_url {
	char *scheme;
	char *host;
	char *port;
	char *path; /* decoded */
};

#define sv_auto_url sv_auto(sv_url_clear) struct sv_url

/* Only http and https. */
bool sv_url_parse(struct sv_url *url, const char *text, struct sv_error *err);
void sv_url_clear(struct sv_url *url);
/* Without the user, password and query, which may be credentials. */
char *sv_url_describe(const char *text);
/* Registers the password that a URL may hold. */
void sv_url_confide(struct sv_secrets *secrets, const char *text);

struct sv_download {
	const char *url;
	const struct sv_tree
		*credentials; /* token, or username and password; caFile. May be NULL */
	bool insecure;
};

bool sv_remote_get(const struct sv_renderer *renderer, struct sv_download download,
		   struct sv_buffer *body, struct sv_error *err);

enum sv_remote_form {
	SV_REMOTE_MANIFESTS, /* one file: the reply, or the manifests of the archive that it is */
	SV_REMOTE_ARCHIVE,
};

/* These take the `remoteURL` of a reference. */
struct sv_ref sv_remote_ref(const json_t *remote);
const struct sv_tree *sv_remote_tree_peek(struct sv_pass *pass, const json_t *remote,
					  enum sv_remote_form form, struct sv_error *err);
