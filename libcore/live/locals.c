#include <pthread.h>

#include "base/text.h"
#include "controller/stamps.h"
#include "doc/json_text.h"
#include "live/lookup.h"

/* Up to this many clusters each look up their own objects; more share one list of a kind. */
#define CLUSTERS_SERVED_APART 4

struct sv_locals {
	bool shared;
	pthread_mutex_t lock;
	json_t *kinds; /* {"APIVERSION KIND": {sv_ref_key(): the object as text}} */
};

struct sv_locals *sv_locals_new(const struct sv_fleet *fleet)
{
	size_t involved = 0;
	for (size_t i = 0; i < fleet->cluster_count; i++)
		involved += fleet->clusters[i]->involved;
	struct sv_locals *locals = sv_alloc(1, sizeof(*locals));
	locals->shared = involved > CLUSTERS_SERVED_APART;
	locals->kinds = json_object();
	pthread_mutex_init(&locals->lock, NULL);
	return locals;
}

void sv_locals_free(struct sv_locals *locals)
{
	if (!locals)
		return;
	pthread_mutex_destroy(&locals->lock);
	json_decref(locals->kinds);
	free(locals);
}

static void keep_as_text(void *context, json_t *object)
{
	sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
	sv_auto_free char *text = sv_json_dump(object, SV_JSON_PLAIN);
	json_object_set_new(context, key, sv_json_string(text));
}

/* What the list lacks, for whatever reason, is then sought by name. */
static const json_t *kind_texts_peek(struct sv_locals *locals, struct sv_api *management,
				     struct sv_ref ref)
{
	sv_auto_free char *key = sv_format("%s %s", ref.api_version, ref.kind);
	pthread_mutex_lock(&locals->lock);
	json_t *texts = json_object_get(locals->kinds, key);
	if (!texts) {
		texts = sv_json_ensure_object_peek(locals->kinds, key);
		struct sv_list list = {.api_version = ref.api_version,
				       .kind = ref.kind,
				       .label_selector = SV_REASON_LABEL,
				       .each = keep_as_text,
				       .context = texts};
		sv_api_list(management, &list, 1);
		sv_list_clear(&list);
	}
	pthread_mutex_unlock(&locals->lock);
	return texts;
}

void sv_locals_find(struct sv_locals *locals, struct sv_api *management,
		    struct sv_lookup *const *lookups, size_t count)
{
	if (!locals->shared) {
		sv_live_find(management, lookups, count);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		struct sv_lookup *lookup = lookups[i];
		sv_auto_free char *key = sv_ref_key(lookup->ref);
		const json_t *text = sv_at(kind_texts_peek(locals, management, lookup->ref), key);
		if (text) {
			lookup->live = sv_json_parse(json_string_value(text),
						     json_string_length(text), &lookup->error);
			continue;
		}
		lookup->live = sv_api_get(management, lookup->ref, &lookup->error);
		/* The kind may be there in another version. */
		if (lookup->error.code == SV_NOT_SERVED)
			sv_live_find(management, &lookups[i], 1);
	}
}
