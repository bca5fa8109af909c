#include "kube/snapshot/memory_transport.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/masking/secret_data.h"
#include "doc/selector.h"
#include "kube/snapshot/builtin.h"
#include "kube/transport/discovery.h"
#include "kube/transport/read.h"
#include "kube/transport/snapshot_format.h"
#include "kube/transport/transport.h"

struct memory {
	bool complete;   /* the objects are all that the cluster holds, not just what was read */
	json_t *objects; /* by kind, namespace and name */
	json_t *reads;   /* arrays, by read_key() */
};

/* In a complete set, an object is served in every version of its kind, as a CRD's are. */
static char *kind_key(const struct memory *memory, const char *api_version, const char *kind)
{
	sv_auto_free char *group = sv_group_of(api_version);
	return sv_format("%s %s", memory->complete ? group : api_version, kind);
}

static const json_t *objects_of_peek(const struct memory *memory, const struct sv_kind *kind)
{
	sv_auto_free char *key = kind_key(memory, kind->api_version, kind->kind);
	return sv_at(memory->objects, key);
}

static char *read_key(const json_t *read, bool with_namespace, bool with_name)
{
	return sv_format("%s %s %s %s", sv_text_at(read, "path"), sv_text_at(read, "kind"),
			 with_namespace ? sv_text_at(read, "namespace") : "",
			 with_name ? sv_text_at(read, "name") : "");
}

/* A saved read that answers `wanted`: one that succeeded, or else the closest that failed. */
static const json_t *cover_peek(const struct memory *memory, const json_t *wanted)
{
	const json_t *failed = NULL;
	for (int closeness = 2; closeness >= 0; closeness--) {
		sv_auto_free char *key = read_key(wanted, closeness >= 1, closeness == 2);
		sv_json_each(saved, sv_at(memory->reads, key)) {
			if (!sv_read_covers(saved, wanted))
				continue;
			if (!sv_at(saved, "error"))
				return saved;
			failed = failed ? failed : saved;
		}
	}
	return failed;
}

static const json_t *check_saved(const struct memory *memory, const json_t *wanted,
				 const char *what, struct sv_error *err)
{
	const json_t *saved = cover_peek(memory, wanted);
	if (!saved)
		sv_error_set(
			err, SV_NOT_IN_SNAPSHOT,
			"the snapshot does not hold %s; select as it did (see its index.json), or "
			"ask the live cluster",
			what);
	else if (sv_at(saved, "error"))
		sv_read_error_from_json(sv_at(saved, "error"), err);
	return sv_at(saved, "error") ? NULL : saved;
}

static json_t *serve(const json_t *object, bool metadata_only, struct sv_error *err)
{
	if (metadata_only)
		return json_pack("{so*}", "metadata", json_deep_copy(sv_at(object, "metadata")));
	if (!sv_true_at(object, SV_SNAPSHOT_PARTIAL))
		return json_deep_copy(object);
	sv_auto_free char *name = sv_ref_describe(sv_ref_of(object));
	sv_error_set(err, SV_NOT_IN_SNAPSHOT, "the snapshot holds only the metadata of %s; %s",
		     name,
		     sv_object_is(object, "", "Secret") ? "take it with --show-secrets, or ask the "
							  "live cluster"
							: "ask the live cluster");
	return NULL;
}

static char *field_value(const json_t *object, char *path)
{
	char *rest = NULL;
	for (char *key = strtok_r(path, ". ", &rest); key; key = strtok_r(NULL, ". ", &rest))
		object = json_object_get(object, key);
	return !object || json_is_string(object) ? sv_copy(sv_json_text_peek(object))
						 : sv_json_dump(object, SV_JSON_GO);
}

static bool has_fields(const json_t *object, const char *selector, const json_t *terms)
{
	/* A name is always selected alone, and may hold escaped separators. */
	if (sv_starts(selector, "metadata.name=")) {
		sv_auto_free char *own = sv_name_selector(sv_object_name(object));
		return sv_equal(selector, own);
	}
	sv_json_each(term, terms) {
		const char *text = sv_json_text_peek(term);
		size_t length = strcspn(text, "!=");
		sv_auto_free char *path = sv_copy_bytes(text, length);
		/* A field that was not saved may match; serve() then refuses the object. */
		if (sv_true_at(object, SV_SNAPSHOT_PARTIAL) && !sv_starts(path, "metadata.") &&
		    !sv_at(object, path))
			continue;
		sv_auto_free char *value = field_value(object, path);
		if (sv_equal(value, text + length + strspn(text + length, "!=")) ==
		    (text[length] == '!'))
			return false;
	}
	return true;
}

static void list_namespace(const struct sv_listing *listing, const json_t *objects,
			   const struct sv_selector *labels)
{
	struct sv_list *list = listing->list;
	json_auto_t *terms = list->field_selector ? sv_json_split(list->field_selector, ',') : NULL;
	sv_json_each_member(name, object, objects) {
		if (!sv_selector_matches(labels, sv_at(object, "metadata", "labels")) ||
		    !has_fields(object, list->field_selector, terms))
			continue;
		json_auto_t *copy = serve(object, list->metadata_only, &list->error);
		if (copy)
			sv_listing_deliver(listing, copy);
	}
}

static void list_one(const struct memory *memory, const struct sv_listing *listing)
{
	struct sv_list *list = listing->list;
	json_auto_t *wanted = sv_read_of_list(listing);
	sv_auto_free char *what = sv_format("this list of %s", listing->kind->resource);
	if (!memory->complete && !check_saved(memory, wanted, what, &list->error) &&
	    list->error.code != SV_NOT_IN_SNAPSHOT)
		return;
	sv_auto(sv_selector_freep) struct sv_selector *labels =
		sv_selector_parse(list->label_selector, &list->error);
	if (!labels)
		return;

	const json_t *of_kind = objects_of_peek(memory, listing->kind);
	list->resource_version = sv_copy("");
	if (*listing->namespace) {
		list_namespace(listing, sv_at(of_kind, listing->namespace), labels);
		return;
	}
	sv_json_each_member(namespace, objects, of_kind)
		list_namespace(listing, objects, labels);
}

static void list_all(struct sv_api *api, struct sv_listing *listings, size_t count)
{
	for (size_t i = 0; i < count; i++)
		list_one(api->endpoint->backend, &listings[i]);
}

static void get(const struct memory *memory, const struct sv_calling *calling)
{
	struct sv_call *call = calling->call;
	const json_t *object =
		sv_at(objects_of_peek(memory, calling->kind), calling->namespace, call->ref.name);
	if (object) {
		call->reply = serve(object, call->metadata_only, &call->error);
		return;
	}
	json_auto_t *wanted = sv_read_of_get(calling);
	sv_auto_free char *what = sv_ref_describe(sv_ref_from_json(wanted));
	if (memory->complete || check_saved(memory, wanted, what, &call->error))
		sv_error_set(&call->error, SV_NOT_FOUND, "%s \"%s\" not found",
			     calling->kind->resource, call->ref.name);
}

static void call_all(struct sv_api *api, struct sv_calling *callings, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct sv_call *call = callings[i].call;
		if (call->verb != SV_GET)
			sv_error_set(&call->error, SV_FORBIDDEN, "saved objects can only be read");
		else if (!sv_empty(call->subresource))
			sv_error_set(&call->error, SV_NOT_IN_SNAPSHOT, "no subresource is saved");
		else
			get(api->endpoint->backend, &callings[i]);
		if (call->reply)
			call->status = 200;
		else if (call->error.code == SV_NOT_FOUND)
			call->status = 404;
	}
}

static bool fetch(struct sv_api *api, const char *path, struct sv_buffer *body,
		  struct sv_error *err)
{
	const struct memory *memory = api->endpoint->backend;
	/* Commands fetch this to see whether a cluster answers. */
	if (memory->complete && sv_equal(path, "/version")) {
		sv_buffer_add(body, "{\"gitVersion\":\"\"}");
		return true;
	}
	json_auto_t *wanted = sv_read_of_path(path, NULL);
	const json_t *saved = check_saved(memory, wanted, path, err);
	const char *encoded = sv_text_at(saved, "body");
	return saved && sv_base64_decode(body, encoded, strlen(encoded), err);
}

static bool refuse_watch(struct sv_api *api, struct sv_listing *listings, size_t count,
			 const struct sv_watching *watch, struct sv_error *err)
{
	(void)api, (void)listings, (void)count, (void)watch;
	return sv_fail(err, SV_NOT_IN_SNAPSHOT, "saved objects never change; ask the live cluster");
}

/* Only asked when no discovery was saved. */
static struct sv_discovery *discover(struct sv_api *api, struct sv_error *err)
{
	(void)api;
	sv_error_set(err, SV_NOT_IN_SNAPSHOT, "the snapshot holds nothing of this cluster");
	return NULL;
}

static void release(void *backend)
{
	struct memory *memory = backend;
	json_decref(memory->objects);
	json_decref(memory->reads);
	free(memory);
}

static void keep_object(struct memory *memory, const json_t *discovery, json_t *object)
{
	sv_secret_fold_string_data(object);
	struct sv_ref ref = sv_ref_of(object);
	const json_t *known = sv_at(discovery, "served", ref.api_version, ref.kind);
	const char *namespace = "";
	if (sv_true_at(known, "namespaced")) {
		if (!*ref.namespace)
			sv_json_set_text(sv_at(object, "metadata"), "namespace", "default");
		namespace = sv_object_namespace(object);
	}
	sv_auto_free char *key = kind_key(memory, ref.api_version, ref.kind);
	json_t *of_kind = sv_json_ensure_object_peek(memory->objects, key);
	json_object_set(sv_json_ensure_object_peek(of_kind, namespace), ref.name, object);
}

struct sv_endpoint *sv_memory_endpoint(const char *name, const json_t *objects, const json_t *reads,
				       const json_t *discovery)
{
	static const struct sv_transport transport = {discover, list_all,     call_all,
						      fetch,    refuse_watch, release};
	struct memory *memory = sv_alloc(1, sizeof(*memory));
	*memory = (struct memory){!reads, json_object(), json_object()};
	sv_json_each(object, objects)
		keep_object(memory, discovery, object);
	sv_json_each(read, reads) {
		sv_auto_free char *key = read_key(read, true, true);
		json_array_append_new(sv_json_ensure_array_peek(memory->reads, key),
				      json_deep_copy(read));
	}
	struct sv_endpoint *endpoint = sv_endpoint_new(&transport, memory, name, NULL);
	endpoint->discovery = discovery ? sv_discovery_new(discovery) : NULL;
	return endpoint;
}

struct sv_endpoint *sv_endpoint_from_objects(const json_t *objects)
{
	json_auto_t *own = json_deep_copy(objects);
	json_auto_t *discovery = sv_builtin_discovery(own, true);
	return sv_memory_endpoint("local files", own, NULL, discovery);
}
