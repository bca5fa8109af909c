/* Regular expressions. */
#include "base/clock.h"
#include "doc/regex.h"
#include "template/functions/functions.h"
#include "template/go/strconv.h"
#include "template/go/unicode.h"

/* PCRE2 does not tell how much it did, so its time is charged: about five seconds in all. */
#define WORK_PER_MICROSECOND 64

struct regex_call {
	struct sv_regex *regex;
	struct sv_matches matches;
	struct sv_slice text;
};

static void release_search(void *pointer)
{
	struct regex_call *search = pointer;
	sv_matches_clear(&search->matches);
	sv_regex_free(search->regex);
	free(search);
}

/* With `lenient`, a pattern that does not compile matches nothing. A negative `most` is all. */
static const struct regex_call *search_for(const struct sv_go_call *call, int64_t most,
					   bool lenient)
{
	struct sv_go *go = call->go;
	struct regex_call *search = sv_alloc(1, sizeof(*search));
	sv_go_defer(go, release_search, search);
	search->text = call->args[1].text;
	struct sv_go_writer *pattern = sv_go_writer_new(go);
	for (size_t i = 0; i < call->args[0].text.length; i++) {
		const char byte[] = {call->args[0].text.data[i], '\0'};
		sv_write_text(pattern, byte[0] ? byte : "\\x00");
	}
	sv_go_charge(go, (1 + pattern->bytes.length) * SV_GO_STEP);
	int64_t started = sv_cpu_microseconds();
	search->regex = sv_regex_compile(sv_go_writer_peek(pattern).data, &go->cause);
	if (!search->regex && lenient && go->cause.code == SV_INVALID)
		return search;
	if (!search->regex ||
	    !sv_regex_find(search->regex, search->text.data, search->text.length,
			   most < 0 ? SIZE_MAX : (size_t)most, &search->matches, &go->cause))
		sv_go_rethrow(go);
	sv_go_charge(go, (size_t)(sv_cpu_microseconds() - started) * WORK_PER_MICROSECOND);
	return search;
}

static struct sv_span span_of(const struct regex_call *search, size_t match, size_t group)
{
	return search->matches.spans[match * sv_regex_groups(search->regex) + group];
}

static struct sv_slice text_of(const struct regex_call *search, size_t match, size_t group)
{
	struct sv_span span = span_of(search, match, group);
	return span.start == SV_REGEX_UNSET ? sv_slice_of("")
					    : sv_slice_part(search->text, span.start, span.end);
}

static struct sv_value match(const struct sv_go_call *call)
{
	return sv_bool(search_for(call, 1, call->function->variant)->matches.count > 0);
}

static struct sv_value find_first(const struct sv_go_call *call)
{
	const struct regex_call *search = search_for(call, 1, false);
	return search->matches.count ? sv_string(text_of(search, 0, 0)) : sv_literal("");
}

static struct sv_value find_all(const struct sv_go_call *call)
{
	const struct regex_call *search = search_for(call, call->args[2].integer, false);
	struct sv_value found = sv_go_list_nil(SV_GO_STRING);
	for (size_t i = 0; i < search->matches.count; i++)
		sv_go_list_add(call->go, &found, sv_string(text_of(search, i, 0)));
	return found;
}

/* Takes the name or {name} that follows a dollar; empty, taking nothing, if there is none. */
static struct sv_slice take_group_name(struct sv_slice *rest)
{
	struct sv_slice after = *rest;
	bool braced = sv_slice_skip(&after, "{");
	struct sv_slice name = after;
	for (struct sv_slice ahead = after;
	     ahead.length && sv_rune_is_word(sv_slice_take_rune(&ahead));)
		after = ahead;
	name.length -= after.length;
	if (!name.length || (braced && !sv_slice_skip(&after, "}")))
		return sv_slice_of("");
	*rest = after;
	return name;
}

static void write_group(struct sv_go_writer *out, const struct regex_call *search, size_t match,
			struct sv_slice name)
{
	uint64_t group = 0;
	if (sv_go_parse_unsigned(name, 10, &group) || (name.data[0] == '0' && name.length > 1))
		group = (uint64_t)sv_regex_group_named(search->regex,
						       sv_go_copy(out->go, name).data);
	if (group < sv_regex_groups(search->regex))
		sv_write(out, text_of(search, match, group));
}

static void expand(struct sv_go_writer *out, const struct regex_call *search, size_t match,
		   struct sv_slice rest)
{
	struct sv_slice plain;
	sv_go_charge(out->go, rest.length);
	while (sv_slice_cut(&rest, "$", &plain)) {
		sv_write(out, plain);
		struct sv_slice name = take_group_name(&rest);
		if (name.length) {
			write_group(out, search, match, name);
		} else {
			sv_slice_skip(&rest, "$");
			sv_write_byte(out, '$');
		}
	}
	sv_write(out, plain);
}

static struct sv_value replace_all(const struct sv_go_call *call)
{
	const struct regex_call *search = search_for(call, -1, false);
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	size_t done = 0;
	for (size_t i = 0; i < search->matches.count; i++) {
		sv_write(out, sv_slice_part(search->text, done, span_of(search, i, 0).start));
		if (call->function->variant)
			expand(out, search, i, call->args[2].text);
		else
			sv_write(out, call->args[2].text);
		done = span_of(search, i, 0).end;
	}
	sv_write(out, sv_slice_from(search->text, done));
	return sv_written(out);
}

static struct sv_value split(const struct sv_go_call *call)
{
	int64_t most = call->args[2].integer;
	const struct regex_call *search = search_for(call, most, false);
	if (most == 0)
		return sv_go_list_nil(SV_GO_STRING);
	struct sv_value parts = sv_go_list_new(SV_GO_STRING);
	struct sv_span last = {0, 0};
	for (size_t i = 0; i < search->matches.count && (int64_t)parts.count + 1 != most; i++) {
		struct sv_span next = span_of(search, i, 0);
		if (next.end)
			sv_go_list_add(
				call->go, &parts,
				sv_string(sv_slice_part(search->text, last.end, next.start)));
		last = next;
	}
	if (last.start != search->text.length ||
	    (!search->text.length && call->args[0].text.length))
		sv_go_list_add(call->go, &parts, sv_string(sv_slice_from(search->text, last.end)));
	return parts;
}

static struct sv_value quote_meta(const struct sv_go_call *call)
{
	struct sv_slice text = call->args[0].text;
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	for (size_t i = 0; i < text.length; i++) {
		if (sv_byte_among(text.data[i], "\\.+*?()|[]{}^$"))
			sv_write_byte(out, '\\');
		sv_write_byte(out, text.data[i]);
	}
	return sv_written(out);
}

const struct sv_function sv_regex_functions[] = {
	{"regexMatch", "ss", match, SV_READS, true},
	{"mustRegexMatch", "ss", match, SV_READS, false},
	{"regexFind", "ss", find_first, .alias = "mustRegexFind"},
	{"regexFindAll", "ssi", find_all, .alias = "mustRegexFindAll"},
	{"regexReplaceAll", "sss", replace_all, SV_READS, true, "mustRegexReplaceAll"},
	{"regexReplaceAllLiteral", "sss", replace_all, SV_READS, false,
	 "mustRegexReplaceAllLiteral"},
	{"regexSplit", "ssi", split, .alias = "mustRegexSplit"},
	{"regexQuoteMeta", "s", quote_meta},
	{0},
};
