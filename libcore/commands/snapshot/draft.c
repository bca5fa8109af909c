#include "commands/snapshot/draft.h"

#include <errno.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "kube/snapshot/snapshot.h"
#include "kube/transport/snapshot_format.h"

#define PRIVATE_FILE 0600
#define DIGEST_DIGITS 16

static bool refuse_content(void *destination, struct sv_walk_entry *entry, struct sv_error *err)
{
	(void)entry;
	return sv_fail(err, SV_INVALID, "%s is not empty; name a new directory, or remove that one",
		       (const char *)destination);
}

/* What rename() can replace: not ".", a link or a name with a final slash. */
static char *resolve(const char *destination)
{
	char *path = realpath(destination, NULL);
	if (path)
		return path;
	if (errno == ENOMEM)
		sv_out_of_memory();
	size_t length = strlen(destination);
	while (length > 1 && destination[length - 1] == '/')
		length--;
	return sv_copy_bytes(destination, length);
}

bool sv_draft_begin(struct sv_draft *draft, const char *destination, struct sv_error *err)
{
	draft->destination = resolve(destination);
	if (sv_file_exists(destination) &&
	    !sv_directory_walk(destination, refuse_content, (void *)destination, err))
		return false;
	sv_auto_free char *parent = sv_file_beside(draft->destination, ".");
	sv_auto_free char *pattern = sv_file_beside(draft->destination, ".snapshot-XXXXXX");
	if (!sv_directory_make(parent, err))
		return false;
	draft->directory = sv_directory_draft(pattern);
	if (!draft->directory) {
		sv_file_error(err, "write", destination);
		return false;
	}
	draft->index = json_pack("{ss ss si}", "apiVersion", "kubectl-sveltos/v1", "kind",
				 "Snapshot", "version", SV_SNAPSHOT_VERSION);
	return true;
}

/* One object a line, for grep. */
static bool write_objects(const char *path, const json_t *objects, struct sv_error *err)
{
	sv_auto_buffer text = {0};
	sv_buffer_add(&text, "{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[");
	for (size_t i = 0; i < json_array_size(objects); i++) {
		sv_buffer_add(&text, i ? ",\n" : "\n");
		sv_json_write(&text, json_array_get(objects, i), SV_JSON_PLAIN | SV_JSON_INERT);
	}
	sv_buffer_add(&text, "\n]}\n");
	sv_auto_free char *parent = sv_file_beside(path, ".");
	return sv_directory_make(parent, err) &&
	       sv_file_write(path, text.data, text.length, PRIVATE_FILE, err);
}

static void share_discovery(json_t *index, json_t *entry)
{
	json_t *discovery = sv_at(entry, "discovery");
	if (!discovery)
		return;
	sv_auto_free char *text = sv_json_dump(discovery, SV_JSON_PLAIN);
	sv_auto_free char *digest = sv_sha256_hex(text, strlen(text));
	digest[DIGEST_DIGITS] = '\0';
	json_object_set(sv_json_ensure_object_peek(index, "discoveries"), digest, discovery);
	sv_json_set_text(entry, "discovery", digest);
}

bool sv_draft_add(struct sv_draft *draft, const char *member, json_t *content, struct sv_error *err)
{
	json_object_set(sv_json_ensure_object_peek(draft->index, "members"), member, content);
	json_auto_t *objects = json_incref(sv_at(content, "items"));
	if (!objects)
		return true;
	json_object_del(content, "items");
	json_object_set_new(content, "objects", json_integer((json_int_t)json_array_size(objects)));
	share_discovery(draft->index, content);
	sv_auto_free char *path = sv_snapshot_member_path(draft->directory, member);
	if (!path)
		return sv_fail(err, SV_INVALID, "\"%s\" cannot be a file's name", member);
	return write_objects(path, objects, err);
}

bool sv_draft_publish(struct sv_draft *draft, struct sv_error *err)
{
	sv_auto_free char *path = sv_format("%s/" SV_SNAPSHOT_INDEX, draft->directory);
	sv_auto_buffer text = {0};
	sv_json_write(&text, draft->index, SV_JSON_PLAIN | SV_JSON_INERT | SV_JSON_INDENTED);
	sv_buffer_add_char(&text, '\n');
	return sv_file_write(path, text.data, text.length, PRIVATE_FILE, err) &&
	       sv_directory_publish(&draft->directory, draft->destination, err);
}

void sv_draft_clear(struct sv_draft *draft)
{
	sv_directory_discard(&draft->directory);
	free(draft->destination);
	json_decref(draft->index);
}
