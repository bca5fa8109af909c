#include "kube/http/proxy.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "base/file.h"
#include "base/text.h"
#include "doc/json.h"

enum {
	ADDRESS_BITS = 128,
	MAPPED_PREFIX_BITS = 96,
};

/* IPv4 addresses are mapped into IPv6, as in Go. */
static bool parse_address(const char *text, struct in6_addr *address)
{
	sv_auto_free char *full = sv_format("%s%s", strchr(text, ':') ? "" : "::ffff:", text);
	return strpbrk(text, ":.") && inet_pton(AF_INET6, full, address) == 1;
}

static bool in_network(const char *host, const char *network, const char *prefix)
{
	struct in6_addr address, base;
	char *end = NULL;
	long bits = prefix ? strtol(prefix, &end, 10) : ADDRESS_BITS;
	if (prefix && (end == prefix || *end || bits < 0 || bits > ADDRESS_BITS))
		return false;
	if (prefix && !strchr(network, ':'))
		bits += MAPPED_PREFIX_BITS;
	if (bits > ADDRESS_BITS || !parse_address(host, &address) || !parse_address(network, &base))
		return false;
	for (long bit = 0; bit < bits; bit++)
		if ((address.s6_addr[bit / 8] ^ base.s6_addr[bit / 8]) & (0x80 >> bit % 8))
			return false;
	return true;
}

/* Cuts "host:port" or "[address]:port" in place; a bare IPv6 address has no port. */
static const char *cut_port(char **host)
{
	char *colon = strrchr(*host, ':');
	if (**host == '[' && colon && colon[-1] == ']') {
		colon[-1] = '\0';
		++*host;
	} else if (!colon || colon != strchr(*host, ':')) {
		return NULL;
	}
	*colon = '\0';
	return colon + 1;
}

static bool matches(const char *host, const char *port, char *entry)
{
	struct in6_addr address;
	char *slash = strchr(entry, '/');
	if (slash) {
		*slash = '\0';
		return in_network(host, entry, slash + 1);
	}
	if (sv_equal(entry, "*"))
		return true;
	if (!sv_equal(sv_or(cut_port(&entry), port), port) || !*entry)
		return false;
	if (parse_address(host, &address))
		return in_network(host, entry, NULL);
	if (sv_starts(entry, "*."))
		entry++;
	sv_auto_free char *suffix = sv_format("%s%s", *entry == '.' ? "" : ".", entry);
	return sv_equal(host, entry) || sv_ends(host, suffix);
}

bool sv_proxy_bypassed(const char *host, const char *port, const char *no_proxy)
{
	sv_auto_free char *name = sv_lower(host);
	if (sv_equal(name, "localhost") || in_network(name, "127.0.0.0", "8") ||
	    in_network(name, "::1", NULL))
		return true;
	json_auto_t *entries = sv_json_split(no_proxy, ',');
	sv_json_each(entry, entries) {
		sv_auto_free char *text = sv_lower(sv_json_text_peek(entry));
		if (matches(name, port, text))
			return true;
	}
	return false;
}

static const char *variable_peek(const char *name)
{
	sv_auto_free char *lower = sv_lower(name);
	return sv_or(sv_environment_peek(name), sv_environment_peek(lower));
}

const char *sv_proxy_from_environment_peek(bool tls, const char *host, const char *port)
{
	const char *proxy = variable_peek(tls ? "HTTPS_PROXY" : "HTTP_PROXY");
	return *proxy && !sv_proxy_bypassed(host, port, variable_peek("NO_PROXY")) ? proxy : "";
}
