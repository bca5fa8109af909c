/* Reads ustar, pax and GNU archives into a tree, and packs single files. Nothing here touches the
 * disk. */
#include <stdio.h>

#include "base/encoding.h"
#include "base/text.h"
#include "desired/files/tree.h"

#define BLOCK ((size_t)512)

struct header {
	char name[100], mode[8], owner[8], group[8], size[12], time[12], checksum[8], type;
	char link[100], magic[6], version[2], names[64], device[16], prefix[155], padding[12];
};

struct tar_reader {
	struct sv_tree *tree;
	char *long_name; /* for the next entry */
	json_t *directories;
};

static void reader_clear(struct tar_reader *reader)
{
	free(reader->long_name);
	json_decref(reader->directories);
}

static bool read_octal(const char *field, size_t width, size_t *number)
{
	sv_auto_free char *text = sv_copy_bytes(field, width);
	char *end;
	*number = strtoull(text, &end, 8);
	return end[strspn(end, " ")] == '\0' && !strchr(text, '-');
}

static size_t checksum_of(const struct header *header)
{
	const unsigned char *bytes = (const unsigned char *)header;
	size_t sum = 0;
	for (size_t i = 0; i < BLOCK; i++)
		sum += bytes[i];
	for (size_t i = 0; i < sizeof(header->checksum); i++)
		sum = sum + ' ' - (unsigned char)header->checksum[i];
	return sum;
}

static bool checksum_holds(const struct header *header)
{
	size_t stated;
	return read_octal(header->checksum, sizeof(header->checksum), &stated) &&
	       stated == checksum_of(header);
}

void sv_tar_add_file(struct sv_buffer *archive, const char *path, const char *text)
{
	static const char padding[BLOCK];
	size_t length = strlen(text);
	struct header header = {
		.mode = "0600", .type = '0', .magic = "ustar", .version = {'0', '0'}};
	snprintf(header.name, sizeof(header.name), "%s", path);
	snprintf(header.size, sizeof(header.size), "%o", (unsigned)length);
	snprintf(header.checksum, sizeof(header.checksum), "%o",
		 (unsigned)checksum_of(&header) & 0777777);
	sv_buffer_add_bytes(archive, &header, BLOCK);
	sv_buffer_add(archive, text);
	sv_buffer_add_bytes(archive, padding, (BLOCK - length % BLOCK) % BLOCK);
}

static bool is_end(const char *block)
{
	static const char zeros[BLOCK];
	return memcmp(block, zeros, BLOCK) == 0;
}

bool sv_is_tar(const char *bytes, size_t length)
{
	return length >= BLOCK && (is_end(bytes) || checksum_holds((const struct header *)bytes));
}

static void set_long_name(struct tar_reader *reader, const char *name, size_t length)
{
	free(reader->long_name);
	reader->long_name = sv_copy_bytes(name, length);
}

/* Records are "LENGTH key=value\n". */
static bool read_pax(struct tar_reader *reader, const char *content, size_t size,
		     struct sv_error *err)
{
	sv_auto_free char *records = sv_copy_bytes(content, size);
	for (size_t at = 0; at < size;) {
		char *key;
		size_t length = strtoull(records + at, &key, 10);
		if (*key != ' ' || length > size - at || records + at + length <= key + 1)
			return sv_fail(err, SV_INVALID, "the tar archive has a damaged pax header");
		at += length;
		records[at - 1] = '\0';
		if (sv_starts(key, " path="))
			set_long_name(reader, key + strlen(" path="),
				      strlen(key) - strlen(" path="));
	}
	return true;
}

static char *take_name(struct tar_reader *reader, const struct header *header)
{
	char *name = reader->long_name;
	reader->long_name = NULL;
	if (name)
		return name;
	bool has_prefix = memcmp(header->magic, "ustar", sizeof(header->magic)) == 0;
	return sv_format("%.*s/%.*s", has_prefix ? (int)sizeof(header->prefix) : 0, header->prefix,
			 (int)sizeof(header->name), header->name);
}

static bool read_entry(struct tar_reader *reader, const struct header *header, size_t size,
		       struct sv_error *err)
{
	const char *content = (const char *)header + BLOCK;
	if (header->type == 'x')
		return read_pax(reader, content, size, err);
	if (header->type == 'L')
		set_long_name(reader, content, size);
	if (header->type == 'L' || header->type == 'K' || header->type == 'g')
		return true;

	sv_auto_free char *name = take_name(reader, header);
	if (strlen(name) > SV_TREE_MAX_PATH)
		return sv_fail(err, SV_LIMIT, "the archive has a path of more than %d bytes",
			       SV_TREE_MAX_PATH);
	sv_auto_free char *path = sv_path_resolve("", name);
	if (!path)
		return sv_fail(err, SV_INVALID, "the archive's entry %s lies outside the archive",
			       name + (*name == '/'));
	if (header->type == '5' || sv_ends(name, "/")) {
		json_object_set_new_nocheck(reader->directories, path, json_true());
		return true;
	}
	if (!*path || (header->type != '0' && header->type != '\0'))
		return true;
	sv_auto_free char *parent = sv_path_parent(path);
	if (*parent && !reader->tree->unhoused && !json_object_get(reader->directories, parent))
		reader->tree->unhoused = sv_copy(path);
	return sv_tree_add(reader->tree, path, content, size, err);
}

static bool read_tar(struct sv_tree *tree, const char *bytes, size_t length, struct sv_error *err)
{
	if (!sv_is_tar(bytes, length))
		return sv_fail(err, SV_INVALID, "this is not a tar archive");
	sv_auto(reader_clear) struct tar_reader reader = {tree, NULL, json_object()};
	for (size_t at = 0; at < length;) {
		if (length - at < BLOCK)
			return sv_fail(err, SV_INVALID, "the tar archive is cut short");
		if (is_end(bytes + at))
			break;
		const struct header *header = (const struct header *)(bytes + at);
		size_t size;
		if (!checksum_holds(header) ||
		    !read_octal(header->size, sizeof(header->size), &size))
			return sv_fail(err, SV_INVALID, "the tar archive has a damaged header");
		if (header->type >= '1' && header->type <= '6')
			size = 0;
		at += BLOCK;
		if (size > length - at)
			return sv_fail(err, SV_INVALID, "the tar archive is cut short");
		if (!read_entry(&reader, header, size, err))
			return false;
		at += (size + BLOCK - 1) / BLOCK * BLOCK;
	}
	return true;
}

bool sv_tree_add_archive(struct sv_tree *tree, const char *bytes, size_t length, size_t limit,
			 struct sv_error *err)
{
	if (!sv_is_gzip(bytes, length))
		return read_tar(tree, bytes, length, err);
	sv_auto_buffer plain = {0};
	return sv_gunzip(&plain, bytes, length, limit, err) &&
	       read_tar(tree, plain.data, plain.length, err);
}
