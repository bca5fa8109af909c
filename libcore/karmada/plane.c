#include "karmada/plane.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/selector.h"
#include "fleet/kind_names.h"
#include "karmada/binding.h"
#include "karmada/revision.h"

/* Up to these many, asking for just what is wanted is cheaper than listing all of a kind. */
#define MAX_NAMED_TEMPLATES 8
#define MAX_NAMED_WORKS 50

static void add_list(struct sv_plane *plane, struct sv_list list, const char *name)
{
	sv_auto_free char *selector = name ? sv_name_selector(name) : NULL;
	list.field_selector = selector;
	list.outline_managed_fields = true;
	list.context = plane;
	sv_lists_add(&plane->lists, list);
}

static void send_from(struct sv_plane *plane, struct sv_management_cache *cache, size_t first)
{
	if (first < plane->lists.count)
		sv_cache_list(cache, plane->lists.all + first, plane->lists.count - first);
}

/* Takes over `digest`. */
static void keep(struct sv_plane *plane, json_t *map, const char *key, json_t *digest)
{
	plane->changed |= !json_equal(json_object_get(map, key), digest);
	json_object_set_new(map, key, digest);
}

static void take_member(void *context, json_t *cluster)
{
	struct sv_plane *plane = context;
	const char *name = sv_object_name(cluster);
	bool selected = sv_selects_cluster(plane->selection, "Karmada", "", name,
					   sv_at(cluster, "metadata", "labels"));
	keep(plane, plane->members, name,
	     json_pack("{sb sO*}", "selected", selected, "ready",
		       sv_object_condition_peek(cluster, "Ready")));
}

static bool narrows_clusters(const struct sv_selection *selection)
{
	return selection->clusters.count || selection->labels;
}

static json_t *selected_targets(const struct sv_plane *plane, const json_t *binding)
{
	json_auto_t *all = sv_binding_targets(binding);
	json_t *selected = json_array();
	sv_json_each(target, all) {
		const char *name = json_string_value(target);
		const json_t *member = json_object_get(plane->members, name);
		if (!narrows_clusters(plane->selection) ||
		    (member ? sv_true_at(member, "selected")
			    : sv_selects_cluster(plane->selection, "Karmada", "", name, NULL)))
			json_array_append(selected, target);
	}
	return selected;
}

static bool selects(const struct sv_plane *plane, const json_t *binding)
{
	if (narrows_clusters(plane->selection)) {
		json_auto_t *targets = selected_targets(plane, binding);
		if (!json_array_size(targets))
			return false;
	}
	struct sv_ref template = sv_binding_template(binding);
	template.namespace = sv_object_namespace(binding);
	bool by_name = sv_selects_object(plane->selection, sv_ref_of(binding));
	bool by_template = sv_selects_object(plane->selection, template);
	return by_name || by_template;
}

static char *kind_key(struct sv_ref template)
{
	return sv_format("%s/%s", template.api_version, template.kind);
}

static void want_template(struct sv_plane *plane, struct sv_ref template)
{
	sv_auto_free char *key = sv_ref_key(template);
	if (json_object_get(plane->templates, key))
		return;
	json_object_set_new(plane->templates, key, json_null());

	sv_auto_free char *kind = kind_key(template);
	json_t *wanted = sv_json_ensure_object_peek(plane->kinds, kind);
	json_t *first = sv_json_ensure_array_peek(wanted, "first");
	if (json_array_size(first) <= MAX_NAMED_TEMPLATES)
		json_array_append_new(first, sv_ref_to_json(template));
	if (!sv_equal(sv_text_at(json_array_get(first, 0), "namespace"), template.namespace))
		json_object_set_new(wanted, "spread", json_true());
}

static void want_works(struct sv_plane *plane, const json_t *binding, const char *key)
{
	sv_json_ensure_object_peek(plane->works, key);
	const char *label = sv_binding_id_label_peek(binding);
	const char *id = sv_object_label(binding, label);
	if (!*id || json_object_size(plane->works) > MAX_NAMED_WORKS) {
		json_decref(plane->work_ids);
		plane->work_ids = NULL;
	}
	if (plane->work_ids)
		sv_json_add_unique(sv_json_ensure_array_peek(plane->work_ids, label), id);
}

static void take_binding(void *context, json_t *binding)
{
	struct sv_plane *plane = context;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(binding));
	if (!selects(plane, binding) || !sv_selects_shard(plane->selection, key)) {
		plane->changed |= json_object_get(plane->bindings, key) != NULL;
		return;
	}
	json_auto_t *trimmed = sv_binding_trim(binding);
	sv_auto_free char *text = sv_json_dump(trimmed, SV_JSON_PLAIN);
	keep(plane, plane->bindings, key, json_string_nocheck(text));
	if (sv_object_is_deleting(binding))
		return;
	want_template(plane, sv_binding_template(binding));
	want_works(plane, binding, key);
}

static void take_work(void *context, json_t *work)
{
	struct sv_plane *plane = context;
	sv_auto_free char *key = sv_ref_key(sv_work_binding(work));
	json_t *works = json_object_get(plane->works, key);
	if (works && !sv_object_is_deleting(work))
		keep(plane, works, sv_work_cluster_peek(work), sv_work_digest(work));
}

static void take_template(void *context, json_t *template)
{
	struct sv_plane *plane = context;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(template));
	if (!json_object_get(plane->templates, key))
		return;
	sv_secrets_add_object(plane->secrets, template);
	keep(plane, plane->templates, key, sv_template_digest(template));
}

static void take_template_metadata(void *context, json_t *template)
{
	struct sv_plane *plane = context;
	if (sv_integer_at(template, "metadata", "generation")) {
		take_template(plane, template);
		return;
	}
	sv_auto_free char *kind = kind_key(sv_ref_of(template));
	json_object_set_new(json_object_get(plane->kinds, kind), "needsContent", json_true());
}

static void add_binding_list(struct sv_plane *plane, bool namespaced, const char *name)
{
	add_list(plane,
		 (struct sv_list){.api_version = SV_BINDING_API,
				  .kind = namespaced ? "ResourceBinding" : "ClusterResourceBinding",
				  .namespace = namespaced ? plane->selection->namespace : NULL,
				  .each = take_binding},
		 name);
}

static void add_named_binding_lists(struct sv_plane *plane, const struct sv_kinds *kinds,
				    const struct sv_pattern *pattern)
{
	for (size_t i = 0; i < kinds->count; i++) {
		const struct sv_kind *kind = &kinds->kinds[i];
		if (!sv_kind_is_named(pattern->kind, kind->api_version, kind->kind))
			continue;
		sv_auto_free char *derived = sv_binding_name(kind->kind, pattern->name);
		bool is_binding = sv_equal(kind->api_version, SV_BINDING_API);
		add_binding_list(plane, kind->namespaced, is_binding ? pattern->name : derived);
	}
}

/* A binding's name follows from KIND/NAME, so the others need not be read. */
static bool read_named_bindings(struct sv_plane *plane, struct sv_management_cache *cache)
{
	const struct sv_patterns *patterns = &plane->selection->objects;
	for (size_t i = 0; i < patterns->count; i++)
		if (!patterns->all[i].kind)
			return false;
	sv_auto_error err = {0};
	sv_auto_lease lease = sv_cache_lease(cache);
	const struct sv_kinds *kinds = patterns->count ? sv_api_kinds_peek(lease.api, &err) : NULL;
	if (!kinds)
		return false;
	size_t first = plane->lists.count;
	for (size_t i = 0; i < patterns->count; i++)
		add_named_binding_lists(plane, kinds, &patterns->all[i]);
	sv_api_list(lease.api, plane->lists.all + first, plane->lists.count - first);
	return !sv_patterns_unmatched_peek(patterns);
}

static void read_bindings(struct sv_plane *plane, struct sv_management_cache *cache)
{
	if (read_named_bindings(plane, cache))
		return;
	size_t first = plane->lists.count;
	add_binding_list(plane, true, NULL);
	if (!plane->selection->namespace || plane->selection->objects.count)
		add_binding_list(plane, false, NULL);
	send_from(plane, cache, first);
}

static void add_work_lists(struct sv_plane *plane)
{
	struct sv_list list = {.api_version = SV_WORK_API, .kind = "Work", .each = take_work};
	plane->works_list = plane->lists.count;
	if (!plane->work_ids)
		add_list(plane, list, NULL);
	sv_json_each_member(label, ids, plane->work_ids) {
		sv_auto_free char *values = sv_json_join(ids, ",");
		sv_auto_free char *selector = sv_format("%s in (%s)", label, values);
		list.label_selector = selector;
		add_list(plane, list, NULL);
	}
	plane->works_list_count = plane->lists.count - plane->works_list;
}

static void add_template_lists(struct sv_plane *plane, json_t *wanted, bool metadata_only)
{
	const json_t *first = sv_at(wanted, "first");
	bool named = json_array_size(first) <= MAX_NAMED_TEMPLATES;
	size_t start = plane->lists.count;
	for (size_t i = 0; i < (named ? json_array_size(first) : 1); i++) {
		struct sv_ref ref = sv_ref_from_json(json_array_get(first, i));
		add_list(plane,
			 (struct sv_list){
				 .api_version = ref.api_version,
				 .kind = ref.kind,
				 .namespace =
					 named || !sv_at(wanted, "spread") ? ref.namespace : NULL,
				 .metadata_only = metadata_only,
				 .each = metadata_only ? take_template_metadata : take_template},
			 named ? ref.name : NULL);
	}
	json_object_set_new(wanted, "list", json_integer((json_int_t)start));
	json_object_set_new(wanted, "listCount",
			    json_integer((json_int_t)(plane->lists.count - start)));
}

/* A guess saves a request; a kind that turns out to have no generation is read again, whole. */
static bool likely_has_generation(const char *kind)
{
	return !sv_starts(kind, "v1/") && !sv_starts(kind, "rbac.authorization.k8s.io/");
}

/* Call it after reading the bindings, so that no template is older than its binding's status. */
static void read_revisions(struct sv_plane *plane, struct sv_management_cache *cache)
{
	size_t first = plane->lists.count;
	add_work_lists(plane);
	sv_json_each_member(kind, wanted, plane->kinds)
		add_template_lists(plane, wanted, likely_has_generation(kind));
	send_from(plane, cache, first);

	first = plane->lists.count;
	sv_json_each_member(kind, wanted, plane->kinds)
		if (sv_at(wanted, "needsContent"))
			add_template_lists(plane, wanted, false);
	send_from(plane, cache, first);
}

static const struct sv_error *first_error(const struct sv_plane *plane, size_t first, size_t count)
{
	for (size_t i = first; i < first + count; i++)
		if (plane->lists.all[i].error.code != SV_OK)
			return &plane->lists.all[i].error;
	return NULL;
}

static bool read_members(struct sv_plane *plane, struct sv_management_cache *cache,
			 struct sv_error *err)
{
	plane->members_list = plane->lists.count;
	add_list(plane,
		 (struct sv_list){
			 .api_version = SV_MEMBER_API, .kind = "Cluster", .each = take_member},
		 NULL);
	send_from(plane, cache, plane->members_list);
	const struct sv_error *unread = first_error(plane, plane->members_list, 1);
	if (!unread || !plane->selection->labels)
		return true;
	sv_error_copy(err, unread);
	return sv_fail_within(err, "-l needs the labels of Karmada's clusters");
}

static bool detect(struct sv_plane *plane, struct sv_management_cache *cache, struct sv_error *err)
{
	return sv_cache_serves(cache, SV_BINDING_API, "ResourceBinding", &plane->installed, err) ||
	       sv_fail_within(err, "cannot tell whether the server has Karmada");
}

struct sv_plane *sv_plane_load(struct sv_management_cache *cache, struct sv_selection *selection,
			       bool show_secrets, struct sv_error *err)
{
	struct sv_plane *plane = sv_alloc(1, sizeof(*plane));
	*plane = (struct sv_plane){
		.selection = selection,
		.secrets = show_secrets ? NULL : sv_secrets_new(),
		.bindings = json_object(),
		.members = json_object(),
		.works = json_object(),
		.templates = json_object(),
		.kinds = json_object(),
		.work_ids = json_object(),
	};
	if (!detect(plane, cache, err) || (plane->installed && !read_members(plane, cache, err))) {
		sv_plane_free(plane);
		return NULL;
	}
	if (plane->installed) {
		read_bindings(plane, cache);
		read_revisions(plane, cache);
	}
	plane->changed = false;
	return plane;
}

void sv_plane_free(struct sv_plane *plane)
{
	if (!plane)
		return;
	sv_lists_clear(&plane->lists);
	json_decref(plane->bindings);
	json_decref(plane->members);
	json_decref(plane->works);
	json_decref(plane->templates);
	json_decref(plane->kinds);
	json_decref(plane->work_ids);
	sv_secrets_free(plane->secrets);
	free(plane);
}

static void find_template(const struct sv_plane *plane, struct sv_binding_evidence *evidence)
{
	struct sv_ref template = sv_binding_template(evidence->binding);
	sv_auto_free char *key = sv_ref_key(template);
	sv_auto_free char *kind = kind_key(template);
	const json_t *digest = json_object_get(plane->templates, key);
	if (json_is_object(digest))
		evidence->template = digest;
	else
		evidence->template_unread =
			first_error(plane, (size_t)sv_integer_at(plane->kinds, kind, "list"),
				    (size_t)sv_integer_at(plane->kinds, kind, "listCount"));
}

void sv_plane_each(const struct sv_plane *plane,
		   void (*visit)(void *context, const struct sv_binding_evidence *evidence),
		   void *context)
{
	sv_json_each_member(key, text, plane->bindings) {
		sv_auto_error err = {0};
		json_auto_t *binding =
			sv_json_parse(json_string_value(text), json_string_length(text), &err);
		json_auto_t *targets = selected_targets(plane, binding);
		struct sv_binding_evidence evidence = {
			.binding = binding,
			.targets = targets,
			.members = plane->members,
			.secrets = plane->secrets,
			.works = json_object_get(plane->works, key),
			.members_unread = first_error(plane, plane->members_list, 1),
			.works_unread =
				first_error(plane, plane->works_list, plane->works_list_count),
		};
		find_template(plane, &evidence);
		visit(context, &evidence);
	}
}
