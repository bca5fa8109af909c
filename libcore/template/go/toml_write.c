#include <math.h>

#include "doc/number.h"
#include "template/go/format.h"
#include "template/go/strconv.h"
#include "template/go/time.h"
#include "template/go/toml.h"

struct toml_writer {
	struct sv_go *go;
	struct sv_go_writer *out;
	const char *refusal; /* the first */
};

struct table_path {
	const struct table_path *parent;
	struct sv_slice key;
};

static void refuse(struct toml_writer *writer, const char *why)
{
	writer->refusal = sv_or(writer->refusal, why);
}

static bool is_absent(struct sv_value value)
{
	return value.kind == SV_GO_NIL || value.is_nil;
}

static bool is_table(struct sv_value value)
{
	return (value.kind == SV_GO_MAP || value.kind == SV_GO_STRUCT) && !value.is_nil;
}

static bool is_table_list(struct toml_writer *writer, struct sv_value value)
{
	size_t count = value.kind == SV_GO_LIST ? value.count : 0;
	sv_go_charge(writer->go, count);
	for (size_t i = 0; i < count; i++)
		if (!is_table(value.items[i]))
			return false;
	return count > 0;
}

static bool needs_header(struct toml_writer *writer, struct sv_value value)
{
	return is_table(value) || is_table_list(writer, value);
}

static struct sv_entries entries_of(struct toml_writer *writer, struct sv_value table)
{
	return table.kind == SV_GO_MAP ? sv_go_map_entries(writer->go, table)
				       : table.structure->fields;
}

static void write_string(struct sv_go_writer *out, struct sv_slice text)
{
	static const char escaped[] = "\"\\\b\t\n\f\r";
	static const char letters[] = "\"\\btnfr";
	sv_write_byte(out, '"');
	for (size_t i = 0; i < text.length; i++) {
		char byte = text.data[i];
		if (sv_byte_among(byte, escaped))
			sv_write_format(out, "\\%c", letters[strchr(escaped, byte) - escaped]);
		else if ((unsigned char)byte < ' ' || byte == '\x7F')
			sv_write_format(out, "\\u%04x", (unsigned)byte);
		else
			sv_write_byte(out, byte);
	}
	sv_write_byte(out, '"');
}

static void write_key(struct sv_go_writer *out, struct sv_slice key)
{
	if (key.length && sv_slice_span(key, SV_ALPHANUMERIC "_-") == key.length)
		sv_write(out, key);
	else
		write_string(out, key);
}

static void write_float(struct sv_go_writer *out, double number)
{
	char text[SV_NUMBER_TEXT_SIZE];
	if (!isfinite(number)) {
		sv_write_format(out, "%s%s", signbit(number) ? "-" : "",
				isnan(number) ? "nan" : "inf");
		return;
	}
	sv_number_format_general(text, number);
	sv_write_format(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void write_time(struct sv_go_writer *out, const struct sv_time *time)
{
	const char *layout = SV_TIME_RFC_3339;
	if (sv_equal(time->zone, SV_TOML_LOCAL_BOTH))
		layout = "2006-01-02T15:04:05.999999999";
	else if (sv_equal(time->zone, SV_TOML_LOCAL_DATE))
		layout = "2006-01-02";
	else if (sv_equal(time->zone, SV_TOML_LOCAL_TIME))
		layout = "15:04:05.999999999";
	sv_time_write(out, sv_slice_of(layout), time);
}

static void write_inline(struct toml_writer *writer, struct sv_value value);

static void write_pair(struct toml_writer *writer, struct sv_entry entry)
{
	write_key(writer->out, entry.key);
	sv_write_text(writer->out, " = ");
	write_inline(writer, entry.value);
}

/* Tables come last. A nil is left out, but a comma before it stays. */
static void write_inline_table(struct toml_writer *writer, struct sv_entries entries)
{
	size_t left = entries.count;
	sv_write_byte(writer->out, '{');
	for (int tables = 0; tables < 2; tables++) {
		for (size_t i = 0; i < entries.count; i++) {
			if (needs_header(writer, entries.all[i].value) != tables)
				continue;
			left--;
			if (is_absent(entries.all[i].value))
				continue;
			write_pair(writer, entries.all[i]);
			sv_write_text(writer->out, left ? ", " : "");
		}
	}
	sv_write_byte(writer->out, '}');
}

static void write_inline_list(struct toml_writer *writer, struct sv_value list)
{
	sv_value_need_order(writer->go, list);
	sv_write_byte(writer->out, '[');
	for (size_t i = 0; i < list.count; i++) {
		sv_write_text(writer->out, i ? ", " : "");
		if (is_absent(list.items[i]))
			refuse(writer, "toml: cannot encode array with nil element");
		else
			write_inline(writer, list.items[i]);
	}
	sv_write_byte(writer->out, ']');
}

static void write_inline(struct toml_writer *writer, struct sv_value value)
{
	sv_go_enter(writer->go);
	if (is_table(value))
		write_inline_table(writer, entries_of(writer, value));
	else if (value.kind == SV_GO_LIST)
		write_inline_list(writer, value);
	else if (value.kind == SV_GO_FLOAT)
		write_float(writer->out, value.real);
	else if (value.kind == SV_GO_COMPLEX)
		refuse(writer, "unsupported type: complex128");
	else if (sv_time_peek(value))
		write_time(writer->out, sv_time_peek(value));
	else if (value.kind == SV_GO_STRING || value.kind == SV_GO_OPAQUE ||
		 value.named == SV_GO_DURATION)
		write_string(writer->out, sv_go_to_string(writer->go, value).text);
	else
		sv_go_print_value(writer->out, value.named ? sv_int64(value.integer) : value);
	sv_go_leave(writer->go);
}

static void write_indent(struct sv_go_writer *out, const struct table_path *path)
{
	for (; path; path = path->parent)
		sv_write_text(out, "  ");
}

static void write_path(struct sv_go_writer *out, const struct table_path *path)
{
	if (path->parent) {
		write_path(out, path->parent);
		sv_write_byte(out, '.');
	}
	write_key(out, path->key);
}

static void write_table(struct toml_writer *writer, const struct table_path *path,
			struct sv_value table);

static void write_section(struct toml_writer *writer, const struct table_path *path,
			  struct sv_value table, bool listed)
{
	if ((listed || !path->parent) && writer->out->bytes.length)
		sv_write_byte(writer->out, '\n');
	write_indent(writer->out, path->parent);
	sv_write_text(writer->out, listed ? "[[" : "[");
	write_path(writer->out, path);
	sv_write_text(writer->out, listed ? "]]\n" : "]\n");
	write_table(writer, path, table);
}

static void write_table(struct toml_writer *writer, const struct table_path *path,
			struct sv_value table)
{
	sv_go_enter(writer->go);
	struct sv_entries entries = entries_of(writer, table);
	sv_go_charge(writer->go, entries.count * SV_GO_STEP);
	for (size_t i = 0; i < entries.count; i++) {
		if (is_absent(entries.all[i].value) || needs_header(writer, entries.all[i].value))
			continue;
		write_indent(writer->out, path);
		write_pair(writer, entries.all[i]);
		sv_write_byte(writer->out, '\n');
	}
	for (size_t i = 0; i < entries.count; i++) {
		struct sv_value value = entries.all[i].value;
		struct table_path inner = {path, entries.all[i].key};
		size_t listed = is_table_list(writer, value) ? value.count : 0;
		if (is_table(value))
			write_section(writer, &inner, value, false);
		sv_value_need_order(writer->go, value);
		for (size_t j = 0; j < listed; j++)
			write_section(writer, &inner, value.items[j], true);
	}
	sv_go_leave(writer->go);
}

struct sv_value sv_toml_write(struct sv_go *go, struct sv_value value)
{
	struct toml_writer writer = {go, sv_go_writer_new(go)};
	if (value.kind == SV_GO_NIL)
		sv_go_fail(go, "nil has no form in TOML");
	if (value.kind == SV_GO_MAP || value.kind == SV_GO_STRUCT)
		write_table(&writer, NULL, value);
	else if (is_table_list(&writer, value))
		refuse(&writer, "toml: top-level values must be Go maps or structs");
	else
		write_inline(&writer, value);
	return writer.refusal ? sv_literal(writer.refusal) : sv_written(writer.out);
}
