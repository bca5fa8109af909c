/* Go's own functions for reaching into values and printing them, and Sprig's reflection. */
#include "template/functions/functions.h"
#include "template/go/format.h"
#include "template/go/unicode.h"

static struct sv_value index_map(struct sv_go *go, struct sv_value map, struct sv_value key)
{
	if (key.kind != SV_GO_STRING)
		sv_go_fail(go, "a map's key is a string, not %s", sv_value_type_peek(key));
	const struct sv_value *found = sv_go_map_find(go, map, key.text);
	if (found)
		return *found;
	if (map.element == SV_GO_MAP)
		return sv_go_map_nil(go, SV_GO_NIL);
	return map.element == SV_GO_STRING ? sv_literal("") : SV_NIL;
}

static struct sv_value index_once(struct sv_go *go, struct sv_value item, struct sv_value key)
{
	if (item.kind == SV_GO_MAP)
		return index_map(go, item, key);
	if ((item.kind != SV_GO_LIST && item.kind != SV_GO_STRING) || !sv_value_is_integer(key))
		sv_go_fail(go, "can't index %s with %s", sv_value_type_peek(item),
			   sv_value_type_peek(key));
	if ((uint64_t)key.integer >= (item.kind == SV_GO_LIST ? item.count : item.text.length))
		sv_go_fail(go, "index out of range: %lld", (long long)key.integer);
	sv_value_need_order(go, item);
	if (item.kind == SV_GO_LIST)
		return item.items[key.integer];
	return (struct sv_value){.kind = SV_GO_UINT8,
				 .integer = (unsigned char)item.text.data[key.integer]};
}

static struct sv_value index_into(const struct sv_go_call *call)
{
	struct sv_value item = call->args[0];
	if (item.kind == SV_GO_NIL)
		sv_go_fail(call->go, "index of untyped nil");
	for (size_t i = 1; i < call->count; i++)
		item = index_once(call->go, item, call->args[i]);
	item.boxed = item.kind == SV_GO_NIL;
	return item;
}

static struct sv_value length_of(const struct sv_go_call *call)
{
	struct sv_value item = call->args[0];
	if (item.kind == SV_GO_STRING)
		return sv_int(item.text.length);
	if (item.kind == SV_GO_LIST)
		return sv_int(item.count);
	if (item.kind != SV_GO_MAP)
		sv_go_fail(call->go, "%s has no length", sv_value_type_peek(item));
	return sv_int(sv_go_map_count(call->go, item));
}

static struct sv_value call_function(const struct sv_go_call *call)
{
	sv_go_fail(call->go, "%s is not a function", sv_value_type_peek(call->args[0]));
}

static struct sv_value print(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	for (size_t i = 0; i < call->count; i++) {
		if (i && call->args[i].kind != SV_GO_STRING &&
		    call->args[i - 1].kind != SV_GO_STRING)
			sv_write_byte(out, ' ');
		sv_go_print_value(out, call->args[i]);
	}
	return sv_written(out);
}

static struct sv_value print_line(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	for (size_t i = 0; i < call->count; i++) {
		sv_write_text(out, i ? " " : "");
		sv_go_print_value(out, call->args[i]);
	}
	sv_write_byte(out, '\n');
	return sv_written(out);
}

static struct sv_value print_formatted(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_go_printf(out, call->args[0].text, call->args + 1, call->count - 1);
	return sv_written(out);
}

static void escape_script(struct sv_go_writer *out, struct sv_slice text)
{
	while (text.length) {
		struct sv_slice bytes = text;
		uint32_t rune = sv_slice_take_rune(&text);
		bytes.length -= text.length;
		if (sv_byte_among(bytes.data[0], "\\'\""))
			sv_write_byte(out, '\\');
		if (sv_byte_among(bytes.data[0], "<>&=") ||
		    (rune != 0x7F && !sv_rune_is_printable(rune)))
			sv_write_format(out, "\\u%04X", rune);
		else
			sv_write(out, bytes);
	}
}

static void escape_query(struct sv_go_writer *out, struct sv_slice text)
{
	for (bool more = true; more;) {
		struct sv_slice word;
		more = sv_slice_cut(&text, " ", &word);
		sv_url_escape(out, word, "-_.~");
		sv_write_text(out, more ? "+" : "");
	}
}

enum {
	HTML,
	SCRIPT,
	QUERY
};

static struct sv_value escape(const struct sv_go_call *call)
{
	for (size_t i = 0; i < call->count; i++)
		if (call->args[i].kind == SV_GO_NIL)
			call->args[i] = sv_literal("<no value>");
	struct sv_slice text = print(call).text;
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	if (call->function->variant == HTML)
		sv_go_escape_html(out, text, false);
	else if (call->function->variant == SCRIPT)
		escape_script(out, text);
	else
		escape_query(out, text);
	return sv_written(out);
}

enum {
	TYPE,
	TYPE_OR_POINTER,
	KIND
};

static struct sv_value name_type(const struct sv_go_call *call)
{
	struct sv_value value = call->args[call->count - 1];
	return sv_literal(call->function->variant == KIND ? sv_value_kind_peek(value)
							  : sv_value_type_peek(value));
}

static struct sv_value has_type(const struct sv_go_call *call)
{
	struct sv_slice name = name_type(call).text;
	return sv_bool(sv_slice_equal(name, call->args[0].text) ||
		       (call->function->variant == TYPE_OR_POINTER && sv_slice_skip(&name, "*") &&
			sv_slice_equal(name, call->args[0].text)));
}

static struct sv_value deep_copy(const struct sv_go_call *call)
{
	if (call->args[0].kind == SV_GO_NIL)
		sv_go_fail(call->go, "cannot copy nil");
	return sv_value_deep_copy(call->go, call->args[0]);
}

const struct sv_function sv_builtin_functions[] = {
	{"index", "aa*", index_into, SV_SELECTS},
	{"len", "a", length_of, SV_SELECTS},
	{"call", "aa*", call_function},
	{"print", "a*", print},
	{"println", "a*", print_line},
	{"printf", "sa*", print_formatted},
	{"html", "a*", escape, SV_READS, HTML},
	{"js", "a*", escape, SV_READS, SCRIPT},
	{"urlquery", "a*", escape, SV_READS, QUERY},
	{"typeOf", "a", name_type, SV_SELECTS, TYPE},
	{"kindOf", "a", name_type, SV_SELECTS, KIND},
	{"typeIs", "sa", has_type, SV_SELECTS, TYPE},
	{"typeIsLike", "sa", has_type, SV_SELECTS, TYPE_OR_POINTER},
	{"kindIs", "sa", has_type, SV_SELECTS, KIND},
	{"deepCopy", "a", deep_copy, SV_SELECTS, .alias = "mustDeepCopy"},
	{0},
};
