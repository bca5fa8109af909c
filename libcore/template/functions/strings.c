/* Cutting, joining and searching strings. */
#include "template/functions/functions.h"
#include "template/go/format.h"
#include "template/go/strconv.h"
#include "template/go/unicode.h"

static struct sv_value hello(const struct sv_go_call *call)
{
	(void)call;
	return sv_literal("Hello!");
}

static struct sv_value truncate_text(const struct sv_go_call *call)
{
	int64_t count = call->args[0].integer;
	struct sv_slice text = call->args[1].text;
	int64_t length = (int64_t)text.length;
	if (count < 0 && length + count > 0)
		return sv_string(sv_slice_from(text, (size_t)(length + count)));
	return sv_string(count >= 0 && length > count ? sv_slice_part(text, 0, (size_t)count)
						      : text);
}

static struct sv_value substring(const struct sv_go_call *call)
{
	int64_t start = call->args[0].integer;
	int64_t end = call->args[1].integer;
	struct sv_slice text = call->args[2].text;
	if (start < 0)
		start = 0;
	else if (end < 0 || end > (int64_t)text.length)
		end = (int64_t)text.length;
	if (start > end || end > (int64_t)text.length)
		sv_go_fail(call->go, "slice bounds out of range");
	return sv_string(sv_slice_part(text, (size_t)start, (size_t)end));
}

/* Without a cutset, white space is cut. */
static bool is_cut(struct sv_go *go, uint32_t rune, const struct sv_slice *cutset)
{
	if (!cutset)
		return sv_rune_is_space(rune);
	sv_go_charge(go, cutset->length);
	for (struct sv_slice rest = *cutset; rest.length;)
		if (sv_slice_take_rune(&rest) == rune)
			return true;
	return false;
}

static struct sv_value trim(const struct sv_go_call *call)
{
	const struct sv_slice *cutset = call->count > 1 ? &call->args[0].text : NULL;
	struct sv_slice rest = call->args[call->count - 1].text;
	struct sv_slice kept = {rest.data, 0};
	while (rest.length) {
		if (!is_cut(call->go, sv_slice_take_rune(&rest), cutset))
			kept.length = (size_t)(rest.data - kept.data);
		else if (!kept.length)
			kept.data = rest.data;
	}
	return sv_string(kept);
}

static struct sv_value has_prefix(const struct sv_go_call *call)
{
	return sv_bool(sv_slice_starts(call->args[1].text, call->args[0].text));
}

static struct sv_value has_suffix(const struct sv_go_call *call)
{
	return sv_bool(sv_slice_ends(call->args[1].text, call->args[0].text));
}

static struct sv_value trim_prefix(const struct sv_go_call *call)
{
	size_t cut = has_prefix(call).truth ? call->args[0].text.length : 0;
	return sv_string(sv_slice_from(call->args[1].text, cut));
}

static struct sv_value trim_suffix(const struct sv_go_call *call)
{
	struct sv_slice text = call->args[1].text;
	text.length -= has_suffix(call).truth ? call->args[0].text.length : 0;
	return sv_string(text);
}

static struct sv_value contains(const struct sv_go_call *call)
{
	return sv_bool(sv_slice_find(call->args[1].text, call->args[0].text) != SV_NOWHERE);
}

static size_t count_argument(const struct sv_go_call *call)
{
	if (call->args[0].integer < 0)
		sv_go_fail(call->go, "negative count");
	return (size_t)call->args[0].integer;
}

static struct sv_value repeat(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_write_repeated(out, call->args[1].text, count_argument(call));
	return sv_written(out);
}

static struct sv_value indent(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	struct sv_slice rest = call->args[1].text;
	sv_write_text(out, call->function->variant ? "\n" : "");
	for (bool more = true; more;) {
		struct sv_slice line;
		more = sv_slice_cut(&rest, "\n", &line);
		sv_write_repeated(out, sv_slice_of(" "), count_argument(call));
		sv_write(out, (struct sv_slice){line.data, line.length + more});
	}
	return sv_written(out);
}

/* An empty separator splits after each character. */
static bool take_part(struct sv_slice *rest, struct sv_slice separator, struct sv_slice *part)
{
	*part = *rest;
	if (!separator.length) {
		if (rest->length)
			sv_slice_take_rune(rest);
		part->length -= rest->length;
		return rest->length > 0;
	}
	size_t at = sv_slice_find(*rest, separator);
	if (at == SV_NOWHERE)
		return false;
	part->length = at;
	sv_slice_take(rest, at + separator.length);
	return true;
}

static struct sv_value replace(const struct sv_go_call *call)
{
	struct sv_slice old = call->args[0].text;
	struct sv_slice fresh = call->args[1].text;
	struct sv_slice rest = call->args[2].text;
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_write_repeated(out, fresh, !old.length && rest.length);
	for (bool more = true; more;) {
		struct sv_slice part;
		more = take_part(&rest, old, &part);
		sv_write(out, part);
		sv_write_repeated(out, fresh, more || !old.length);
	}
	return sv_written(out);
}

static struct sv_value split_list(const struct sv_go_call *call)
{
	struct sv_slice separator = call->args[0].text;
	struct sv_slice rest = call->args[call->count - 1].text;
	int64_t most = call->count > 2 ? call->args[1].integer : -1;
	struct sv_value parts = sv_go_list_new(SV_GO_STRING);
	for (bool more = most != 0 && (separator.length || rest.length); more;) {
		struct sv_slice part = rest;
		more = (int64_t)parts.count + 1 != most && take_part(&rest, separator, &part);
		sv_go_list_add(call->go, &parts, sv_string(part));
	}
	return parts;
}

static struct sv_value split_map(const struct sv_go_call *call)
{
	struct sv_value parts = split_list(call);
	struct sv_value map = sv_go_map_new(call->go, SV_GO_STRING);
	struct sv_go_writer *key = sv_go_writer_new(call->go);
	for (size_t i = 0; i < parts.count; i++) {
		sv_write_format(key, "_%zu", i);
		sv_go_map_set(call->go, map, sv_go_writer_finish(key), parts.items[i]);
	}
	return map;
}

struct sv_value sv_cast_strings(struct sv_go *go, struct sv_value value)
{
	bool is_list = value.kind == SV_GO_LIST;
	if (is_list && value.element == SV_GO_STRING)
		return value;
	struct sv_value texts = sv_go_list_new(SV_GO_STRING);
	texts.unordered = value.unordered;
	for (size_t i = 0; i < (is_list ? value.count : 1); i++) {
		struct sv_value item = is_list ? value.items[i] : value;
		sv_go_charge(go, 1);
		if (item.kind != SV_GO_NIL)
			sv_go_list_add(go, &texts, sv_go_to_string(go, item));
	}
	return texts;
}

static struct sv_value to_strings(const struct sv_go_call *call)
{
	return sv_cast_strings(call->go, call->args[0]);
}

static struct sv_value to_string(const struct sv_go_call *call)
{
	return sv_go_to_string(call->go, call->args[0]);
}

static struct sv_value join(const struct sv_go_call *call)
{
	struct sv_value texts = sv_cast_strings(call->go, call->args[1]);
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_value_need_order(call->go, texts);
	for (size_t i = 0; i < texts.count; i++) {
		sv_write_repeated(out, call->args[0].text, i > 0);
		sv_go_print_value(out, texts.items[i]);
	}
	return sv_written(out);
}

/* The variant is the quotation mark, if any. */
static struct sv_value quote_each(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	const char mark[] = {(char)call->function->variant, '\0'};
	const char *separator = "";
	for (size_t i = 0; i < call->count; i++) {
		if (call->args[i].kind == SV_GO_NIL)
			continue;
		struct sv_slice text = sv_go_to_string(call->go, call->args[i]).text;
		sv_write_text(out, separator);
		separator = " ";
		if (mark[0] == '"') {
			sv_go_quote(out, text, '"', false);
		} else {
			sv_write_text(out, mark);
			sv_write(out, text);
			sv_write_text(out, mark);
		}
	}
	return sv_written(out);
}

static struct sv_value plural(const struct sv_go_call *call)
{
	return call->args[call->args[2].integer != 1];
}

const struct sv_function sv_string_functions[] = {
	{"hello", "", hello},
	{"trunc", "is", truncate_text},
	{"substr", "iis", substring},
	{"trim", "s", trim},
	{"trimAll", "ss", trim, .alias = "trimall"},
	{"trimPrefix", "ss", trim_prefix},
	{"trimSuffix", "ss", trim_suffix},
	{"hasPrefix", "ss", has_prefix},
	{"hasSuffix", "ss", has_suffix},
	{"contains", "ss", contains},
	{"repeat", "is", repeat},
	{"indent", "is", indent, SV_READS, false},
	{"nindent", "is", indent, SV_READS, true},
	{"replace", "sss", replace},
	{"splitList", "ss", split_list},
	{"split", "ss", split_map},
	{"splitn", "sis", split_map},
	{"toString", "a", to_string, SV_SELECTS},
	{"toStrings", "a", to_strings, SV_SELECTS},
	{"join", "sa", join},
	{"quote", "a*", quote_each, SV_READS, '"'},
	{"squote", "a*", quote_each, SV_READS, '\''},
	{"cat", "a*", quote_each, SV_READS, '\0'},
	{"plural", "ssi", plural, SV_SELECTS},
	{0},
};
