#include "desired/source/download.h"

#include <openssl/evp.h>
#include <strings.h>

#include "base/blake3.h"
#include "base/clock.h"
#include "base/encoding.h"
#include "base/url.h"
#include "desired/source/sources.h"
#include "kube/http/server.h"

#define TIMEOUT_MS 30000L
#define MOST_REDIRECTS 10

SV_DEFINE_CLEANUP(CURL, curl_easy_cleanup)
SV_DEFINE_CLEANUP(struct curl_slist, curl_slist_free_all)

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
	struct sv_buffer *body = context;
	if (size * count > SV_DOWNLOAD_LIMIT - body->length)
		return 0;
	sv_buffer_add_bytes(body, bytes, size * count);
	return size * count;
}

static size_t note_challenge(char *bytes, size_t size, size_t count, void *context)
{
	static const char name[] = "WWW-Authenticate:";
	sv_auto_free char *line = sv_copy_bytes(bytes, size * count);
	if (context && strncasecmp(line, name, strlen(name)) == 0)
		sv_buffer_add(context, line + strlen(name));
	return size * count;
}

static int check_cancelled(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
			   curl_off_t sent)
{
	(void)to_get, (void)got, (void)to_send, (void)sent;
	const atomic_bool *cancelled = context;
	return cancelled && atomic_load(cancelled);
}

static bool authenticate(CURL *curl, struct sv_download download, struct sv_error *err)
{
	static const struct sv_tree none;
	const struct sv_tree *credentials = download.credentials ? download.credentials : &none;
	sv_auto_free char *token =
		sv_trim(sv_or(download.token, sv_source_value_peek(credentials, "token")));
	sv_auto_free char *username = sv_trim(sv_source_value_peek(credentials, "username"));
	sv_auto_free char *password = sv_trim(sv_source_value_peek(credentials, "password"));
	if (strpbrk(token, "\r\n"))
		return sv_fail(err, SV_INVALID, "its token has a line break");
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
#if LIBCURL_VERSION_NUM >= 0x075500
	curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
#else
	curl_easy_setopt(curl, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
	sv_curl_trust_system(curl);
	/* One request gains nothing from HTTP/2, whose end an older libcurl can miss. */
	curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "kubectl-sveltos/" SV_VERSION);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
	curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, note_challenge);
	curl_easy_setopt(curl, CURLOPT_HEADERDATA, download.challenge);
	curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_cancelled);
	curl_easy_setopt(curl, CURLOPT_XFERINFODATA, cancelled);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
	if (download.insecure &&
	    !(download.credentials && sv_tree_file_peek(download.credentials, "caFile"))) {
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
	}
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

static bool check_result(CURLcode result, struct sv_error *err)
{
	if (result == CURLE_WRITE_ERROR)
		return sv_fail(err, SV_LIMIT, "the reply is larger than %zu MB",
			       SV_DOWNLOAD_LIMIT >> 20);
	if (result == CURLE_ABORTED_BY_CALLBACK)
		return sv_fail(err, SV_CANCELLED, "interrupted");
	return result == CURLE_OK ||
	       sv_fail(err, SV_UNREACHABLE,
		       "%s; check that address, and that this machine can reach it",
		       curl_easy_strerror(result));
}

static void confine_login(CURL *curl, const struct sv_url *first, const struct sv_url *next)
{
	if (sv_equal(first->scheme, next->scheme) && strcasecmp(first->host, next->host) == 0 &&
	    sv_equal(first->port, next->port))
		return;
	curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BASIC);
	curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, NULL);
	curl_easy_setopt(curl, CURLOPT_USERNAME, NULL);
	curl_easy_setopt(curl, CURLOPT_PASSWORD, NULL);
}

/* libcurl would keep one proxy through all redirects, and each address may need another. */
static bool follow(CURL *curl, const struct sv_renderer *renderer, const char *address,
		   const struct sv_url *first, struct sv_buffer *body, struct sv_error *err)
{
	int64_t end_ms = sv_monotonic_ms() + TIMEOUT_MS;
	size_t start = body->length;
	for (int redirects = 0; address; redirects++) {
		sv_auto_url url = {0};
		long left_ms = (long)(end_ms - sv_monotonic_ms());
		if (redirects > MOST_REDIRECTS)
			return check_result(CURLE_TOO_MANY_REDIRECTS, err);
		if (!sv_url_parse(&url, address, err) ||
		    !sv_curl_aim(curl, address, renderer->options.secrets, err))
			return false;
		confine_login(curl, first, &url);
		sv_buffer_set_length(body, start);
		curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, left_ms > 0 ? left_ms : 1L);
		if (!check_result(curl_easy_perform(curl), err))
			return false;
		curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &address);
	}
	return true;
}

bool sv_download_get(const struct sv_renderer *renderer, struct sv_download download,
		     struct sv_buffer *body, struct sv_error *err)
{
	sv_auto_url url = {0};
	if (!sv_url_parse(&url, download.url, err))
		return false;
	sv_auto(curl_easy_cleanupp) CURL *curl = curl_easy_init();
	configure(curl, download, renderer->options.cancelled);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
	sv_auto(curl_slist_free_allp) struct curl_slist *headers = NULL;
	if (download.accept)
		sv_headers_add(&headers, "Accept", download.accept);
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
	if (!authenticate(curl, download, err) ||
	    !follow(curl, renderer, download.url, &url, body, err))
		return false;
	long status = 0;
	curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
	return check_status(status, err);
}

bool sv_download_check_digest(const char *stated, const struct sv_buffer *body,
			      struct sv_error *err)
{
	size_t length = strcspn(stated, ":");
	sv_auto_free char *algorithm = sv_copy_bytes(stated, length);
	if (!stated[length] ||
	    !sv_one_of(algorithm, "sha1", "sha256", "sha384", "sha512", "blake3"))
		return sv_fail(err, SV_UNSUPPORTED, "the digest \"%s\" cannot be checked", stated);
	unsigned char digest[EVP_MAX_MD_SIZE];
	unsigned size = sv_equal(algorithm, "blake3") ? SV_BLAKE3_BYTES : 0;
	if (size)
		sv_blake3(body->data, body->length, digest);
	else
		EVP_Digest(body->data, body->length, digest, &size, EVP_get_digestbyname(algorithm),
			   NULL);
	sv_auto_free char *actual = sv_hex(digest, size);
	if (size && sv_equal(actual, stated + length + 1))
		return true;
	return sv_fail(err, SV_IO, "what was downloaded does not have the digest %s", stated);
}
