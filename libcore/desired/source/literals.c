#include "desired/source/literals.h"

#include "base/encoding.h"
#include "desired/source/context.h"

struct spelling {
	struct sv_pass *pass;
	const json_t *map;
	enum sv_literals form;
};

/* The library that spells a value tidies its types' names, and does so within a text as well. */
static void add_tidied(struct sv_buffer *out, char *literal)
{
	for (char *at = literal; *at; at++)
		if (*at == '*' || *at == '&')
			*at = at - literal >= 2 && sv_starts(at - 2, "[]") ? '*' : '&';
	for (const char *at = literal; *at; at++) {
		size_t name = *at == '(' ? strspn(at + 1, SV_ALPHANUMERIC "_.*&[]") : 0;
		if (*at == '(' && sv_starts(at + 1 + name, "){")) {
			sv_buffer_add_bytes(out, at + 1, name);
			at += name + 1;
		} else {
			sv_buffer_add_char(out, *at);
		}
	}
}

static bool add_text(struct sv_buffer *out, struct sv_pass *pass, const json_t *value,
		     struct sv_error *err)
{
	sv_auto(sv_template_data_freep) struct sv_template_data *data = sv_template_data_new(value);
	sv_auto_free char *literal = sv_context_execute(pass, "literal", "{{ printf \"%q\" . }}",
							SV_TEMPLATE_MAP, data, err);
	if (!literal)
		return false;
	if (sv_contains(literal, ")(nil),"))
		return sv_fail(err, SV_UNSUPPORTED,
			       "Sveltos takes a part of a source for a Go nil");
	add_tidied(out, literal);
	return true;
}

static bool add_bytes(struct sv_buffer *out, const json_t *value, struct sv_error *err)
{
	sv_auto_buffer bytes = {0};
	if (!sv_base64_decode(&bytes, sv_json_text_peek(value), json_string_length(value), err))
		return false;
	sv_buffer_add(out, "[]uint8{");
	for (size_t i = 0; i < bytes.length; i++)
		sv_buffer_format(out, i ? ", %u" : "%u", (unsigned char)bytes.data[i]);
	sv_buffer_add(out, "}");
	return true;
}

static bool make_literals(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct spelling *spelling = input;
	sv_auto_buffer out = {0};
	json_auto_t *keys = sv_json_sorted_keys(spelling->map);
	sv_json_each(name, keys) {
		const char *key = json_string_value(name);
		const json_t *value = sv_at(spelling->map, key);
		if (spelling->form == SV_LITERAL_ANNOTATIONS &&
		    sv_one_of(key, SV_LAST_APPLIED, "deployment.kubernetes.io/revision"))
			continue;
		if (spelling->form == SV_LITERAL_BYTES
			    ? !add_bytes(&out, value, err)
			    : !add_text(&out, spelling->pass, value, err))
			return false;
	}
	return sv_made_text(made, sv_buffer_take(&out));
}

bool sv_literals_add(struct sv_buffer *out, struct sv_pass *pass, const json_t *map,
		     enum sv_literals form, struct sv_error *err)
{
	if (!json_object_size(map))
		return true;
	/* The management cache keeps what it has read, so the address identifies the content. */
	sv_auto_free char *address = sv_format("%p %d", (const void *)map, form);
	const char *literals = sv_pass_once(pass, SV_INPUTS("literals", address), make_literals,
					    &(struct spelling){pass, map, form}, err);
	if (literals)
		sv_buffer_add(out, literals);
	return literals != NULL;
}
