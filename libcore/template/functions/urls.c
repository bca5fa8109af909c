/* urlParse and urlJoin, by the rules of Go's net/url, which differ from curl's. */
#include <arpa/inet.h>

#include "template/functions/functions.h"
#include "template/go/strconv.h"

#define UNRESERVED "-_.~"
#define IN_USER UNRESERVED "$&+,;="
#define IN_PATH IN_USER "/:@"
#define IN_FRAGMENT IN_PATH "?!()*"
#define IN_HOST IN_USER "!'()*:[]<>\""

enum part {
	SCHEME,
	OPAQUE,
	USERINFO,
	HOST,
	HOSTNAME,
	PATH,
	QUERY,
	FRAGMENT,
	PARTS
};

static const char *const PART_NAMES[PARTS] = {"scheme",   "opaque", "userinfo", "host",
					      "hostname", "path",   "query",    "fragment"};

static bool is_kept(char byte, const char *kept)
{
	return sv_byte_among(byte, SV_ALPHANUMERIC) || sv_byte_among(byte, kept);
}

void sv_url_escape(struct sv_go_writer *out, struct sv_slice text, const char *kept)
{
	for (size_t i = 0; i < text.length; i++) {
		if (is_kept(text.data[i], kept))
			sv_write_byte(out, text.data[i]);
		else
			sv_write_format(out, "%%%02X", (unsigned char)text.data[i]);
	}
}

static struct sv_slice unescape(struct sv_go *go, struct sv_slice text, bool is_host)
{
	struct sv_go_writer *out = sv_go_writer_new(go);
	while (text.length) {
		char byte = sv_slice_take(&text, 1).data[0];
		uint64_t code = (unsigned char)byte;
		if (byte == '%' &&
		    (text.length < 2 || sv_go_parse_unsigned(sv_slice_take(&text, 2), 16, &code)))
			sv_go_fail(go, "invalid URL escape");
		if (is_host && code < 0x80 && (byte == '%' ? code != '%' : !is_kept(byte, IN_HOST)))
			sv_go_fail(go, "invalid character in host name");
		sv_write_byte(out, (char)code);
	}
	return sv_go_writer_finish(out);
}

static struct sv_slice normal_userinfo(struct sv_go *go, struct sv_slice text)
{
	if (sv_slice_span(text, SV_ALPHANUMERIC IN_USER ":!'()*%@") < text.length)
		sv_go_fail(go, "invalid userinfo");
	struct sv_go_writer *out = sv_go_writer_new(go);
	struct sv_slice user;
	bool has_password = sv_slice_cut(&text, ":", &user);
	sv_url_escape(out, unescape(go, user, false), IN_USER);
	sv_write_text(out, has_password ? ":" : "");
	sv_url_escape(out, unescape(go, text, false), IN_USER);
	return sv_go_writer_finish(out);
}

static bool is_ipv6(struct sv_go *go, struct sv_slice text)
{
	struct sv_slice address;
	struct in6_addr parsed;
	sv_slice_cut(&text, "%", &address);
	return inet_pton(AF_INET6, sv_go_copy(go, address).data, &parsed) == 1;
}

static void parse_authority(struct sv_go *go, struct sv_slice text, struct sv_slice *parts)
{
	size_t at = sv_slice_find_last(text, '@');
	if (at != SV_NOWHERE) {
		parts[USERINFO] = normal_userinfo(go, sv_slice_take(&text, at));
		sv_slice_take(&text, 1);
	}
	struct sv_slice port = parts[HOST] = unescape(go, text, true);
	if (sv_slice_skip(&port, "[")) {
		if (!sv_slice_cut(&port, "]", &parts[HOSTNAME]) || !is_ipv6(go, parts[HOSTNAME]))
			sv_go_fail(go, "invalid IPv6 host");
	} else {
		bool strict =
			sv_slice_is(parts[SCHEME], "http") || sv_slice_is(parts[SCHEME], "https");
		size_t colon =
			strict ? sv_slice_find_any(port, ":") : sv_slice_find_last(port, ':');
		parts[HOSTNAME] = sv_slice_take(&port, colon == SV_NOWHERE ? port.length : colon);
	}
	if (port.length &&
	    (!sv_slice_skip(&port, ":") || sv_slice_span(port, SV_DIGITS) < port.length))
		sv_go_fail(go, "invalid port after host");
}

static struct sv_slice take_scheme(struct sv_go *go, struct sv_slice *rest)
{
	size_t length = sv_slice_span(*rest, SV_ALPHANUMERIC "+-.");
	struct sv_go_writer *out = sv_go_writer_new(go);
	if (sv_slice_at(*rest, length) == ':' &&
	    sv_byte_among(rest->data[0], SV_LOWERCASE SV_UPPERCASE)) {
		for (size_t i = 0; i < length; i++)
			sv_write_byte(out, (char)(rest->data[i] | 0x20));
		sv_slice_take(rest, length + 1);
	}
	return sv_go_writer_finish(out);
}

static bool first_segment_has_colon(struct sv_slice path)
{
	return sv_slice_at(path, sv_slice_find_any(path, ":/")) == ':';
}

static void parse_url(struct sv_go *go, struct sv_slice text, struct sv_slice *parts)
{
	struct sv_slice rest;
	sv_slice_cut(&text, "#", &rest);
	parts[FRAGMENT] = unescape(go, text, false);
	for (size_t i = 0; i < rest.length; i++)
		if ((unsigned char)rest.data[i] < ' ' || rest.data[i] == 0x7F)
			sv_go_fail(go, "invalid control character in URL");
	parts[SCHEME] = take_scheme(go, &rest);
	parts[QUERY] = rest;
	sv_slice_cut(&parts[QUERY], "?", &rest);
	if (parts[SCHEME].length && sv_slice_at(rest, 0) != '/') {
		parts[OPAQUE] = rest;
		return;
	}
	if (first_segment_has_colon(rest))
		sv_go_fail(go, "first path segment in URL cannot contain colon");
	if ((parts[SCHEME].length || sv_slice_span(rest, "/") < 3) && sv_slice_skip(&rest, "//")) {
		size_t slash = sv_slice_find_any(rest, "/");
		parse_authority(go, sv_slice_take(&rest, slash == SV_NOWHERE ? rest.length : slash),
				parts);
	}
	parts[PATH] = unescape(go, rest, false);
}

static struct sv_value url_parse(const struct sv_go_call *call)
{
	struct sv_slice parts[PARTS];
	for (size_t i = 0; i < PARTS; i++)
		parts[i] = sv_slice_of("");
	parse_url(call->go, call->args[0].text, parts);
	struct sv_value map = sv_go_map_new(call->go, SV_GO_NIL);
	for (size_t i = 0; i < PARTS; i++)
		sv_go_map_set(call->go, map, sv_slice_of(PART_NAMES[i]), sv_string(parts[i]));
	return map;
}

static struct sv_slice part_of(const struct sv_go_call *call, enum part part)
{
	const struct sv_value *value =
		sv_go_map_find(call->go, call->args[0], sv_slice_of(PART_NAMES[part]));
	if (!value)
		return sv_slice_of("");
	if (value->kind != SV_GO_STRING)
		sv_go_fail(call->go, "%s must be a string", PART_NAMES[part]);
	return value->text;
}

static void write_hierarchy(struct sv_go_writer *out, const struct sv_slice *parts)
{
	if (parts[HOST].length || parts[USERINFO].length ||
	    (parts[SCHEME].length && parts[PATH].length))
		sv_write_text(out, "//");
	if (parts[USERINFO].length) {
		sv_write(out, normal_userinfo(out->go, parts[USERINFO]));
		sv_write_byte(out, '@');
	}
	sv_url_escape(out, parts[HOST], IN_HOST);
	if (parts[HOST].length && parts[PATH].length && parts[PATH].data[0] != '/')
		sv_write_byte(out, '/');
	if (!out->bytes.length && first_segment_has_colon(parts[PATH]))
		sv_write_text(out, "./");
	sv_url_escape(out, parts[PATH], sv_slice_is(parts[PATH], "*") ? "*" : IN_PATH);
}

static struct sv_value url_join(const struct sv_go_call *call)
{
	struct sv_slice parts[PARTS];
	for (enum part part = 0; part < PARTS; part++)
		parts[part] = part == HOSTNAME ? sv_slice_of("") : part_of(call, part);
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_write(out, parts[SCHEME]);
	sv_write_text(out, parts[SCHEME].length ? ":" : "");
	sv_write(out, parts[OPAQUE]);
	if (!parts[OPAQUE].length)
		write_hierarchy(out, parts);
	sv_write_text(out, parts[QUERY].length ? "?" : "");
	sv_write(out, parts[QUERY]);
	sv_write_text(out, parts[FRAGMENT].length ? "#" : "");
	sv_url_escape(out, parts[FRAGMENT], IN_FRAGMENT);
	return sv_written(out);
}

const struct sv_function sv_url_functions[] = {
	{"urlParse", "s", url_parse},
	{"urlJoin", "m", url_join},
	{0},
};
