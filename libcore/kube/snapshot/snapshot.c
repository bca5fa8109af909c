#include "kube/snapshot/snapshot.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/manifest.h"
#include "kube/snapshot/builtin.h"
#include "kube/snapshot/memory_transport.h"
#include "kube/transport/path.h"
#include "kube/transport/read.h"
#include "kube/transport/snapshot_format.h"

struct sv_snapshot {
	char *directory;
	json_t *index;
};

char *sv_snapshot_member_path(const char *directory, const char *member)
{
	json_auto_t *parts = sv_json_split(member, '/');
	sv_json_each(part, parts)
		if (!sv_path_is_segment(sv_json_text_peek(part)))
			return NULL;
	return sv_format("%s/%s.json", directory, member);
}

static json_t *read_index(const char *path, struct sv_error *err)
{
	json_auto_t *documents = sv_document_read(path, SV_DOCUMENT_SNAPSHOT, NULL, err);
	if (json_array_size(documents) == 1)
		return json_incref(json_array_get(documents, 0));
	if (documents)
		sv_error_set(err, SV_INVALID,
			     "%s holds %zu documents, and a snapshot's index is one", path,
			     json_array_size(documents));
	else if (err->code == SV_NOT_FOUND || err->code == SV_IO)
		sv_error_set(err, SV_IO, "%s; `kubectl sveltos snapshot DIR` takes a snapshot",
			     err->text);
	return NULL;
}

static bool check_index(const json_t *index, const char *path, struct sv_error *err)
{
	json_int_t version = sv_integer_at(index, "version");
	int64_t instant = 0;
	if (version < 1 || !json_is_object(sv_at(index, "members")))
		return sv_fail(err, SV_INVALID,
			       "%s is not a snapshot's index, which has a version and members",
			       path);
	if (version > SV_SNAPSHOT_VERSION)
		return sv_fail(
			err, SV_INVALID,
			"%s has format version %lld and this release reads up to %d; upgrade "
			"kubectl-sveltos",
			path, (long long)version, SV_SNAPSHOT_VERSION);
	if (sv_at(index, "takenAt") && !sv_time_parse(sv_text_at(index, "takenAt"), &instant))
		return sv_fail(err, SV_INVALID,
			       "%s: takenAt is not a time like 2026-03-02T09:30:00Z", path);
	return true;
}

struct sv_snapshot *sv_snapshot_open(const char *directory, struct sv_error *err)
{
	sv_auto_free char *path = sv_format("%s/" SV_SNAPSHOT_INDEX, directory);
	json_auto_t *index = read_index(path, err);
	if (!index || !check_index(index, path, err))
		return NULL;
	struct sv_snapshot *snapshot = sv_alloc(1, sizeof(*snapshot));
	*snapshot = (struct sv_snapshot){sv_copy(directory), json_incref(index)};
	return snapshot;
}

void sv_snapshot_close(struct sv_snapshot *snapshot)
{
	if (!snapshot)
		return;
	free(snapshot->directory);
	json_decref(snapshot->index);
	free(snapshot);
}

int64_t sv_snapshot_time(const struct sv_snapshot *snapshot)
{
	int64_t instant = 0;
	return sv_time_parse(sv_text_at(snapshot->index, "takenAt"), &instant) ? instant : sv_now();
}

static json_t *read_objects(const char *path, const json_t *entry, struct sv_error *err)
{
	json_auto_t *entries = sv_manifest_read(path, SV_DOCUMENT_SNAPSHOT, err);
	json_auto_t *objects = sv_manifest_objects_of(entries);
	bool miscounted = sv_at(entry, "objects") &&
			  sv_integer_at(entry, "objects") != (json_int_t)json_array_size(objects);
	if (objects && miscounted) {
		sv_error_set(err, SV_INVALID, "%s does not hold the objects that were saved", path);
		return NULL;
	}
	return json_incref(objects);
}

struct sv_endpoint *sv_snapshot_endpoint(const struct sv_snapshot *snapshot, const char *member,
					 struct sv_error *err)
{
	const json_t *entry = sv_at(snapshot->index, "members", member);
	const json_t *reads = sv_at(entry, "reads");
	bool complete = sv_true_at(entry, "complete");
	sv_auto_free char *path = sv_snapshot_member_path(snapshot->directory, member);
	if (sv_at(entry, "gap")) {
		sv_read_error_from_json(sv_at(entry, "gap"), err);
		return NULL;
	}
	if (!path || (!complete && !json_is_array(reads))) {
		sv_error_set(err, SV_NOT_IN_SNAPSHOT,
			     "the snapshot does not hold this cluster; take one that includes it");
		return NULL;
	}
	json_auto_t *objects = read_objects(path, entry, err);
	if (!objects) {
		sv_error_set(err, SV_NOT_IN_SNAPSHOT, "%s; copy or take the snapshot again",
			     err->text);
		return NULL;
	}
	const json_t *saved = sv_at(snapshot->index, "discoveries", sv_text_at(entry, "discovery"));
	bool management = sv_equal(member, SV_SNAPSHOT_MANAGEMENT);
	json_auto_t *implied =
		complete && !saved ? sv_builtin_discovery(objects, management) : NULL;
	return sv_memory_endpoint(path, objects, complete ? NULL : reads, saved ? saved : implied);
}
