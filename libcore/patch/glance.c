#include "patch/glance.h"

#include "base/text.h"

/* What follows the first `key`, up to the next `other` or the end, without blanks and quotes. */
static char *value_after(const char *text, const char *key, const char *other)
{
	const char *start = strstr(text, key);
	start = start ? start + strlen(key) : "";
	const char *end = strstr(start, other);
	sv_auto_free char *raw = sv_copy_bytes(start, end ? (size_t)(end - start) : strlen(start));
	sv_auto_free char *value = sv_trim(raw);
	const char *first = value + strspn(value, "\"'");
	size_t length = strlen(first);
	while (length && strchr("\"'", first[length - 1]))
		length--;
	return sv_copy_bytes(first, length);
}

char *sv_glance_removed_path(const char *text)
{
	sv_auto_free char *operation = value_after(text, "op:", "path:");
	sv_auto_free char *path = value_after(text, "path:", "op:");
	return sv_equal(operation, "remove") && *path ? sv_copy(path) : NULL;
}

bool sv_glance_finds(const json_t *object, const char *path)
{
	for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
		size_t length = strcspn(path, "/");
		const json_t *member = json_object_getn(object, path, length);
		if (!member)
			return false;
		if (json_is_object(member))
			object = member;
		path += length;
	}
	return true;
}
