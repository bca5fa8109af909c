#include "kube/auth/credential.h"

#include "base/clock.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/shared.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "kube/auth/exec.h"
#include "kube/auth/kubeconfig.h"

enum {
	TOKEN_FILE_SECONDS = 60,
	FAILURE_SECONDS = 30, /* how long a failed plugin is not run again */
	SHORTEST_SECONDS = 2,
};

struct sv_credential {
	pthread_mutex_t lock;
	json_t *plan;
	char *token_file;
	struct sv_identity current;
	int64_t expiry;
	struct sv_error failure;
	bool unproven; /* renewed after a 401, and not accepted since */
};

void sv_identity_clear(struct sv_identity *identity)
{
	free(identity->authorization);
	free(identity->certificate);
	free(identity->key);
	*identity = (struct sv_identity){0};
}

static void release(void *value)
{
	struct sv_credential *credential = value;
	pthread_mutex_destroy(&credential->lock);
	json_decref(credential->plan);
	free(credential->token_file);
	sv_identity_clear(&credential->current);
	sv_error_clear(&credential->failure);
	free(credential);
}

static struct sv_shared plugins = SV_SHARED(release);

void sv_credential_free(struct sv_credential *credential)
{
	sv_shared_drop(&plugins, credential);
}

static void *allocate(void *plan)
{
	struct sv_credential *credential = sv_alloc(1, sizeof(*credential));
	pthread_mutex_init(&credential->lock, NULL);
	credential->plan = json_deep_copy(plan);
	return credential;
}

bool sv_header_is_safe(const char *text)
{
	for (; *text; text++)
		if ((unsigned char)*text < ' ' || *text == '\x7f')
			return false;
	return true;
}

static bool read_file(const char *key, const char *path, struct sv_buffer *out,
		      struct sv_error *err)
{
	if (!sv_file_read(path, SV_KUBECONFIG_LIMIT, out, err))
		return sv_fail(err, SV_IO, "%s: %s", key, err->text);
	if (strlen(sv_buffer_peek(out)) < out->length)
		return sv_fail(err, SV_INVALID, "%s: %s is binary or UTF-16; save it as plain text",
			       key, path);
	return true;
}

bool sv_credential_read_pem(const json_t *entry, const char *key, struct sv_buffer *out,
			    struct sv_error *err)
{
	sv_auto_free char *twin = sv_format("%s-data", key);
	const char *path = sv_text_at(entry, key), *data = sv_text_at(entry, twin);
	if (*path && !read_file(key, path, out, err))
		return false;
	if (*data && !sv_base64_decode(out, data, strlen(data), err))
		return sv_fail(err, SV_INVALID, "%s is not base64; encode the PEM text", twin);
	if ((*path || *data) && !sv_contains(sv_buffer_peek(out), "-----BEGIN "))
		return sv_fail(err, SV_INVALID, "%s is not PEM, which has a -----BEGIN line",
			       *path ? path : twin);
	return true;
}

static bool set_token(struct sv_identity *identity, const char *text, struct sv_error *err)
{
	if (sv_starts(text, SV_BYTE_ORDER_MARK))
		text += strlen(SV_BYTE_ORDER_MARK);
	sv_auto_free char *token = sv_trim(text);
	if (!sv_header_is_safe(token))
		return sv_fail(err, SV_INVALID,
			       "the token holds a line break or control character; copy it again");
	free(identity->authorization);
	identity->authorization = *token ? sv_format("Bearer %s", token) : NULL;
	return true;
}

static bool read_fixed_parts(struct sv_credential *credential, const json_t *user,
			     struct sv_error *err)
{
	struct sv_identity *identity = &credential->current;
	sv_auto_buffer certificate = {0};
	sv_auto_buffer key = {0};
	if (!sv_credential_read_pem(user, "client-certificate", &certificate, err) ||
	    !sv_credential_read_pem(user, "client-key", &key, err) ||
	    !set_token(identity, sv_text_at(user, "token"), err))
		return false;
	/* OpenSSL would prompt for its pass phrase from every thread. */
	if (sv_contains(key.data, "ENCRYPTED"))
		return sv_fail(err, SV_INVALID, "the client key is encrypted; decrypt it first");
	if (certificate.length) {
		identity->certificate = sv_buffer_take(&certificate);
		identity->key = sv_buffer_take(&key);
	}
	if (sv_at(user, "username") && !identity->authorization) {
		sv_auto_free char *pair = sv_format("%s:%s", sv_text_at(user, "username"),
						    sv_text_at(user, "password"));
		sv_auto_free char *encoded = sv_base64_encode(pair, strlen(pair));
		identity->authorization = sv_format("Basic %s", encoded);
	}
	identity->issue = 1;
	credential->token_file = sv_copy(json_string_value(sv_at(user, "tokenFile")));
	credential->expiry = credential->token_file ? 0 : INT64_MAX;
	return true;
}

static struct sv_credential *hold_plugin(const json_t *selection, const char *authority,
					 bool trusted, struct sv_error *err)
{
	json_auto_t *plan = sv_exec_plan(sv_at(selection, "user", "exec"),
					 sv_at(selection, "cluster"), authority, trusted, err);
	if (!plan)
		return NULL;
	sv_auto_free char *key = sv_json_dump(plan, SV_JSON_GO);
	return sv_shared_hold(&plugins, key, allocate, plan);
}

struct sv_credential *sv_credential_new(const json_t *selection, const char *authority,
					bool trusted, struct sv_error *err)
{
	const json_t *user = sv_at(selection, "user");
	struct sv_credential *fixed = allocate(NULL);
	bool ok = read_fixed_parts(fixed, user, err);
	bool anonymous =
		!fixed->current.authorization && !fixed->current.certificate && !fixed->token_file;
	if (ok && !(anonymous && (sv_at(user, "exec") || sv_at(user, "auth-provider"))))
		return fixed;
	release(fixed);
	if (ok && sv_at(user, "exec"))
		return hold_plugin(selection, authority, trusted, err);
	if (ok)
		sv_error_set(
			err, SV_UNSUPPORTED,
			"the auth-provider \"%s\" is not supported; use its exec plugin, such as "
			"kubelogin or gke-gcloud-auth-plugin",
			sv_text_at(user, "auth-provider", "name"));
	return NULL;
}

static bool renew_from_file(struct sv_credential *credential, struct sv_error *err)
{
	sv_auto_buffer text = {0};
	credential->expiry = sv_now() + TOKEN_FILE_SECONDS;
	if (read_file("tokenFile", credential->token_file, &text, err))
		return set_token(&credential->current, sv_buffer_peek(&text), err);
	/* Like client-go, go on with the token that we have. */
	if (credential->current.authorization)
		sv_error_clear(err);
	return credential->current.authorization != NULL;
}

static bool renew_from_plugin(struct sv_credential *credential, const atomic_bool *cancelled,
			      struct sv_error *err)
{
	struct sv_identity *identity = &credential->current;
	json_auto_t *status = sv_exec_run(credential->plan, cancelled, err);
	if (!status || !set_token(identity, sv_text_at(status, "token"), err))
		return false;
	free(identity->certificate);
	free(identity->key);
	identity->certificate = sv_copy(sv_or(sv_text_at(status, "clientCertificateData"), NULL));
	identity->key = sv_copy(sv_or(sv_text_at(status, "clientKeyData"), NULL));
	if (!sv_time_parse(sv_text_at(status, "expirationTimestamp"), &credential->expiry))
		credential->expiry = INT64_MAX;
	/* With a skewed clock, every request would run the plugin. */
	if (credential->expiry <= sv_now())
		credential->expiry = sv_now() + SHORTEST_SECONDS;
	return true;
}

static void renew(struct sv_credential *credential, const atomic_bool *cancelled)
{
	struct sv_error *failure = &credential->failure;
	sv_error_clear(failure);
	if (credential->plan ? renew_from_plugin(credential, cancelled, failure)
			     : renew_from_file(credential, failure))
		credential->current.issue++;
	else
		credential->expiry = failure->code == SV_CANCELLED ? 0 : sv_now() + FAILURE_SECONDS;
}

static void hand_over(const struct sv_identity *from, struct sv_identity *to,
		      struct sv_secrets *secrets)
{
	sv_identity_clear(to);
	*to = (struct sv_identity){sv_copy(from->authorization), sv_copy(from->certificate),
				   sv_copy(from->key), from->issue};
	const char *space = to->authorization ? strchr(to->authorization, ' ') : NULL;
	if (space)
		sv_secrets_add_credential(secrets, space + 1);
	if (to->key)
		sv_secrets_add_credential(secrets, to->key);
}

bool sv_credential_update(struct sv_credential *credential, struct sv_identity *identity,
			  struct sv_secrets *secrets, const atomic_bool *cancelled,
			  struct sv_error *err)
{
	pthread_mutex_lock(&credential->lock);
	if (sv_now() >= credential->expiry)
		renew(credential, cancelled);
	bool ok = credential->failure.code == SV_OK;
	if (!ok)
		sv_error_copy(err, &credential->failure);
	else if (identity->issue != credential->current.issue)
		hand_over(&credential->current, identity, secrets);
	pthread_mutex_unlock(&credential->lock);
	return ok;
}

bool sv_credential_report(struct sv_credential *credential, unsigned issue, bool refused)
{
	if (!credential->plan && !credential->token_file)
		return false;
	pthread_mutex_lock(&credential->lock);
	bool newer = issue != credential->current.issue || credential->expiry == 0;
	if (!newer && !refused) {
		credential->unproven = false;
	} else if (!newer && !credential->unproven) {
		credential->unproven = true;
		credential->expiry = 0;
		newer = true;
	}
	pthread_mutex_unlock(&credential->lock);
	return newer;
}
