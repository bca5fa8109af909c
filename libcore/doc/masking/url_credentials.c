#include "doc/masking/url_credentials.h"

#include <ctype.h>

#include "base/text.h"
#include "doc/masking/spellings.h"

#define SEPARATOR "://"
/* How Go's JSON writes "&". */
#define ESCAPED_AMPERSAND "\\u0026"

struct url_search {
	const char *text;
	bool *covered;
	bool found;
};

/* The first of `bytes` from `at` on, or `end`. */
static const char *next_of(const char *at, const char *end, const char *bytes)
{
	while (at < end && !strchr(bytes, *at))
		at++;
	return at;
}

/* $(PASSWORD), ${PASSWORD} and {{ .password }} say where a credential will come from. */
static bool is_placeholder(const char *value)
{
	return sv_starts(value, "$(") || sv_starts(value, "${") || sv_starts(value, "{{");
}

static void cover(struct url_search *search, const char *start, const char *end)
{
	memset(search->covered + (start - search->text), true, (size_t)(end - start));
	search->found |= end > start;
}

/* The "@" that ends the user and password, or NULL. People leave a "/" in a password unescaped. */
static const char *user_end(const char *start, const char *end)
{
	const char *host_end = next_of(start, end, "/?#");
	for (const char *at = host_end; at > start; at--)
		if (at[-1] == '@')
			return at - 1;
	const char *port = next_of(start, host_end, ":");
	if (port == host_end || *start == '[' || port + 1 + strspn(port + 1, SV_DIGITS) >= host_end)
		return NULL;
	const char *later = next_of(host_end, end, "@");
	return later < end ? later : NULL;
}

static void find_user(struct url_search *search, const char *start, const char *end)
{
	const char *at = user_end(start, end);
	if (!at)
		return;
	const char *colon = next_of(start, at, ":");
	/* A user without a password is a token only for http and oci; ssh://git@ is a name. */
	const char *scheme = start - strlen(SEPARATOR);
	while (scheme > search->text && isalpha((unsigned char)scheme[-1]))
		scheme--;
	bool web = sv_starts(scheme, "http") || sv_starts(scheme, "oci:");
	if (colon < at ? !is_placeholder(colon + 1) : web && !is_placeholder(start))
		cover(search, start, at);
}

static bool names_a_token(const char *start, const char *end)
{
	sv_auto_free char *key = sv_copy_bytes(start, (size_t)(end - start));
	sv_auto_free char *lower = sv_lower(key);
	return sv_names_a_credential(lower) || sv_one_of(lower, "sig", "key", "code", "jwt") ||
	       sv_ends(lower, "signature") || sv_ends(lower, "credential");
}

static void find_tokens(struct url_search *search, const char *start, const char *end)
{
	for (const char *at = next_of(start, end, "?"); at < end;) {
		const char *key =
			at + (sv_starts(at, ESCAPED_AMPERSAND) ? strlen(ESCAPED_AMPERSAND) : 1);
		at = next_of(key, end, "&#\\");
		const char *equals = next_of(key, at, "=");
		if (equals < at && names_a_token(key, equals) && !is_placeholder(equals + 1))
			cover(search, equals + 1, at);
	}
}

/* A URL runs up to a space, a quote or the next URL, less a sentence's punctuation. */
static const char *url_end(const char *start, const char *limit)
{
	const char *end = start;
	while (end < limit && (unsigned char)*end > ' ' && !strchr("\"'`<>", *end) &&
	       !sv_starts(end, SEPARATOR) && (*end != '\\' || sv_starts(end, ESCAPED_AMPERSAND)))
		end++;
	while (end > start && strchr(":;,.)", end[-1]))
		end--;
	return end;
}

bool sv_url_credentials_find(const char *text, size_t length, bool *covered)
{
	struct url_search search = {.text = text};
	search.covered = covered;
	const char *limit = text + length;
	for (const char *at = text; (at = memchr(at, ':', (size_t)(limit - at)));) {
		if (!sv_starts(at++, SEPARATOR))
			continue;
		const char *start = at - 1 + strlen(SEPARATOR);
		const char *end = url_end(start, limit);
		find_user(&search, start, end);
		find_tokens(&search, start, end);
	}
	return search.found;
}
