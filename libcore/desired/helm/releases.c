/* Finds each release's latest revision from metadata, then fetches only those Secrets. */
#include "desired/helm/releases.h"

#include "base/map.h"
#include "base/text.h"
#include "controller/stamps.h"
#include "doc/managed_fields.h"
#include "kube/lists.h"
#include "template/template.h"

/* A release that was asked for. Once it has been read, `release` or `error` is set. */
struct release_slot {
	char *namespace;
	char *key; /* "NAMESPACE/NAME" */
	struct sv_release *release;
	struct sv_error error;
	struct sv_release *oldest;
	bool sought_oldest;
};

struct sv_releases {
	struct sv_api *api;
	json_t *index; /* by key: {"latest", "oldest" and "bySveltos": {revision, secret, maker}} */
	bool listed_all; /* or tried to */
	bool list_failed;
	struct sv_map slots;
	size_t settled; /* how many of the slots have been read */
};

struct sv_releases *sv_releases_new(struct sv_api *api)
{
	struct sv_releases *releases = sv_alloc(1, sizeof(*releases));
	*releases = (struct sv_releases){api, json_object()};
	return releases;
}

static void slot_free(void *value)
{
	struct release_slot *slot = value;
	free(slot->namespace);
	free(slot->key);
	sv_release_free(slot->release);
	sv_release_free(slot->oldest);
	sv_error_clear(&slot->error);
	free(slot);
}

void sv_releases_free(struct sv_releases *releases)
{
	if (!releases)
		return;
	sv_map_clear(&releases->slots, slot_free);
	json_decref(releases->index);
	free(releases);
}

static struct release_slot *announce(struct sv_releases *releases, const char *namespace,
				     const char *name)
{
	sv_auto_free char *key = sv_format("%s/%s", namespace, name);
	struct release_slot *slot = sv_map_get_peek(&releases->slots, key);
	if (!slot) {
		slot = sv_alloc(1, sizeof(*slot));
		*slot = (struct release_slot){sv_copy(namespace), sv_copy(key)};
		sv_map_put(&releases->slots, key, slot);
	}
	return slot;
}

void sv_releases_expect(struct sv_releases *releases, const struct sv_summary *summary)
{
	if (summary->cluster->pull)
		return;
	sv_json_each(entry, sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM)) {
		const char *namespace = sv_text_at(entry, "releaseNamespace");
		const char *name = sv_text_at(entry, "releaseName");
		if (!sv_template_has_actions(namespace) && !sv_template_has_actions(name))
			announce(releases, namespace, name);
	}
}

/* Who made the Secret, or "". A later revision's writer changes only its labels and data. */
static const char *maker_peek(const json_t *secret)
{
	sv_json_each(entry, sv_at(secret, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		if (sv_at(writer.fields, "f:type"))
			return writer.manager;
	}
	return "";
}

static void note_as(json_t *release, const char *which, const json_t *secret)
{
	json_object_set_new(release, which,
			    json_pack("{sIssss}", "revision",
				      (json_int_t)sv_revision_number(secret), "secret",
				      sv_object_name(secret), "maker", maker_peek(secret)));
}

static void note_revision(void *context, json_t *secret)
{
	const char *name = sv_object_label(secret, "name");
	if (!*name)
		return;
	sv_auto_free char *key = sv_format("%s/%s", sv_object_namespace(secret), name);
	json_t *release = sv_json_ensure_object_peek(context, key);
	long revision = sv_revision_number(secret);
	if (revision > sv_integer_at(release, "latest", "revision"))
		note_as(release, "latest", secret);
	if (!sv_at(release, "oldest") || revision < sv_integer_at(release, "oldest", "revision"))
		note_as(release, "oldest", secret);
	if (sv_equal(maker_peek(secret), SV_MANAGER_BINARY) &&
	    revision > sv_integer_at(release, "bySveltos", "revision"))
		note_as(release, "bySveltos", secret);
}

static struct sv_list revisions_in(struct sv_releases *releases, const char *namespace)
{
	return (struct sv_list){
		.api_version = "v1",
		.kind = "Secret",
		.namespace = namespace,
		.label_selector = "owner=helm",
		.metadata_only = true,
		.each = note_revision,
		.context = releases->index,
	};
}

static void list_all(struct sv_releases *releases)
{
	if (releases->listed_all)
		return;
	releases->listed_all = true;
	sv_auto_lists lists = {0};
	sv_lists_add_scoped(&lists, revisions_in(releases, NULL),
			    sv_api_namespaces_peek(releases->api));
	releases->list_failed = !sv_api_list(releases->api, lists.all, lists.count);
}

static bool is_covered(const struct sv_releases *releases, const struct release_slot *slot)
{
	const json_t *scope = sv_api_namespaces_peek(releases->api);
	return !releases->list_failed && (!scope || sv_json_has_text(scope, slot->namespace));
}

/* A credential that may not list everywhere can still have the release's own namespace. */
static void list_uncovered(struct sv_releases *releases)
{
	json_auto_t *places = json_object();
	sv_auto_lists lists = {0};
	for (size_t i = releases->settled; i < releases->slots.count; i++) {
		const struct release_slot *slot = releases->slots.values[i];
		if (is_covered(releases, slot) || json_object_get(places, slot->namespace))
			continue;
		json_object_set_new(places, slot->namespace, json_integer((json_int_t)lists.count));
		sv_lists_add(&lists, revisions_in(releases, slot->namespace));
	}
	if (!lists.all || sv_api_list(releases->api, lists.all, lists.count))
		return;
	for (size_t i = releases->settled; i < releases->slots.count; i++) {
		struct release_slot *slot = releases->slots.values[i];
		const json_t *place = json_object_get(places, slot->namespace);
		if (place && lists.all[json_integer_value(place)].error.code != SV_OK)
			sv_error_copy(&slot->error, &lists.all[json_integer_value(place)].error);
	}
}

static void take_reply(struct release_slot *slot, struct sv_call *call)
{
	const json_t *data = sv_at(call->reply, "data", "release");
	if (call->error.code == SV_NOT_FOUND)
		sv_error_set(&slot->error, SV_SERVER_ERROR,
			     "it changed while it was read; try again");
	else if (call->error.code != SV_OK)
		sv_error_copy(&slot->error, &call->error);
	else
		slot->release = sv_release_decode(sv_json_text_peek(data), json_string_length(data),
						  &slot->error);
	if (!slot->release)
		sv_error_wrap(&slot->error, "Secret %s/%s", slot->namespace, call->ref.name);
	sv_call_clear(call);
}

/* NULL if the index has no such revision, or it cannot be read. */
static struct sv_release *read_earlier(struct sv_releases *releases,
				       const struct release_slot *slot, const char *which)
{
	const char *secret = sv_text_at(releases->index, slot->key, which, "secret");
	if (!*secret)
		return NULL;
	struct sv_call call = {.ref = {"v1", "Secret", slot->namespace, secret}};
	sv_api_call(releases->api, &call, 1);
	struct release_slot earlier = {slot->namespace};
	take_reply(&earlier, &call);
	sv_error_clear(&earlier.error);
	return earlier.release;
}

/*
 * Notes whether another program stored the latest revision and, if so, reads the last one that
 * Sveltos stored. If that fails, the release is compared with the profile alone.
 */
static void trace_origin(struct sv_releases *releases, const struct release_slot *slot)
{
	const json_t *known = sv_at(releases->index, slot->key);
	slot->release->foreign =
		!sv_one_of(sv_text_at(known, "latest", "maker"), "", SV_MANAGER_BINARY);
	if (slot->release->foreign)
		slot->release->displaced = read_earlier(releases, slot, "bySveltos");
}

static void settle(struct sv_releases *releases)
{
	list_all(releases);
	list_uncovered(releases);

	size_t count = releases->slots.count - releases->settled;
	sv_auto_free struct sv_call *calls = sv_alloc(count, sizeof(*calls));
	sv_auto_free struct release_slot **askers = sv_alloc(count, sizeof(void *));
	size_t asked = 0;
	while (releases->settled < releases->slots.count) {
		struct release_slot *slot = releases->slots.values[releases->settled++];
		const char *secret = sv_text_at(releases->index, slot->key, "latest", "secret");
		if (!slot->error.code && !*secret)
			sv_error_set(&slot->error, SV_NOT_FOUND, "Helm has no release %s",
				     slot->key);
		if (slot->error.code)
			continue;
		calls[asked].ref = (struct sv_ref){"v1", "Secret", slot->namespace, secret};
		askers[asked++] = slot;
	}
	sv_api_call(releases->api, calls, asked);
	for (size_t i = 0; i < asked; i++) {
		take_reply(askers[i], &calls[i]);
		if (askers[i]->release)
			trace_origin(releases, askers[i]);
	}
}

const struct sv_release *sv_releases_get_peek(struct sv_releases *releases, const char *namespace,
					      const char *name, struct sv_error *err)
{
	const struct release_slot *slot = announce(releases, namespace, name);
	if (!slot->release && !slot->error.code)
		settle(releases);
	if (!slot->release)
		sv_error_copy(err, &slot->error);
	return slot->release;
}

const struct sv_release *sv_releases_oldest_peek(struct sv_releases *releases,
						 const char *namespace, const char *name)
{
	struct release_slot *slot = announce(releases, namespace, name);
	if (!slot->sought_oldest)
		slot->oldest = read_earlier(releases, slot, "oldest");
	slot->sought_oldest = true;
	return slot->oldest;
}
