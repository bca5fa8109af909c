/* Finds each release's latest revision from metadata, then fetches only those Secrets. */
#include "desired/helm/releases.h"

#include "base/text.h"
#include "controller/helm_release.h"
#include "controller/stamps.h"
#include "doc/managed_fields.h"

struct slot {
	char *namespace;
	char *name;
	char *key;
	struct sv_release *release;
	struct sv_error error;
};

struct sv_releases {
	struct sv_api *api;
	json_t *index;
	bool listed_all; /* or tried to */
	struct sv_error list_error;
	json_t *positions; /* key to place in `slots` */
	struct slot *slots;
	size_t count;
	size_t settled;
};

struct sv_releases *sv_releases_new(struct sv_api *api)
{
	struct sv_releases *releases = sv_alloc(1, sizeof(*releases));
	releases->api = api;
	releases->index = json_object();
	releases->positions = json_object();
	return releases;
}

void sv_releases_free(struct sv_releases *releases)
{
	if (!releases)
		return;
	for (size_t i = 0; i < releases->count; i++) {
		struct slot *slot = &releases->slots[i];
		free(slot->namespace);
		free(slot->name);
		free(slot->key);
		sv_release_free(slot->release);
		sv_error_clear(&slot->error);
	}
	free(releases->slots);
	json_decref(releases->index);
	json_decref(releases->positions);
	sv_error_clear(&releases->list_error);
	free(releases);
}

static size_t announce(struct sv_releases *releases, const char *namespace, const char *name)
{
	sv_auto_free char *key = sv_format("%s/%s", namespace, name);
	if (json_object_get(releases->positions, key))
		return (size_t)sv_integer_at(releases->positions, key);
	json_object_set_new(releases->positions, key, json_integer((json_int_t)releases->count));
	*SV_APPEND(releases->slots, releases->count) =
		(struct slot){sv_copy(namespace), sv_copy(name), sv_copy(key)};
	return releases->count - 1;
}

void sv_releases_expect(struct sv_releases *releases, const struct sv_summary *summary)
{
	if (summary->cluster->pull)
		return;
	sv_json_each(entry, sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM)) {
		const char *namespace = sv_text_at(entry, "releaseNamespace");
		const char *name = sv_text_at(entry, "releaseName");
		if (!sv_contains(namespace, "{{") && !sv_contains(name, "{{"))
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

static void keep_newer(json_t *release, const char *which, const json_t *secret)
{
	json_int_t revision = sv_revision_number(secret);
	if (revision > sv_integer_at(release, which, "revision"))
		json_object_set_new(release, which,
				    json_pack("{sIssss}", "revision", revision, "secret",
					      sv_object_name(secret), "maker", maker_peek(secret)));
}

static void note_revision(void *context, json_t *secret)
{
	const char *name = sv_object_label(secret, "name");
	if (!*name)
		return;
	sv_auto_free char *key = sv_format("%s/%s", sv_object_namespace(secret), name);
	json_t *release = sv_json_ensure_object_peek(context, key);
	keep_newer(release, "latest", secret);
	if (sv_equal(maker_peek(secret), SV_MANAGER_BINARY))
		keep_newer(release, "bySveltos", secret);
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
	const json_t *scope = sv_api_namespaces_peek(releases->api);
	size_t count = scope ? json_array_size(scope) : 1;
	sv_auto_free struct sv_list *lists = sv_alloc(count + 1, sizeof(*lists));
	for (size_t i = 0; i < count; i++)
		lists[i] = revisions_in(releases, json_string_value(json_array_get(scope, i)));
	sv_api_list(releases->api, lists, count);
	for (size_t i = 0; i < count; i++) {
		if (lists[i].error.code != SV_OK)
			sv_error_copy(&releases->list_error, &lists[i].error);
		sv_list_clear(&lists[i]);
	}
}

static bool is_covered(const struct sv_releases *releases, const struct slot *slot)
{
	const json_t *scope = sv_api_namespaces_peek(releases->api);
	return releases->list_error.code == SV_OK &&
	       (!scope || sv_json_has_text(scope, slot->namespace));
}

/* A credential that may not list everywhere can still have the release's own namespace. */
static void list_uncovered(struct sv_releases *releases, struct slot *slots, size_t count)
{
	json_auto_t *places = json_object();
	sv_auto_free struct sv_list *lists = sv_alloc(count, sizeof(*lists));
	size_t listed = 0;
	for (size_t i = 0; i < count; i++) {
		if (is_covered(releases, &slots[i]) || json_object_get(places, slots[i].namespace))
			continue;
		json_object_set_new(places, slots[i].namespace, json_integer((json_int_t)listed));
		lists[listed++] = revisions_in(releases, slots[i].namespace);
	}
	if (listed)
		sv_api_list(releases->api, lists, listed);
	for (size_t i = 0; i < count; i++) {
		const json_t *place = json_object_get(places, slots[i].namespace);
		if (place && lists[json_integer_value(place)].error.code != SV_OK)
			sv_error_copy(&slots[i].error, &lists[json_integer_value(place)].error);
	}
	for (size_t i = 0; i < listed; i++)
		sv_list_clear(&lists[i]);
}

static void take_reply(struct slot *slot, struct sv_call *call)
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

/*
 * Notes whether another program stored the latest revision and, if so, reads the last one that
 * Sveltos stored. If that fails, the release is compared with the profile alone.
 */
static void trace_origin(struct sv_releases *releases, const struct slot *slot)
{
	const json_t *known = sv_at(releases->index, slot->key);
	slot->release->foreign =
		!sv_one_of(sv_text_at(known, "latest", "maker"), "", SV_MANAGER_BINARY);
	const char *secret = sv_text_at(known, "bySveltos", "secret");
	if (!slot->release->foreign || !*secret)
		return;
	struct sv_call call = {.ref = {"v1", "Secret", slot->namespace, secret}};
	sv_api_call(releases->api, &call, 1);
	struct slot earlier = {slot->namespace};
	take_reply(&earlier, &call);
	slot->release->displaced = earlier.release;
	sv_error_clear(&earlier.error);
}

static void settle(struct sv_releases *releases)
{
	struct slot *slots = releases->slots + releases->settled;
	size_t count = releases->count - releases->settled;
	releases->settled = releases->count;
	list_all(releases);
	list_uncovered(releases, slots, count);

	sv_auto_free struct sv_call *calls = sv_alloc(count, sizeof(*calls));
	sv_auto_free size_t *askers = sv_alloc(count, sizeof(*askers));
	size_t asked = 0;
	for (size_t i = 0; i < count; i++) {
		const char *secret = sv_text_at(releases->index, slots[i].key, "latest", "secret");
		if (slots[i].error.code != SV_OK)
			continue;
		if (!*secret) {
			sv_error_set(&slots[i].error, SV_NOT_FOUND, "Helm has no release %s",
				     slots[i].key);
			continue;
		}
		calls[asked].ref = (struct sv_ref){"v1", "Secret", slots[i].namespace, secret};
		askers[asked++] = i;
	}
	if (asked)
		sv_api_call(releases->api, calls, asked);
	for (size_t i = 0; i < asked; i++)
		take_reply(&slots[askers[i]], &calls[i]);
	for (size_t i = 0; i < count; i++)
		if (slots[i].release)
			trace_origin(releases, &slots[i]);
}

const struct sv_release *sv_releases_get_peek(struct sv_releases *releases, const char *namespace,
					      const char *name, struct sv_error *err)
{
	size_t position = announce(releases, namespace, name);
	if (position >= releases->settled)
		settle(releases);
	const struct slot *slot = &releases->slots[position];
	if (!slot->release)
		sv_error_copy(err, &slot->error);
	return slot->release;
}
