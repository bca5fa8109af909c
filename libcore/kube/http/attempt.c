#include "kube/http/attempt.h"

#include <strings.h>

#include "base/clock.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/masking/quoted.h"
#include "kube/http/exchange.h"
#include "kube/transport/transport.h"

enum {
	REFUSAL_LIMIT = 1 << 20,
	PLAIN_REFUSAL_LIMIT = 200,
	WARNINGS_LIMIT = 16,
	REQUEST_LOG_LEVEL = 6,
	HEADER_LOG_LEVEL = 7,
};

static bool succeeded(const struct sv_exchange *exchange)
{
	return exchange->status >= 200 && exchange->status < 300;
}

static size_t take_header(char *line, size_t size, size_t length, void *context)
{
	static const char warning[] = "warning: 299 - ";
	struct sv_attempt *attempt = context;
	long status = 0;
	curl_easy_getinfo(attempt->handle, CURLINFO_RESPONSE_CODE, &status);
	attempt->exchange->status = (int)status;
	attempt->heard = true;
	size_t prefix = sizeof(warning) - 1;
	if (length > prefix && strncasecmp(line, warning, prefix) == 0 &&
	    json_array_size(attempt->warnings) < WARNINGS_LIMIT) {
		sv_auto_error ignored = {0};
		json_array_append_new(attempt->warnings,
				      sv_json_parse(line + prefix, length - prefix, &ignored));
	}
	return size * length;
}

static size_t take_body(char *bytes, size_t size, size_t length, void *context)
{
	struct sv_attempt *attempt = context;
	struct sv_exchange *exchange = attempt->exchange;
	size_t limit = exchange->limit ? exchange->limit : SV_HTTP_REPLY_LIMIT;
	attempt->heard = true;
	attempt->received += length;
	if (!succeeded(exchange) && attempt->received > REFUSAL_LIMIT)
		return 0;
	if (attempt->received > limit) {
		sv_error_set(&exchange->error, SV_LIMIT,
			     "the reply is larger than the limit of %zu MB", limit >> 20);
		return 0;
	}
	sv_buffer_add_bytes(&exchange->reply, bytes, length);
	return size * length;
}

/* libcurl sends any request again when a reused connection closes unanswered. */
/* NOLINTNEXTLINE(readability-non-const-parameter): libcurl's type */
static int send_only_once(void *context, char *address, char *own_address, int port, int own_port)
{
	(void)address, (void)own_address, (void)port, (void)own_port;
	struct sv_attempt *attempt = context;
	return attempt->sendings++ ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

static void set_headers(struct sv_attempt *attempt, const struct sv_server *server,
			const struct sv_identity *identity)
{
	const struct sv_exchange *exchange = attempt->exchange;
	for (const struct curl_slist *header = server->headers; header; header = header->next)
		attempt->headers = curl_slist_append(attempt->headers, header->data);
	sv_headers_add(&attempt->headers, "Accept", sv_or(exchange->accept, "application/json"));
	if (exchange->body) {
		sv_headers_add(&attempt->headers, "Content-Type", exchange->content_type);
		attempt->headers = curl_slist_append(attempt->headers, "Expect:");
	}
	for (const struct curl_slist *header = attempt->headers; header; header = header->next)
		sv_api_log(attempt->api, HEADER_LOG_LEVEL, "> %s", header->data);
	if (identity->authorization)
		sv_headers_add(&attempt->headers, "Authorization", identity->authorization);
	curl_easy_setopt(attempt->handle, CURLOPT_HTTPHEADER, attempt->headers);
}

void sv_attempt_open(struct sv_attempt *attempt, const struct sv_identity *identity,
		     bool only_http1)
{
	const struct sv_server *server = attempt->api->endpoint->backend;
	const struct sv_exchange *exchange = attempt->exchange;
	CURL *handle =
		sv_server_handle(server, identity, sv_buffer_peek(&exchange->path), only_http1);
	attempt->handle = handle;
	attempt->issue = identity->issue;
	attempt->sent_ms = sv_monotonic_ms();
	attempt->warnings = json_array();
	set_headers(attempt, server, identity);
	if (exchange->body)
		curl_easy_setopt(handle, CURLOPT_POSTFIELDS, exchange->body);
	if (exchange->writes) {
		curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, send_only_once);
		curl_easy_setopt(handle, CURLOPT_PREREQDATA, attempt);
	}
	curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, exchange->method);
	curl_easy_setopt(handle, CURLOPT_PRIVATE, attempt);
	curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, attempt->detail);
	curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
	curl_easy_setopt(handle, CURLOPT_HEADERDATA, attempt);
	curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
	curl_easy_setopt(handle, CURLOPT_WRITEDATA, attempt);
}

void sv_attempt_close(struct sv_attempt *attempt)
{
	curl_easy_cleanup(attempt->handle);
	curl_slist_free_all(attempt->headers);
	json_decref(attempt->warnings);
	*attempt = (struct sv_attempt){attempt->api, attempt->exchange};
}

void sv_status_error(int status, const char *said, struct sv_error *err)
{
	static const struct {
		int status;
		enum sv_code code;
		const char *advice;
	} meanings[] = {
		{400, SV_REJECTED, ""},
		{401, SV_UNAUTHORIZED, "; the credential is wrong or has expired"},
		{403, SV_FORBIDDEN, ""},
		{409, SV_CONFLICT, ""},
		{410, SV_EXPIRED, ""},
		{413, SV_REJECTED, ""},
		{422, SV_REJECTED, ""},
		{429, SV_SERVER_ERROR, "; it is overloaded, so try again later"},
	};
	enum sv_code code = SV_SERVER_ERROR;
	const char *advice =
		status / 100 == 3 ? "; redirects are not followed, so check its URL" : "";
	for (size_t i = 0; i < SV_COUNT(meanings); i++) {
		if (meanings[i].status == status) {
			code = meanings[i].code;
			advice = meanings[i].advice;
		}
	}
	/* Server-side apply answers an unknown field or a wrong type with a 500. */
	if (status == 500 && sv_contains(said, "failed to create typed patch object"))
		code = SV_REJECTED;
	if (*said && !*advice && code != SV_SERVER_ERROR)
		sv_error_set(err, code, "%s", said);
	else
		sv_error_set(err, code, "the server answered %d%s%s%s", status, *said ? ": " : "",
			     said, advice);
}

static void explain_refusal(struct sv_exchange *exchange, bool whole)
{
	const struct sv_buffer *reply = &exchange->reply;
	sv_auto_error ignored = {0};
	json_auto_t *document = sv_json_parse(sv_buffer_peek(reply), reply->length, &ignored);
	if (sv_equal(sv_object_kind(document), "Status"))
		exchange->refusal = json_incref(document);
	/* Quoted whole or not at all: half a secret would not be recognised and scrubbed. */
	sv_auto_free char *plain = sv_trim(sv_buffer_peek(reply));
	bool quotable = whole && !document && strlen(plain) <= PLAIN_REFUSAL_LIMIT &&
			!strpbrk(plain, "\n<");
	const char *said = quotable ? plain : sv_text_at(exchange->refusal, "message");
	sv_auto_free char *masked =
		exchange->confidential ? sv_mask_message_about(exchange->confidential, said) : NULL;
	sv_status_error(exchange->status, masked ? masked : said, &exchange->error);
}

static const char *advice_peek(const struct sv_attempt *attempt, const struct sv_server *server)
{
	switch (attempt->result) {
	case CURLE_PEER_FAILED_VERIFICATION:
	case CURLE_SSL_CACERT_BADFILE:
		return "check the kubeconfig's certificate-authority and tls-server-name";
	case CURLE_SSL_CERTPROBLEM:
		return "check the kubeconfig's client certificate and key";
	default:
		return *server->proxy ? "check the proxy, the address and that the cluster is up"
				      : "check the address, the network and that the cluster is up";
	}
}

static void explain_failure(struct sv_attempt *attempt)
{
	const struct sv_server *server = attempt->api->endpoint->backend;
	struct sv_exchange *exchange = attempt->exchange;
	/* libcurl's own words for this hold a duration, so no two would be equal. */
	const char *cause = attempt->result == CURLE_COULDNT_CONNECT
				    ? "no connection could be made"
				    : sv_or(attempt->detail, curl_easy_strerror(attempt->result));
	if (sv_contains(cause, "thread failed to start"))
		sv_error_set(&exchange->error, SV_LIMIT,
			     "out of memory or threads for looking up a name; lower --concurrency");
	else if (attempt->sendings > 1)
		sv_error_set(&exchange->error, SV_UNREACHABLE,
			     "the connection to %s closed without an answer; run the command again "
			     "to see what is left to do",
			     server->url);
	else if (exchange->status)
		sv_error_set(&exchange->error, SV_SERVER_ERROR, "the reply from %s broke off: %s",
			     server->url, cause);
	else
		sv_error_set(&exchange->error, SV_UNREACHABLE, "cannot reach %s: %s; %s",
			     server->url, cause, advice_peek(attempt, server));
}

void sv_attempt_conclude(struct sv_attempt *attempt)
{
	struct sv_exchange *exchange = attempt->exchange;
	bool open = exchange->error.code == SV_OK;
	if (open && exchange->status >= 300)
		explain_refusal(exchange, attempt->result == CURLE_OK);
	else if (open && (attempt->result != CURLE_OK || !succeeded(exchange)))
		explain_failure(attempt);
	sv_api_log(attempt->api, REQUEST_LOG_LEVEL, "%s %s%s: status %d, %zu bytes in %lld ms",
		   sv_or(exchange->method, "GET"), attempt->api->endpoint->server,
		   sv_buffer_peek(&exchange->path), exchange->status, attempt->received,
		   (long long)(sv_monotonic_ms() - attempt->sent_ms));
}

bool sv_attempt_is_http2(const struct sv_attempt *attempt)
{
	long version = 0;
	curl_easy_getinfo(attempt->handle, CURLINFO_HTTP_VERSION, &version);
	return version == CURL_HTTP_VERSION_2_0;
}

bool sv_attempt_never_connected(const struct sv_attempt *attempt)
{
	switch (attempt->result) {
	case CURLE_COULDNT_RESOLVE_PROXY:
	case CURLE_COULDNT_RESOLVE_HOST:
	case CURLE_COULDNT_CONNECT:
	case CURLE_PROXY:
	case CURLE_SSL_CONNECT_ERROR:
	case CURLE_PEER_FAILED_VERIFICATION:
	case CURLE_SSL_CACERT_BADFILE:
	case CURLE_SSL_CERTPROBLEM:
		return true;
	default:
		return false;
	}
}

bool sv_attempt_is_transient(const struct sv_attempt *attempt)
{
	int status = attempt->exchange->status;
	if (status >= 502 && status <= 504)
		return true;
	switch (attempt->result) {
	case CURLE_COULDNT_CONNECT:
	case CURLE_SSL_CONNECT_ERROR:
	case CURLE_GOT_NOTHING:
	case CURLE_SEND_ERROR:
	case CURLE_RECV_ERROR:
	case CURLE_PARTIAL_FILE:
	case CURLE_HTTP2:
	case CURLE_HTTP2_STREAM:
		return true;
	default:
		return false;
	}
}

json_t *sv_exchange_object(struct sv_exchange *exchange)
{
	if (exchange->error.code)
		return NULL;
	const struct sv_buffer *reply = &exchange->reply;
	json_auto_t *object = sv_json_parse(sv_buffer_peek(reply), reply->length, &exchange->error);
	if (json_is_object(object))
		return json_incref(object);
	if (exchange->error.code != SV_LIMIT)
		sv_error_set(&exchange->error, SV_SERVER_ERROR,
			     "the reply is not a whole JSON object; check the server's URL and for "
			     "a proxy in between");
	return NULL;
}

void sv_exchange_clear(struct sv_exchange *exchange)
{
	sv_buffer_clear(&exchange->path);
	sv_buffer_clear(&exchange->reply);
	sv_error_clear(&exchange->error);
	json_decref(exchange->refusal);
	free(exchange->body);
	*exchange = (struct sv_exchange){0};
}
