#include "template/go/format.h"

#include "template/go/format_scalar.h"
#include "template/go/strconv.h"
#include "template/go/time.h"

/* fmt takes no larger width or precision. */
#define MAX_WIDTH 1000000

static void format_nested(struct sv_go_writer *out, struct sv_directive directive,
			  struct sv_value value);

static void write_padded(struct sv_go_writer *out, struct sv_directive directive, const char *text)
{
	directive.verb = 's';
	directive.go_syntax = false;
	sv_format_scalar(out, directive, sv_literal(text));
}

static void write_complaint(struct sv_go_writer *out, uint32_t verb, const char *text)
{
	sv_write_text(out, "%!");
	sv_write_rune(out, verb);
	sv_write_text(out, text);
}

static void write_bad_verb(struct sv_go_writer *out, struct sv_directive directive,
			   struct sv_value value)
{
	write_complaint(out, directive.verb, "(");
	sv_write_text(out, sv_value_type_peek(value));
	if (value.kind != SV_GO_NIL) {
		sv_write_byte(out, '=');
		directive.verb = 'v';
		value.named = SV_GO_UNNAMED;
		format_nested(out, directive, value);
	}
	sv_write_byte(out, ')');
}

static void format_item(struct sv_go_writer *out, struct sv_directive directive,
			struct sv_value value, size_t index)
{
	if (value.kind == SV_GO_LIST) {
		format_nested(out, directive, value.items[index]);
		return;
	}
	bool is_map = value.kind == SV_GO_MAP;
	struct sv_entry entry =
		(is_map ? sv_go_map_entries(out->go, value) : value.structure->fields).all[index];
	if (is_map)
		format_nested(out, directive, sv_string(entry.key));
	else if (directive.go_syntax || directive.field_names)
		sv_write(out, entry.key);
	if (is_map || directive.go_syntax || directive.field_names)
		sv_write_byte(out, ':');
	format_nested(out, directive, entry.value);
}

static void format_container(struct sv_go_writer *out, struct sv_directive directive,
			     struct sv_value value)
{
	size_t count = value.count;
	const char *opening = "[";
	if (value.kind == SV_GO_MAP) {
		count = sv_go_map_count(out->go, value);
		opening = "map[";
	} else if (value.kind == SV_GO_STRUCT) {
		count = value.structure->fields.count;
		opening = value.structure->by_pointer ? "&{" : "{";
	}
	sv_value_need_order(out->go, value);
	if (directive.go_syntax) {
		sv_write_text(out, sv_value_type_peek(value));
		opening = value.is_nil ? "(nil)" : "{";
	}
	sv_write_text(out, opening);
	for (size_t i = 0; i < count; i++) {
		if (i)
			sv_write_text(out, directive.go_syntax ? ", " : " ");
		format_item(out, directive, value, i);
	}
	if (!directive.go_syntax || !value.is_nil)
		sv_write_byte(out, directive.go_syntax || value.kind == SV_GO_STRUCT ? '}' : ']');
}

static void format_opaque(struct sv_go_writer *out, struct sv_directive directive,
			  struct sv_value value)
{
	struct sv_go_writer *text = sv_go_writer_new(out->go);
	value.opaque.type->write(text, value.opaque.state);
	if (directive.go_syntax ||
	    !sv_format_scalar(out, directive, sv_string(sv_go_writer_peek(text))))
		sv_go_raise(out->go, SV_UNSUPPORTED,
			    "printing the inner fields of a %s is not supported; use %%v",
			    value.opaque.type->name);
}

static void format_nested(struct sv_go_writer *out, struct sv_directive directive,
			  struct sv_value value)
{
	sv_go_enter(out->go);
	if (value.named && !directive.go_syntax && directive.verb < 0x80 &&
	    sv_byte_among((char)directive.verb, "vsqxX"))
		value = sv_string(sv_time_name(out->go, value));
	if (value.kind == SV_GO_NIL)
		sv_write_text(out, directive.go_syntax ? "interface {}(nil)" : "<nil>");
	else if (value.kind == SV_GO_OPAQUE)
		format_opaque(out, directive, value);
	else if (value.kind >= SV_GO_LIST)
		format_container(out, directive, value);
	else if (!sv_format_scalar(out, directive, value))
		write_bad_verb(out, directive, value);
	sv_go_leave(out->go);
}

static void format_value(struct sv_go_writer *out, struct sv_directive directive,
			 struct sv_value value)
{
	if (value.kind == SV_GO_NIL && (directive.verb == 'v' || directive.verb == 'T')) {
		directive.has_precision = false;
		write_padded(out, directive, "<nil>");
	} else if (directive.verb == 'T') {
		write_padded(out, directive, sv_value_type_peek(value));
	} else if (directive.verb == 'p' && value.kind >= SV_GO_LIST) {
		sv_go_raise(out->go, SV_UNSUPPORTED, "%%p gives another address on every run");
	} else if (value.kind == SV_GO_NIL || directive.verb == 'w') {
		write_bad_verb(out, directive, value);
	} else {
		format_nested(out, directive, value);
	}
}

void sv_go_print_value(struct sv_go_writer *out, struct sv_value value)
{
	format_value(out, (struct sv_directive){.verb = 'v'}, value);
}

struct sv_value sv_go_to_string(struct sv_go *go, struct sv_value value)
{
	if (value.kind == SV_GO_STRING)
		return value;
	size_t mark = go->deferred_count;
	struct sv_go_writer *out = sv_go_writer_new(go);
	sv_go_print_value(out, value);
	struct sv_value text = sv_written(out);
	sv_go_unwind(go, mark);
	return text;
}

struct printer {
	struct sv_go_writer *out;
	struct sv_slice rest;
	const struct sv_value *values;
	size_t count;
	size_t next;
	bool reordered;
	bool bad_index;
};

static void take_flags(struct sv_slice *rest, struct sv_directive *directive)
{
	struct sv_slice flags = sv_slice_take(rest, sv_slice_span(*rest, "#0+- "));
	directive->sharp = sv_slice_find_any(flags, "#") != SV_NOWHERE;
	directive->zero = sv_slice_find_any(flags, "0") != SV_NOWHERE;
	directive->plus = sv_slice_find_any(flags, "+") != SV_NOWHERE;
	directive->minus = sv_slice_find_any(flags, "-") != SV_NOWHERE;
	directive->space = sv_slice_find_any(flags, " ") != SV_NOWHERE;
}

/* A number that is too large swallows the rest of the format. */
static bool take_number(struct sv_slice *rest, size_t *number)
{
	size_t digits = sv_slice_span(*rest, SV_DIGITS);
	uint64_t parsed = 0;
	sv_go_parse_unsigned(sv_slice_take(rest, digits), 10, &parsed);
	bool fits = parsed / 10 <= MAX_WIDTH;
	if (!fits)
		sv_slice_take(rest, rest->length);
	*number = fits ? parsed : 0;
	return digits && fits;
}

/* Takes "[n]", and tells whether it was well formed. */
static bool take_index(struct printer *printer)
{
	if (!sv_slice_skip(&printer->rest, "["))
		return false;
	printer->reordered = true;
	struct sv_slice after = printer->rest;
	struct sv_slice inside;
	size_t index = 0;
	sv_go_charge(printer->out->go, after.length / 16);
	bool closed = after.length >= 2 && sv_slice_cut(&after, "]", &inside);
	bool formed = closed && take_number(&inside, &index) && !inside.length;
	if (closed)
		printer->rest = after;
	if (formed && index >= 1 && index <= printer->count)
		printer->next = index - 1;
	else
		printer->bad_index = true;
	return formed;
}

static bool take_star_value(struct printer *printer, int64_t *number)
{
	*number = 0;
	if (printer->next >= printer->count)
		return false;
	struct sv_value value = printer->values[printer->next++];
	if (!sv_value_is_integer(value) || value.integer > MAX_WIDTH || value.integer < -MAX_WIDTH)
		return false;
	*number = value.integer;
	return true;
}

/* These two tell whether an index is still waiting for its verb. */
static bool take_width(struct printer *printer, struct sv_directive *directive)
{
	bool indexed = take_index(printer);
	if (!sv_slice_skip(&printer->rest, "*")) {
		if (take_number(&printer->rest, &directive->width) && indexed)
			printer->bad_index = true;
		return indexed;
	}
	int64_t width = 0;
	if (!take_star_value(printer, &width))
		sv_write_text(printer->out, "%!(BADWIDTH)");
	directive->minus |= width < 0;
	directive->width = (size_t)llabs(width);
	return false;
}

static bool take_precision(struct printer *printer, struct sv_directive *directive)
{
	bool indexed = take_index(printer);
	if (!sv_slice_skip(&printer->rest, "*")) {
		take_number(&printer->rest, &directive->precision);
		directive->has_precision = true;
		return indexed;
	}
	int64_t precision = 0;
	directive->has_precision = take_star_value(printer, &precision) && precision >= 0;
	if (directive->has_precision)
		directive->precision = (size_t)precision;
	else
		sv_write_text(printer->out, "%!(BADPREC)");
	return false;
}

static void print_directive(struct printer *printer)
{
	struct sv_directive directive = {0};
	printer->bad_index = false;
	take_flags(&printer->rest, &directive);
	bool indexed = take_width(printer, &directive);
	if (printer->rest.length > 1 && sv_slice_skip(&printer->rest, ".")) {
		printer->bad_index |= indexed;
		indexed = take_precision(printer, &directive);
	}
	if (!indexed)
		take_index(printer);
	if (!printer->rest.length) {
		sv_write_text(printer->out, "%!(NOVERB)");
		return;
	}
	directive.verb = sv_slice_take_rune(&printer->rest);
	if (directive.verb == 'v') {
		directive.go_syntax = directive.sharp;
		directive.field_names = directive.plus;
		directive.sharp = directive.plus = false;
	}
	if (directive.verb == '%')
		sv_write_byte(printer->out, '%');
	else if (printer->bad_index)
		write_complaint(printer->out, directive.verb, "(BADINDEX)");
	else if (printer->next >= printer->count)
		write_complaint(printer->out, directive.verb, "(MISSING)");
	else
		format_value(printer->out, directive, printer->values[printer->next++]);
}

void sv_go_printf(struct sv_go_writer *out, struct sv_slice format, const struct sv_value *values,
		  size_t count)
{
	struct printer printer = {.out = out, .rest = format, .values = values, .count = count};
	while (printer.rest.length) {
		struct sv_slice plain;
		bool more = sv_slice_cut(&printer.rest, "%", &plain);
		sv_write(out, plain);
		if (more)
			print_directive(&printer);
	}
	if (printer.reordered || printer.next >= count)
		return;
	for (size_t i = printer.next; i < count; i++) {
		sv_write_text(out, i == printer.next ? "%!(EXTRA " : ", ");
		if (values[i].kind != SV_GO_NIL)
			sv_write_format(out, "%s=", sv_value_type_peek(values[i]));
		sv_go_print_value(out, values[i]);
	}
	sv_write_byte(out, ')');
}

void sv_go_escape_html(struct sv_go_writer *out, struct sv_slice text, bool strict)
{
	static const char *const ENTITIES[0x80] = {
		['\0'] = "\xEF\xBF\xBD", ['"'] = "&#34;", ['&'] = "&amp;", ['\''] = "&#39;",
		['+'] = "&#43;",         ['<'] = "&lt;",  ['>'] = "&gt;",
	};
	for (size_t i = 0; i < text.length; i++) {
		unsigned char byte = (unsigned char)text.data[i];
		if (byte < SV_COUNT(ENTITIES) && ENTITIES[byte] && (strict || byte != '+'))
			sv_write_text(out, ENTITIES[byte]);
		else
			sv_write_byte(out, text.data[i]);
	}
}
