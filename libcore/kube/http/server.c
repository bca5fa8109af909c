#include "kube/http/server.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "base/url.h"
#include "kube/http/proxy.h"

void sv_headers_add(struct curl_slist **headers, const char *name, const char *value)
{
	sv_auto_free char *line = sv_format("%s: %s", name, value);
	*headers = sv_need(curl_slist_append(*headers, line));
}

static char *url_text(CURLU *url)
{
	char *text = sv_url_part(url, CURLUPART_URL, 0);
	for (size_t length = strlen(text); length && text[length - 1] == '/';)
		text[--length] = '\0';
	return text;
}

static CURLU *parse_url(const char *text, const char *default_scheme, struct sv_secrets *secrets)
{
	CURLU *url = sv_url_open(text, default_scheme);
	sv_auto_free char *password = sv_url_part(url, CURLUPART_PASSWORD, 0);
	sv_secrets_add_credential(secrets, password);
	return url;
}

/* "" for none. */
static char *choose_proxy(CURLU *address, const char *configured, struct sv_secrets *secrets,
			  struct sv_error *err)
{
	sv_auto_free char *protocol = sv_url_part(address, CURLUPART_SCHEME, 0);
	sv_auto_free char *host = sv_url_part(address, CURLUPART_HOST, 0);
	sv_auto_free char *port = sv_url_part(address, CURLUPART_PORT, CURLU_DEFAULT_PORT);
	host[strcspn(host, "]")] = '\0';
	const char *proxy =
		sv_or(configured, sv_proxy_from_environment_peek(sv_equal(protocol, "https"),
								 host + (*host == '['), port));
	if (!*proxy)
		return sv_copy("");
	sv_auto(curl_url_cleanupp) CURLU *url = parse_url(proxy, "http", secrets);
	sv_auto_free char *scheme = sv_url_part(url, CURLUPART_SCHEME, 0);
	if (!sv_one_of(scheme, "http", "https", "socks5", "socks5h")) {
		sv_error_set(err, SV_INVALID, "%s is not an http, https or socks5 URL",
			     *configured ? "proxy-url" : "the proxy in the environment");
		return NULL;
	}
	/* Go lets a SOCKS proxy resolve names, and takes port 80 where libcurl takes 1080. */
	if (sv_starts(scheme, "socks"))
		curl_url_set(url, CURLUPART_SCHEME, "socks5h", CURLU_NON_SUPPORT_SCHEME);
	sv_auto_free char *proxy_port = sv_url_part(url, CURLUPART_PORT, CURLU_DEFAULT_PORT);
	curl_url_set(url, CURLUPART_PORT, sv_or(proxy_port, "1080"), 0);
	return url_text(url);
}

static void set_proxy(CURL *handle, const char *proxy)
{
	curl_easy_setopt(handle, CURLOPT_PROXY, proxy);
	curl_easy_setopt(handle, CURLOPT_NOPROXY, "");
	curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
}

bool sv_curl_aim(CURL *handle, const char *address, struct sv_secrets *secrets,
		 struct sv_error *err)
{
	sv_auto(curl_url_cleanupp) CURLU *url = parse_url(address, "http", secrets);
	sv_auto_free char *proxy = choose_proxy(url, "", secrets, err);
	if (!proxy)
		return false;
	curl_easy_setopt(handle, CURLOPT_URL, address);
	set_proxy(handle, proxy);
	return true;
}

/* libcurl takes the name that it sends and verifies from the URL alone. */
static bool apply_server_name(struct sv_server *server, CURLU *url, const char *name,
			      struct sv_error *err)
{
	sv_auto_free char *host = sv_url_part(url, CURLUPART_HOST, 0);
	sv_auto_free char *port = sv_url_part(url, CURLUPART_PORT, CURLU_DEFAULT_PORT);
	sv_auto_free char *route = sv_format("::%s:%s", host, port);
	sv_auto_free char *literal = strchr(name, ':') ? sv_format("[%s]", name) : sv_copy(name);
	if (!sv_header_is_safe(name) || strpbrk(name, "/@?#\\ ") ||
	    curl_url_set(url, CURLUPART_HOST, literal, 0) != CURLUE_OK)
		return sv_fail(err, SV_INVALID, "tls-server-name \"%s\" is not a host name", name);
	server->route = curl_slist_append(NULL, route);
	sv_headers_add(&server->headers, "Host", sv_equal(port, "443") ? host : route + 2);
	return true;
}

static bool locate(struct sv_server *server, const json_t *selection, struct sv_secrets *secrets,
		   struct sv_error *err)
{
	const json_t *cluster = sv_at(selection, "cluster");
	bool wants_tls = server->authority.length || server->insecure ||
			 sv_at(selection, "user", "client-certificate") ||
			 sv_at(selection, "user", "client-certificate-data");
	sv_auto(curl_url_cleanupp) CURLU *url =
		parse_url(sv_text_at(cluster, "server"), wants_tls ? "https" : "http", secrets);
	sv_auto_free char *scheme = sv_url_part(url, CURLUPART_SCHEME, 0);
	if (!sv_one_of(scheme, "http", "https"))
		return sv_fail(err, SV_INVALID, "the server is not a URL like https://host:6443");
	static const CURLUPart unused[] = {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY,
					   CURLUPART_FRAGMENT};
	for (size_t i = 0; i < SV_COUNT(unused); i++)
		curl_url_set(url, unused[i], NULL, 0);
	server->url = url_text(url);
	server->proxy = choose_proxy(url, sv_text_at(cluster, "proxy-url"), secrets, err);
	if (!server->proxy)
		return false;
	const char *name = sv_text_at(cluster, "tls-server-name");
	if (*name && sv_equal(scheme, "https") && !apply_server_name(server, url, name, err))
		return false;
	server->base = url_text(url);
	return true;
}

/* `values` is a string, an array of them or NULL. */
static bool add_impersonation(struct sv_server *server, const char *header, const json_t *values,
			      struct sv_error *err)
{
	sv_json_each(value, values)
		if (!add_impersonation(server, header, value, err))
			return false;
	if (!values || json_is_array(values))
		return true;
	/* libcurl leaves out a blank header, which would quietly act with our own rights. */
	sv_auto_free char *text = sv_trim(sv_json_text_peek(values));
	if (!*text || !sv_header_is_safe(text))
		return sv_fail(err, SV_INVALID, "%s must be one line of text", header);
	sv_headers_add(&server->headers, header, text);
	return true;
}

static bool impersonate(struct sv_server *server, const json_t *user, struct sv_error *err)
{
	sv_json_each_member(key, values, sv_at(user, "as-user-extra")) {
		sv_auto_free char *encoded = sv_percent_encode(key);
		sv_auto_free char *header = sv_format("Impersonate-Extra-%s", encoded);
		if (!add_impersonation(server, header, values, err))
			return false;
	}
	return add_impersonation(server, "Impersonate-User", sv_at(user, "as"), err) &&
	       add_impersonation(server, "Impersonate-Uid", sv_at(user, "as-uid"), err) &&
	       add_impersonation(server, "Impersonate-Group", sv_at(user, "as-groups"), err);
}

static bool configure(struct sv_server *server, const json_t *selection, bool trusted,
		      struct sv_secrets *secrets, struct sv_error *err)
{
	const json_t *cluster = sv_at(selection, "cluster");
	server->insecure = sv_true_at(cluster, "insecure-skip-tls-verify");
	server->uncompressed = sv_true_at(cluster, "disable-compression");
	if (!sv_credential_read_pem(cluster, "certificate-authority", &server->authority, err) ||
	    !locate(server, selection, secrets, err) ||
	    !impersonate(server, sv_at(selection, "user"), err))
		return false;
	/* Like kubectl, never send a credential in the clear. */
	server->credential = sv_credential_new(sv_starts(server->url, "https:") ? selection : NULL,
					       sv_buffer_peek(&server->authority), trusted, err);
	return server->credential != NULL;
}

struct sv_server *sv_server_new(const json_t *selection, bool trusted, struct sv_secrets *secrets,
				struct sv_error *err)
{
	sv_secrets_add_credential(secrets, sv_text_at(selection, "user", "token"));
	sv_secrets_add_credential(secrets, sv_text_at(selection, "user", "password"));
	struct sv_server *server = sv_alloc(1, sizeof(*server));
	if (configure(server, selection, trusted, secrets, err))
		return server;
	sv_server_free(server);
	return NULL;
}

struct sv_server *sv_server_relayed(const struct sv_server *relay, const char *path,
				    const char *way_around)
{
	struct sv_server *server = sv_alloc(1, sizeof(*server));
	*server = *relay;
	server->url = sv_format("%s%s", relay->url, path);
	server->base = sv_format("%s%s", relay->base, path);
	server->way_around = sv_copy(way_around);
	return server;
}

static void clear_settings(struct sv_server *server)
{
	free(server->proxy);
	curl_slist_free_all(server->route);
	curl_slist_free_all(server->headers);
	sv_buffer_clear(&server->authority);
	sv_credential_free(server->credential);
}

void sv_server_free(struct sv_server *server)
{
	if (!server)
		return;
	if (!server->way_around)
		clear_settings(server);
	free(server->url);
	free(server->base);
	free(server->way_around);
	free(server);
}

/* The path that libcurl was built with may belong to another distribution. */
static const char *system_bundle_peek(void)
{
	static const char *const bundles[] = {
		"/etc/ssl/certs/ca-certificates.crt",
		"/etc/pki/tls/certs/ca-bundle.crt",
		"/etc/ssl/ca-bundle.pem",
		"/etc/pki/tls/cacert.pem",
		"/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
		"/etc/ssl/cert.pem",
	};
	const char *bundle = sv_or(sv_environment_peek("SSL_CERT_FILE"), NULL);
	for (size_t i = 0; i < SV_COUNT(bundles) && !bundle; i++)
		if (sv_file_exists(bundles[i]))
			bundle = bundles[i];
	return bundle;
}

static void set_pem(CURL *handle, CURLoption option, const char *pem)
{
	struct curl_blob blob = {(void *)pem, strlen(pem), CURL_BLOB_COPY};
	curl_easy_setopt(handle, option, &blob);
}

/* libcurl has each of these once for the server and once for a proxy. */
struct trust_options {
	CURLoption bundle, directory, inline_bundle, verify_peer, verify_host;
};

static const struct trust_options of_server = {CURLOPT_CAINFO, CURLOPT_CAPATH, CURLOPT_CAINFO_BLOB,
					       CURLOPT_SSL_VERIFYPEER, CURLOPT_SSL_VERIFYHOST};
static const struct trust_options of_proxy = {
	CURLOPT_PROXY_CAINFO, CURLOPT_PROXY_CAPATH, CURLOPT_PROXY_CAINFO_BLOB,
	CURLOPT_PROXY_SSL_VERIFYPEER, CURLOPT_PROXY_SSL_VERIFYHOST};

static void set_trust(CURL *handle, const struct trust_options *options, const char *authority,
		      bool insecure)
{
	const char *directory = sv_or(sv_environment_peek("SSL_CERT_DIR"), NULL);
	bool system = sv_empty(authority) && !insecure;
	curl_easy_setopt(handle, options->bundle, system ? system_bundle_peek() : NULL);
	curl_easy_setopt(handle, options->directory, system ? directory : NULL);
	if (!sv_empty(authority))
		set_pem(handle, options->inline_bundle, authority);
	curl_easy_setopt(handle, options->verify_peer, insecure ? 0L : 1L);
	curl_easy_setopt(handle, options->verify_host, insecure ? 0L : 2L);
}

void sv_curl_trust_system(CURL *handle)
{
	set_trust(handle, &of_server, NULL, false);
	set_trust(handle, &of_proxy, NULL, false);
}

CURL *sv_server_handle(const struct sv_server *server, const struct sv_identity *identity,
		       const char *path, bool only_http1)
{
	CURL *handle = curl_easy_init();
	sv_auto_free char *url = sv_format("%s%s", server->base, path);
	curl_easy_setopt(handle, CURLOPT_URL, url);
	curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
	curl_easy_setopt(handle, CURLOPT_CONNECT_TO, server->route);
	set_proxy(handle, server->proxy);
	curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
	curl_easy_setopt(handle, CURLOPT_USERAGENT, "kubectl-sveltos/" SV_VERSION);
	if (!server->uncompressed)
		curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "gzip");
	bool multiplex = sv_starts(server->url, "https:") && !only_http1;
	curl_easy_setopt(handle, CURLOPT_HTTP_VERSION,
			 (long)(multiplex ? CURL_HTTP_VERSION_2TLS : CURL_HTTP_VERSION_1_1));
	curl_easy_setopt(handle, CURLOPT_PIPEWAIT, (long)multiplex);
	curl_easy_setopt(handle, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
	set_trust(handle, &of_server, server->authority.data, server->insecure);
	/* Go holds a proxy to the cluster's own TLS settings. */
	if (sv_starts(server->proxy, "https:"))
		set_trust(handle, &of_proxy, server->authority.data, server->insecure);
	if (identity->certificate) {
		set_pem(handle, CURLOPT_SSLCERT_BLOB, identity->certificate);
		set_pem(handle, CURLOPT_SSLKEY_BLOB, identity->key);
	}
	return handle;
}
