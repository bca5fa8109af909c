#include "lua/matcher.h"

#include "base/text.h"

static bool match_rest(struct sv_lua_matcher *matcher, size_t at, struct sv_slice pattern);

/* `letter` follows a percent sign. */
static bool in_class(char byte, char letter)
{
	static const char *const MEMBERS[] = {
		['a'] = (SV_LOWERCASE SV_UPPERCASE),
		['d'] = SV_DIGITS,
		['l'] = SV_LOWERCASE,
		['p'] = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~",
		['s'] = " \t\n\v\f\r",
		['u'] = SV_UPPERCASE,
		['w'] = (SV_ALPHANUMERIC),
		['x'] = (SV_DIGITS "abcdefABCDEF"),
	};
	if (!sv_byte_among(letter, "acdlpsuwxzACDLPSUWXZ"))
		return byte == letter;
	size_t name = (unsigned char)letter | 0x20;
	bool member = false;
	if (name == 'c')
		member = (unsigned char)byte < ' ' || byte == 0x7F;
	else
		member = name == 'z' ? !byte : sv_byte_among(byte, MEMBERS[name]);
	return member == (letter >= 'a');
}

static bool in_set(char byte, struct sv_slice set)
{
	bool negated = sv_slice_skip(&set, "^");
	bool member = false;
	while (!member && set.length) {
		const unsigned char *next = (const unsigned char *)set.data;
		if (next[0] == '%')
			member = in_class(byte, sv_slice_take(&set, 2).data[1]);
		else if (set.length > 2 && next[1] == '-' && next[2] != '%')
			member = (unsigned char)byte <=
					 (unsigned char)sv_slice_take(&set, 3).data[2] &&
				 (unsigned char)byte >= next[0];
		else
			member = sv_slice_take(&set, 1).data[0] == byte;
	}
	return member != negated;
}

/* Takes what matches one byte: a literal, a dot, a class or a set. */
static struct sv_slice take_single(struct sv_lua_matcher *matcher, struct sv_slice *pattern)
{
	size_t length = pattern->data[0] == '%' ? 2 : 1;
	if (pattern->data[0] == '[') {
		length += sv_slice_at(*pattern, 1) == '^';
		do
			length += sv_slice_at(*pattern, length) == '%' ? 2 : 1;
		while (length < pattern->length && pattern->data[length] != ']');
		length++;
	}
	if (length > pattern->length)
		luaL_error(matcher->lua, "malformed pattern");
	return sv_slice_take(pattern, length);
}

static bool single_matches(struct sv_lua_matcher *matcher, size_t at, struct sv_slice single)
{
	sv_sandbox_charge(matcher->lua, 1 + single.length / 8);
	if (at >= matcher->subject.length)
		return false;
	char byte = matcher->subject.data[at];
	if (single.data[0] == '%')
		return in_class(byte, single.data[1]);
	if (single.data[0] == '[')
		return in_set(byte, sv_slice_part(single, 1, single.length - 1));
	return single.data[0] == '.' || single.data[0] == byte;
}

static bool match_repeated(struct sv_lua_matcher *matcher, size_t at, struct sv_slice single,
			   struct sv_slice pattern)
{
	char quantifier = sv_slice_take(&pattern, 1).data[0];
	if (quantifier == '-') {
		while (!match_rest(matcher, at, pattern))
			if (!single_matches(matcher, at++, single))
				return false;
		return true;
	}
	size_t count = 0;
	while ((quantifier != '?' || !count) && single_matches(matcher, at + count, single))
		count++;
	for (; count; count--)
		if (match_rest(matcher, at + count, pattern))
			return true;
	return quantifier != '+' && match_rest(matcher, at, pattern);
}

static bool open_capture(struct sv_lua_matcher *matcher, size_t at, struct sv_slice pattern)
{
	if (matcher->count == SV_LUA_MAX_CAPTURES)
		sv_sandbox_stop(matcher->lua, SV_LIMIT, "a pattern has more than %d captures",
				SV_LUA_MAX_CAPTURES);
	matcher->captures[matcher->count++] = (struct sv_capture){
		sv_slice_skip(&pattern, ")") ? SV_CAPTURE_POSITION : SV_CAPTURE_OPEN, at, at};
	bool matched = match_rest(matcher, at, pattern);
	matcher->count -= !matched;
	return matched;
}

static bool close_capture(struct sv_lua_matcher *matcher, size_t at, struct sv_slice pattern)
{
	for (int i = matcher->count - 1; i >= 0; i--) {
		struct sv_capture *capture = &matcher->captures[i];
		if (capture->state != SV_CAPTURE_OPEN)
			continue;
		*capture = (struct sv_capture){SV_CAPTURE_TEXT, capture->start, at};
		if (match_rest(matcher, at, pattern))
			return true;
		capture->state = SV_CAPTURE_OPEN;
		return false;
	}
	return luaL_error(matcher->lua, "invalid pattern capture");
}

static bool skip_balanced(struct sv_lua_matcher *matcher, size_t *at, struct sv_slice *pattern)
{
	if (pattern->length < 2)
		luaL_error(matcher->lua, "unbalanced pattern");
	const char *pair = sv_slice_take(pattern, 2).data;
	size_t open = 0;
	while (*at < matcher->subject.length) {
		char byte = matcher->subject.data[(*at)++];
		sv_sandbox_charge(matcher->lua, 1);
		if (open && byte == pair[1])
			open--;
		else if (byte == pair[0])
			open++;
		else if (!open)
			return false;
		if (!open)
			return true;
	}
	return false;
}

static bool skip_captured(struct sv_lua_matcher *matcher, size_t *at, int index)
{
	if (index < 0 || index >= matcher->count ||
	    matcher->captures[index].state == SV_CAPTURE_OPEN)
		return luaL_error(matcher->lua, "invalid capture index");
	struct sv_slice text = sv_slice_part(matcher->subject, matcher->captures[index].start,
					     matcher->captures[index].end);
	sv_sandbox_charge(matcher->lua, 1 + text.length / 8);
	*at += text.length;
	return sv_slice_starts(sv_slice_from(matcher->subject, *at - text.length), text);
}

/* gopher-lua has no frontier pattern: %f is an f. */
static bool match_items(struct sv_lua_matcher *matcher, size_t at, struct sv_slice pattern)
{
	for (bool matched = true; matched;) {
		if (!pattern.length || sv_slice_is(pattern, "$")) {
			matcher->whole.end = at;
			return !pattern.length || at == matcher->subject.length;
		}
		if (sv_slice_skip(&pattern, "("))
			return open_capture(matcher, at, pattern);
		if (sv_slice_skip(&pattern, ")"))
			return close_capture(matcher, at, pattern);
		struct sv_slice single = take_single(matcher, &pattern);
		if (sv_slice_is(single, "%b"))
			matched = skip_balanced(matcher, &at, &pattern);
		else if (single.data[0] == '%' && sv_byte_among(single.data[1], SV_DIGITS))
			matched = skip_captured(matcher, &at, single.data[1] - '1');
		else if (sv_byte_among(sv_slice_at(pattern, 0), "*+-?"))
			return match_repeated(matcher, at, single, pattern);
		else
			matched = single_matches(matcher, at++, single);
	}
	return false;
}

static bool match_rest(struct sv_lua_matcher *matcher, size_t at, struct sv_slice pattern)
{
	sv_sandbox_charge(matcher->lua, 4);
	if (++matcher->depth > SV_LUA_MAX_DEPTH)
		sv_sandbox_stop(matcher->lua, SV_LIMIT, "a pattern has more than %d repeated parts",
				SV_LUA_MAX_DEPTH);
	bool matched = match_items(matcher, at, pattern);
	matcher->depth--;
	return matched;
}

bool sv_lua_matcher_search(struct sv_lua_matcher *matcher, size_t from)
{
	struct sv_slice pattern = matcher->pattern;
	size_t last = sv_slice_skip(&pattern, "^") ? from : matcher->subject.length;
	for (size_t at = from; at <= last && at <= matcher->subject.length; at++) {
		matcher->count = 0;
		matcher->whole = (struct sv_capture){SV_CAPTURE_TEXT, at, at};
		if (match_rest(matcher, at, pattern))
			return true;
	}
	return false;
}
