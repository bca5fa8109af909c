#include "kube/transport/recorder.h"

#include <pthread.h>

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "kube/transport/read.h"
#include "kube/transport/snapshot_format.h"

struct sv_recorder {
	pthread_mutex_t lock;
	/* By name: {gap, discovery: digest, reads: {key: read}, whole and partial: {key: text}}. */
	json_t *members;
	json_t *discoveries; /* by digest */
};

struct sv_recorder *sv_recorder_new(void)
{
	struct sv_recorder *recorder = sv_alloc(1, sizeof(*recorder));
	pthread_mutex_init(&recorder->lock, NULL);
	recorder->members = json_object();
	recorder->discoveries = json_object();
	return recorder;
}

void sv_recorder_free(struct sv_recorder *recorder)
{
	if (!recorder)
		return;
	pthread_mutex_destroy(&recorder->lock);
	json_decref(recorder->members);
	json_decref(recorder->discoveries);
	free(recorder);
}

/* Takes over `value`. With a `table`, it goes into that table of the member's entry. */
static void keep(struct sv_recorder *recorder, const char *member, const char *table,
		 const char *key, json_t *value)
{
	pthread_mutex_lock(&recorder->lock);
	json_t *holder = sv_json_ensure_object_peek(recorder->members, member);
	if (table)
		holder = sv_json_ensure_object_peek(holder, table);
	json_object_set_new(holder, key, value);
	pthread_mutex_unlock(&recorder->lock);
}

void sv_recorder_add_gap(struct sv_recorder *recorder, const char *member,
			 const struct sv_error *cause)
{
	if (recorder)
		keep(recorder, member, NULL, "gap", sv_read_error_to_json(cause));
}

bool sv_recorder_recall_outage(struct sv_recorder *recorder, const char *member,
			       struct sv_error *err)
{
	if (!recorder)
		return false;
	pthread_mutex_lock(&recorder->lock);
	const json_t *kept = sv_at(recorder->members, member);
	bool down = !sv_at(kept, "discovery") &&
		    sv_code_from_reason(sv_text_at(kept, "gap", "reason")) == SV_UNREACHABLE;
	if (down)
		sv_read_error_from_json(sv_at(kept, "gap"), err);
	pthread_mutex_unlock(&recorder->lock);
	return down;
}

void sv_recorder_add_discovery(struct sv_recorder *recorder, const char *member,
			       const json_t *discovery)
{
	if (!recorder)
		return;
	sv_auto_free char *text = sv_json_dump(discovery, SV_JSON_PLAIN);
	sv_auto_free char *digest = sv_sha256_hex(text, strlen(text));
	keep(recorder, member, NULL, "discovery", json_string(digest));
	pthread_mutex_lock(&recorder->lock);
	if (!json_object_get(recorder->discoveries, digest))
		json_object_set_new(recorder->discoveries, digest, json_deep_copy(discovery));
	pthread_mutex_unlock(&recorder->lock);
}

/* Kept as text, which is a fraction of a tree's size. */
void sv_recorder_add_object(struct sv_recorder *recorder, const char *member, const json_t *object,
			    bool metadata_only)
{
	if (!recorder)
		return;
	struct sv_ref ref = sv_ref_of(object);
	sv_auto_free char *key =
		sv_format("%s %s %s %s", ref.api_version, ref.kind, ref.namespace, ref.name);
	sv_auto_free char *text = sv_json_dump(object, SV_JSON_PLAIN);
	keep(recorder, member, metadata_only ? "partial" : "whole", key, json_string_nocheck(text));
}

void sv_recorder_add_read(struct sv_recorder *recorder, const char *member, const json_t *read,
			  const struct sv_error *outcome)
{
	if (!recorder)
		return;
	json_t *copy = json_deep_copy(read);
	if (outcome->code)
		json_object_set_new(copy, "error", sv_read_error_to_json(outcome));
	sv_auto_free char *text = sv_json_dump(copy, SV_JSON_GO);
	sv_auto_free char *key = sv_at(copy, "path") ? sv_copy(sv_text_at(copy, "path")) : NULL;
	keep(recorder, member, "reads", sv_or(key, text), copy);
}

json_t *sv_recorder_members(const struct sv_recorder *recorder)
{
	return sv_json_sorted_keys(recorder->members);
}

static void add_objects(json_t *items, const json_t *table, const json_t *except, bool partial)
{
	json_auto_t *keys = sv_json_sorted_keys(table);
	sv_json_each(key, keys) {
		const json_t *text = json_object_get(table, sv_json_text_peek(key));
		if (json_object_get(except, sv_json_text_peek(key)))
			continue;
		sv_auto_error ignored = {0};
		json_t *object =
			sv_json_parse(sv_json_text_peek(text), json_string_length(text), &ignored);
		if (partial)
			json_object_set_new(object, SV_SNAPSHOT_PARTIAL, json_true());
		json_array_append_new(items, object);
	}
}

json_t *sv_recorder_member(const struct sv_recorder *recorder, const char *member)
{
	const json_t *kept = sv_at(recorder->members, member);
	const json_t *discovery = sv_at(recorder->discoveries, sv_text_at(kept, "discovery"));
	if (!discovery && sv_at(kept, "gap"))
		return json_pack("{so}", "gap", json_deep_copy(sv_at(kept, "gap")));
	json_t *reads = json_array(), *items = json_array();
	json_auto_t *keys = sv_json_sorted_keys(sv_at(kept, "reads"));
	sv_json_each(key, keys)
		json_array_append_new(reads,
				      json_deep_copy(sv_at(kept, "reads", sv_json_text_peek(key))));
	add_objects(items, sv_at(kept, "whole"), NULL, false);
	add_objects(items, sv_at(kept, "partial"), sv_at(kept, "whole"), true);
	return json_pack("{so* so so}", "discovery", json_deep_copy(discovery), "reads", reads,
			 "items", items);
}
