#include "doc/pointer.h"

#include "base/text.h"

#define MAX_INDEX_DIGITS 9

void sv_pointer_add(struct sv_buffer *pointer, const char *key)
{
	sv_buffer_add_char(pointer, '/');
	while (*key) {
		size_t plain = strcspn(key, "~/");
		sv_buffer_add_bytes(pointer, key, plain);
		key += plain;
		if (*key)
			sv_buffer_add(pointer, *key++ == '~' ? "~0" : "~1");
	}
}

void sv_pointer_add_index(struct sv_buffer *pointer, size_t index)
{
	sv_buffer_format(pointer, "/%zu", index);
}

json_t *sv_pointer_split(const char *pointer)
{
	if (*pointer && *pointer != '/')
		return NULL;
	json_t *steps = json_array();
	while (*pointer) {
		sv_auto_buffer step = {0};
		for (pointer++; *pointer && *pointer != '/'; pointer++) {
			char byte = *pointer;
			if (byte == '~' && (pointer[1] == '0' || pointer[1] == '1'))
				byte = *++pointer == '0' ? '~' : '/';
			sv_buffer_add_char(&step, byte);
		}
		json_array_append_new(steps, sv_json_bytes(step.data, step.length));
	}
	return steps;
}

bool sv_pointer_index(const char *step, size_t *index)
{
	size_t digits = strspn(step, SV_DIGITS);
	if (digits == 0 || digits > MAX_INDEX_DIGITS || step[digits])
		return false;
	*index = strtoul(step, NULL, 10);
	return true;
}

json_t *sv_pointer_step_peek(const json_t *container, const char *step)
{
	size_t index = 0;
	if (json_is_array(container) && sv_pointer_index(step, &index))
		return json_array_get(container, index);
	return json_object_get(container, step);
}

json_t *sv_pointer_parent_peek(const json_t *root, const json_t *steps, const char **last)
{
	size_t count = json_array_size(steps);
	*last = "";
	for (size_t i = 0; i < count; i++) {
		if (i)
			root = sv_pointer_step_peek(root, *last);
		*last = sv_json_text_peek(json_array_get(steps, i));
	}
	return count ? (json_t *)root : NULL;
}

json_t *sv_pointer_peek(const json_t *root, const char *pointer)
{
	if (!*pointer)
		return (json_t *)root;
	json_auto_t *steps = sv_pointer_split(pointer);
	const char *last = NULL;
	const json_t *parent = sv_pointer_parent_peek(root, steps, &last);
	return sv_pointer_step_peek(parent, last);
}

bool sv_pointer_remove(json_t *root, const char *pointer)
{
	json_auto_t *steps = sv_pointer_split(pointer);
	const char *last = NULL;
	json_t *parent = sv_pointer_parent_peek(root, steps, &last);
	size_t index = 0;
	if (json_is_array(parent) && sv_pointer_index(last, &index))
		return json_array_remove(parent, index) == 0;
	return json_object_del(parent, last) == 0;
}

bool sv_pointer_within(const char *pointer, const char *ancestor)
{
	size_t length = strlen(ancestor);
	return sv_starts(pointer, ancestor) && (pointer[length] == '\0' || pointer[length] == '/');
}
