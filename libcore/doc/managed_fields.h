/*
 * Who wrote which field, from metadata.managedFields. A node is the part of an entry's fieldsV1
 * that stands for one value of the object; NULL means that the entry owns nothing there.
 */
#pragma once

#include <stdint.h>

#include "doc/json.h"

/* One entry. Everything is borrowed from the object; absent text is "". */
struct sv_writer {
	const char *manager;
	const char *time; /* of its latest write, to whichever field */
	const char *subresource;
	bool applies; /* server-side; otherwise its operation is Update */
	const json_t *fields;
};

struct sv_writer sv_writer_of(const json_t *entry);
/* Whether the object has an entry of this manager and operation, status writes aside. */
bool sv_object_written_by(const json_t *object, const char *manager, bool applies);
/* False once managedFields were cleared: the server then stops recording writers. */
bool sv_object_tracks_writers(const json_t *object);

const json_t *sv_fields_member_peek(const json_t *node, const char *key);
/* Whether a node owns parts of the value one by one; if not, it is scalar, atomic or empty. */
bool sv_fields_has_parts(const json_t *node);
/* Whether a node owns the value's presence, and not only parts of it. */
bool sv_fields_owns_whole(const json_t *node);

/* The members that identify a list's items; empty for a set of scalars; NULL when unknown. */
json_t *sv_fields_key_names(const json_t *node);
/* Text that is equal for the items with equal values of `names`. */
char *sv_fields_item_key(const json_t *names, const json_t *item);
/* {sv_fields_item_key(): the node's own key for that item} */
json_t *sv_fields_index_items(const json_t *node, const json_t *names);
/* The latest write by any manager, in Unix seconds; 0 when none is recorded. */
int64_t sv_object_written_at(const json_t *object);

/* When an object was last written, in Unix seconds; 0 where nothing shows it. */
struct sv_writes {
	int64_t edit; /* anything but its status; its creation at the earliest */
	int64_t spec; /* by a manager that owns a part of it, whichever field that wrote */
	int64_t status;
	int64_t status_before; /* by another writer than the latest, such as one that reset it */
};

struct sv_writes sv_object_writes(const json_t *object);
