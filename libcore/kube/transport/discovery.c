#include "kube/transport/discovery.h"

#include "base/shared.h"
#include "base/text.h"
#include "kube/transport/path.h"

struct sv_discovery {
	struct sv_kind *served; /* in the document's order; owns the strings */
	size_t count;
	const struct sv_kind **by_name; /* by kind, then group, then as in `served` */
	struct sv_kind *best;
	json_t *parts;
	json_t *unknown;
	struct sv_kinds kinds;
};

static void release(void *value)
{
	struct sv_discovery *discovery = value;
	for (size_t i = 0; i < discovery->count; i++)
		free((char *)discovery->served[i].api_version);
	free(discovery->served);
	free(discovery->by_name);
	free(discovery->best);
	json_decref(discovery->parts);
	json_decref(discovery->unknown);
	free(discovery);
}

static struct sv_shared tables = SV_SHARED(release);

struct sv_discovery *sv_discovery_share(const char *key, void *(*make)(void *context),
					void *context)
{
	return sv_shared_hold(&tables, key, make, context);
}

void sv_discovery_free(struct sv_discovery *discovery)
{
	sv_shared_drop(&tables, discovery);
}

void sv_discovery_add(json_t *document, const struct sv_kind *kind)
{
	if (sv_empty(kind->kind) || !sv_path_is_api_version(kind->api_version) ||
	    !sv_path_is_segment(kind->resource))
		return;
	json_t *served = sv_json_ensure_object_peek(document, "served");
	json_t *kinds = sv_json_ensure_object_peek(served, kind->api_version);
	/* A kind may have a second resource that only takes creations. */
	const json_t *known = json_object_get(kinds, kind->kind);
	if (!known || (kind->listable && !sv_true_at(known, "listable")))
		json_object_set_new(kinds, kind->kind,
				    json_pack("{ss sb sb}", "resource", kind->resource,
					      "namespaced", kind->namespaced, "listable",
					      kind->listable));
}

void sv_discovery_add_part(json_t *document, const char *api_version, const char *kind)
{
	if (!*kind || !sv_at(document, "served", api_version) ||
	    sv_at(document, "served", api_version, kind))
		return;
	json_t *parts = sv_json_ensure_object_peek(document, "parts");
	sv_json_add_unique(sv_json_ensure_array_peek(parts, api_version), kind);
}

json_t *sv_discovery_document(const struct sv_discovery *discovery)
{
	json_t *document = json_object();
	for (size_t i = 0; i < discovery->count; i++)
		sv_discovery_add(document, &discovery->served[i]);
	if (discovery->parts)
		json_object_set_new(document, "parts", json_deep_copy(discovery->parts));
	if (json_object_size(discovery->unknown))
		json_object_set_new(document, "unknown", json_deep_copy(discovery->unknown));
	return document;
}

/* The four strings share one block, which starts at api_version. */
static struct sv_kind pack(const char *api_version, const char *name, const json_t *details)
{
	sv_auto_free char *group = sv_group_of(api_version);
	struct sv_kind kind = {.namespaced = sv_true_at(details, "namespaced"),
			       .listable = sv_true_at(details, "listable")};
	kind.api_version = sv_format("%s%c%s%c%s%c%s", api_version, 0, group, 0, name, 0,
				     sv_text_at(details, "resource"));
	kind.group = kind.api_version + strlen(api_version) + 1;
	kind.kind = kind.group + strlen(group) + 1;
	kind.resource = kind.kind + strlen(name) + 1;
	return kind;
}

static int compare_names(const struct sv_kind *left, const struct sv_kind *right)
{
	int order = strcmp(left->kind, right->kind);
	return order ? order : strcmp(left->group, right->group);
}

static int compare_entries(const void *left, const void *right)
{
	const struct sv_kind *first = *(const struct sv_kind *const *)left;
	const struct sv_kind *second = *(const struct sv_kind *const *)right;
	int order = compare_names(first, second);
	return order ? order : (first > second) - (first < second);
}

struct sv_discovery *sv_discovery_new(const json_t *document)
{
	struct sv_discovery *discovery = sv_alloc(1, sizeof(*discovery));
	sv_json_each_member(api_version, kinds, sv_at(document, "served")) {
		sv_json_each_member(name, details, kinds)
			*SV_APPEND(discovery->served, discovery->count) =
				pack(api_version, name, details);
	}
	discovery->by_name = sv_alloc(discovery->count + 1, sizeof(void *));
	for (size_t i = 0; i < discovery->count; i++)
		discovery->by_name[i] = &discovery->served[i];
	qsort(discovery->by_name, discovery->count, sizeof(void *), compare_entries);

	size_t distinct = 0;
	for (size_t i = 0; i < discovery->count; i++)
		if (i == 0 || compare_names(discovery->by_name[i - 1], discovery->by_name[i]) != 0)
			*SV_APPEND(discovery->best, distinct) = *discovery->by_name[i];
	discovery->parts = json_deep_copy(sv_at(document, "parts"));
	const json_t *unknown = sv_at(document, "unknown");
	discovery->unknown = json_is_object(unknown) ? json_deep_copy(unknown) : json_object();
	discovery->kinds = (struct sv_kinds){discovery->best, distinct, discovery->unknown};
	return discovery;
}

const struct sv_kinds *sv_discovery_kinds_peek(const struct sv_discovery *discovery)
{
	return &discovery->kinds;
}

static bool version_fits(const char *wanted, const char *served)
{
	if (sv_equal(wanted, "/"))
		return !strchr(served, '/');
	return sv_ends(wanted, "/") ? sv_starts(served, wanted) : sv_equal(served, wanted);
}

static size_t first_named(const struct sv_discovery *discovery, const char *kind)
{
	size_t low = 0, high = discovery->count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (strcmp(discovery->by_name[middle]->kind, kind) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct sv_kind *sv_discovery_kind_peek(const struct sv_discovery *discovery,
					     const char *api_version, const char *kind,
					     struct sv_error *err)
{
	if (sv_empty(api_version) || sv_empty(kind)) {
		sv_error_set(err, SV_INVALID, "an object needs both an apiVersion and a kind");
		return NULL;
	}
	for (size_t i = first_named(discovery, kind);
	     i < discovery->count && sv_equal(discovery->by_name[i]->kind, kind); i++)
		if (version_fits(api_version, discovery->by_name[i]->api_version))
			return discovery->by_name[i];
	sv_json_each_member(failed, cause, discovery->unknown) {
		if (version_fits(api_version, failed)) {
			sv_error_set(err, SV_SERVER_ERROR,
				     "cannot tell whether %s serves %s: %s; see `kubectl get "
				     "apiservices`",
				     failed, kind, sv_json_text_peek(cause));
			return NULL;
		}
	}
	sv_auto_free char *group = sv_group_of(api_version);
	sv_error_set(err, SV_NOT_SERVED, "the server has no kind %s in %s", kind,
		     sv_ends(api_version, "/") ? sv_or(group, "v1") : api_version);
	return NULL;
}
