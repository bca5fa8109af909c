#include "desired/remote.h"

#include <curl/curl.h>

#include "base/encoding.h"
#include "desired/context.h"
#include "desired/sources.h"
#include "kube/server.h"

#define TIMEOUT_SECONDS 30L
#define MOST_REDIRECTS 10L
#define REPLY_LIMIT ((size_t)64 << 20)

SV_DEFINE_CLEANUP(CURLU, curl_url_cleanup)
SV_DEFINE_CLEANUP(CURL, curl_easy_cleanup)

static char *url_part(CURLU *url, CURLUPart which, unsigned flags)
{
	char *part = NULL;
	curl_url_get(url, which, &part, flags);
	char *copy = sv_copy(part ? part : "");
	curl_free(part);
	return copy;
}

bool sv_url_parse(struct sv_url *url, const char *text, struct sv_error *err)
{
	sv_auto(curl_url_cleanupp) CURLU *parsed = curl_url();
	bool valid = curl_url_set(parsed, CURLUPART_URL, text, 0) == CURLUE_OK;
	*url = (struct sv_url){
		url_part(parsed, CURLUPART_SCHEME, 0),
		url_part(parsed, CURLUPART_HOST, 0),
		url_part(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT),
		url_part(parsed, CURLUPART_PATH, CURLU_URLDECODE),
	};
	if (valid && sv_one_of(url->scheme, "http", "https"))
		return true;
	sv_auto_free char *what = sv_url_describe(text);
	return sv_fail(err, SV_INVALID, "\"%s\" is not an http or https URL", what);
}

void sv_url_clear(struct sv_url *url)
{
	free(url->scheme);
	free(url->host);
	free(url->port);
	free(url->path);
}

/* The "user:password@" part, which is empty when there is none. */
static const char *find_user(const char *text, size_t *length)
{
	const char *separator = strstr(text, "://");
	const char *start = separator ? separator + strlen("://") : text;
	*length = strcspn(start, "/?#");
	while (*length && start[*length - 1] != '@')
		--*length;
	return start;
}

char *sv_url_describe(const char *text)
{
	size_t length;
	const char *user = find_user(text, &length);
	return sv_format("%.*s%.*s", (int)(user - text), text, (int)strcspn(user + length, "?"),
			 user + length);
}

void sv_url_confide(struct sv_secrets *secrets, const char *text)
{
	size_t length;
	const char *user = find_user(text, &length);
	const char *colon = memchr(user, ':', length);
	const char *secret = colon ? colon + 1 : user;
	if (length)
		sv_secrets_add(secrets, secret, (size_t)(user + length - 1 - secret));
}

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
	struct sv_buffer *body = context;
	if (size * count > REPLY_LIMIT - body->length)
		return 0;
	sv_buffer_add_bytes(body, bytes, size * count);
	return size * count;
}

static int check_cancelled(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
			   curl_off_t sent)
{
	(void)to_get, (void)got, (void)to_send, (void)sent;
	const atomic_bool *cancelled = context;
	return cancelled && atomic_load(cancelled);
}

static bool authenticate(CURL *curl, const struct sv_tree *credentials, struct sv_error *err)
{
	sv_auto_free char *token = sv_trim(sv_source_value_peek(credentials, "token"));
	sv_auto_free char *username = sv_trim(sv_source_value_peek(credentials, "username"));
	sv_auto_free char *password = sv_trim(sv_source_value_peek(credentials, "password"));
	if (strpbrk(token, "\r\n"))
		return sv_fail(err, SV_INVALID, "the token in its Secret has a line break");
	if (*token) {
		curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
		curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
	} else if (*username) {
		curl_easy_setopt(curl, CURLOPT_USERNAME, username);
		curl_easy_setopt(curl, CURLOPT_PASSWORD, password);
	}
	const struct sv_file *authority = sv_tree_file_peek(credentials, "caFile");
	if (authority) {
		struct curl_blob blob = {authority->bytes, authority->length, CURL_BLOB_COPY};
		curl_easy_setopt(curl, CURLOPT_CAINFO_BLOB, &blob);
		curl_easy_setopt(curl, CURLOPT_CAINFO, NULL);
		curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
	}
	return true;
}

static void configure(CURL *curl, struct sv_download download, const atomic_bool *cancelled)
{
	curl_easy_setopt(curl, CURLOPT_URL, download.url);
#if LIBCURL_VERSION_NUM >= 0x075500
	curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
#else
	curl_easy_setopt(curl, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
	sv_curl_trust_system(curl);
	curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
	curl_easy_setopt(curl, CURLOPT_MAXREDIRS, MOST_REDIRECTS);
	curl_easy_setopt(curl, CURLOPT_TIMEOUT, TIMEOUT_SECONDS);
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "kubectl-sveltos/" SV_VERSION);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
	curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_cancelled);
	curl_easy_setopt(curl, CURLOPT_XFERINFODATA, cancelled);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
	if (download.insecure &&
	    !(download.credentials && sv_tree_file_peek(download.credentials, "caFile"))) {
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
	}
}

static bool check_allowed(const struct sv_renderer *renderer, struct sv_error *err)
{
	return renderer->allow_remote ||
	       sv_fail(err, SV_NO_ACCESS,
		       "an address that cluster content names is fetched only with --allow-remote");
}

static bool check_status(long status, struct sv_error *err)
{
	if (status == 200)
		return true;
	enum sv_code code = SV_SERVER_ERROR;
	if (status == 401)
		code = SV_UNAUTHORIZED;
	else if (status == 403)
		code = SV_FORBIDDEN;
	else if (status == 404 || status == 410)
		code = SV_SOURCE_MISSING;
	return sv_fail(err, code, "the server answered with status %ld", status);
}

bool sv_remote_get(const struct sv_renderer *renderer, struct sv_download download,
		   struct sv_buffer *body, struct sv_error *err)
{
	sv_auto_url url = {0};
	if (!sv_url_parse(&url, download.url, err) || !check_allowed(renderer, err))
		return false;
	sv_auto(curl_easy_cleanupp) CURL *curl = curl_easy_init();
	configure(curl, download, renderer->options.cancelled);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
	if (download.credentials && !authenticate(curl, download.credentials, err))
		return false;
	CURLcode result = curl_easy_perform(curl);
	if (result == CURLE_WRITE_ERROR)
		return sv_fail(err, SV_LIMIT, "the reply is larger than %zu MB", REPLY_LIMIT >> 20);
	if (result != CURLE_OK)
		return sv_fail(err,
			       result == CURLE_ABORTED_BY_CALLBACK ? SV_CANCELLED : SV_UNREACHABLE,
			       "%s", curl_easy_strerror(result));
	long status = 0;
	curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
	return check_status(status, err);
}

static bool is_manifest(const char *path)
{
	sv_auto_free char *name = sv_lower(sv_path_name_peek(path));
	return !sv_starts(name, "._") && !sv_contains(path, "PaxHeader") &&
	       (sv_ends(name, ".yaml") || sv_ends(name, ".yml") || sv_ends(name, ".json"));
}

static bool add_manifests(struct sv_tree *tree, const struct sv_buffer *body, struct sv_error *err)
{
	sv_auto_buffer unzipped = {0};
	if (sv_is_gzip(body->data, body->length)) {
		if (!sv_gunzip(&unzipped, body->data, body->length, REPLY_LIMIT, err))
			return false;
		body = &unzipped;
	}
	sv_auto_buffer joined = {0};
	if (sv_is_tar(body->data, body->length)) {
		sv_auto(sv_tree_freep) struct sv_tree *archive = sv_tree_new();
		if (!sv_tree_add_archive(archive, body->data, body->length, REPLY_LIMIT, err))
			return false;
		for (size_t i = 0; i < archive->count; i++) {
			if (!is_manifest(archive->files[i].path))
				continue;
			sv_buffer_add_bytes(&joined, archive->files[i].bytes,
					    archive->files[i].length);
			sv_buffer_add(&joined, "\n---\n");
		}
		body = &joined;
	}
	return sv_tree_add(tree, "content.yaml", sv_buffer_peek(body), body->length, err);
}

struct fetching {
	const struct sv_renderer *renderer;
	struct sv_download download;
	enum sv_remote_form form;
};

static bool make_tree(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct fetching *fetching = input;
	sv_auto_buffer body = {0};
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	if (!sv_remote_get(fetching->renderer, fetching->download, &body, err))
		return false;
	bool read = fetching->form == SV_REMOTE_MANIFESTS
			    ? add_manifests(tree, &body, err)
			    : sv_tree_add_archive(tree, body.data, body.length, REPLY_LIMIT, err);
	return read && sv_made_tree(made, &tree, true);
}

struct sv_ref sv_remote_ref(const json_t *remote)
{
	return (struct sv_ref){"", "", "", sv_text_at(remote, "url")};
}

static bool prepare(struct sv_pass *pass, const json_t *remote, struct sv_download *download,
		    struct sv_error *err)
{
	if (sv_starts(download->url, "oci://"))
		return sv_fail(err, SV_UNSUPPORTED,
			       "a remoteURL can be rendered only over HTTP(S)");
	if (!check_allowed(pass->renderer, err))
		return false;
	if (!json_is_object(sv_at(remote, "secretRef")))
		return true;
	struct sv_ref ref = sv_source_ref(sv_at(remote, "secretRef"));
	ref.kind = "Secret";
	const json_t *secret =
		sv_context_resolve(pass, &ref, err) ? sv_source_content_peek(pass, ref, err) : NULL;
	download->credentials = secret ? sv_source_data_peek(pass, secret, err) : NULL;
	return download->credentials != NULL;
}

const struct sv_tree *sv_remote_tree_peek(struct sv_pass *pass, const json_t *remote,
					  enum sv_remote_form form, struct sv_error *err)
{
	struct fetching fetching = {
		pass->renderer,
		{sv_text_at(remote, "url"), NULL, sv_true_at(remote, "insecureSkipTLSVerify")},
		form};
	struct sv_download *download = &fetching.download;
	sv_url_confide(pass->renderer->options.secrets, download->url);
	const struct sv_tree *tree = NULL;
	if (prepare(pass, remote, download, err))
		tree = sv_pass_once(
			pass,
			SV_INPUTS(form == SV_REMOTE_MANIFESTS ? "remote manifests"
							      : "remote archive",
				  download->url, download->insecure ? "insecure" : "",
				  download->credentials ? download->credentials->digest : ""),
			make_tree, &fetching, err);
	if (!tree) {
		sv_auto_free char *what = sv_url_describe(download->url);
		sv_error_wrap(err, "remoteURL %s", what);
	}
	return tree;
}
