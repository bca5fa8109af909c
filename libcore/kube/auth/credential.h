/* Who we are to a server. Thread-safe; a plugin runs once for all who use the same one. */
#pragma once

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/error.h"
#include "doc/masking/secrets.h"

struct sv_credential;

/* What a credential holds between two renewals. Absent parts are NULL. */
struct sv_identity {
	char *authorization; /* the header's value */
	char *certificate;   /* PEM */
	char *key;
	unsigned issue; /* counts the renewals */
};

/* From a kubeconfig selection. `authority` is the cluster's CA in PEM, or "". */
struct sv_credential *sv_credential_new(const json_t *selection, const char *authority,
					bool trusted, struct sv_error *err);
void sv_credential_free(struct sv_credential *credential);

/* Brings the caller's `identity`, at first {0}, up to date. New tokens and keys go to `secrets`. */
bool sv_credential_update(struct sv_credential *credential, struct sv_identity *identity,
			  struct sv_secrets *secrets, const atomic_bool *cancelled,
			  struct sv_error *err);
/* Records whether the server refused this issue. If it did, true when a newer one may do better. */
bool sv_credential_report(struct sv_credential *credential, unsigned issue, bool refused);
void sv_identity_clear(struct sv_identity *identity);

/* Appends the file that `key` of a kubeconfig entry names, or the decoded value of `key`-data. */
bool sv_credential_read_pem(const json_t *entry, const char *key, struct sv_buffer *out,
			    struct sv_error *err);
/* False when `text` could break out of an HTTP header. */
bool sv_header_is_safe(const char *text);
