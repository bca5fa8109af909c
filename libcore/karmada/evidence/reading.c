/* The lists by which a plane is read, in their order. */
#include "base/text.h"
#include "doc/selector.h"
#include "fleet/kind_names.h"
#include "fleet/members.h"
#include "karmada/binding.h"
#include "karmada/evidence/asked.h"
#include "karmada/evidence/intake.h"
#include "karmada/evidence/overrides.h"
#include "karmada/evidence/revision.h"
#include "karmada/evidence/visit.h"
#include "karmada/evidence/wishes.h"

static struct sv_list list_for(struct sv_plane *plane, void (*each)(void *context, json_t *object),
			       const char *api_version, const char *kind)
{
	return (struct sv_list){api_version, kind, .outline_managed_fields = true, .each = each,
				.context = plane};
}

static struct sv_list_run run_from(const struct sv_plane *plane, size_t first)
{
	return (struct sv_list_run){first, plane->lists.count - first};
}

static void send_from(struct sv_plane *plane, struct sv_management_cache *cache, size_t first)
{
	if (first < plane->lists.count)
		sv_cache_list(cache, plane->lists.all + first, plane->lists.count - first);
}

static void add_binding_list(struct sv_plane *plane, bool namespaced, const char *name)
{
	struct sv_list list = list_for(plane, sv_plane_take_binding, SV_BINDING_API,
				       namespaced ? "ResourceBinding" : "ClusterResourceBinding");
	sv_auto_free char *selector = name ? sv_name_selector(name) : NULL;
	list.namespace = namespaced ? plane->selection->namespace : NULL;
	list.field_selector = selector;
	sv_lists_add(&plane->lists, list);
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

/* Only the bindings that require it can say why a dependency goes nowhere. */
static bool has_idle_dependency(const struct sv_plane *plane)
{
	sv_json_each_member(key, packed, plane->bindings) {
		json_auto_t *binding = sv_digest_unpack(packed);
		json_auto_t *targets = sv_binding_targets(binding);
		if (sv_at(binding, "spec", "requiredBy") && !json_array_size(targets))
			return true;
	}
	return false;
}

/* A binding's name follows from KIND/NAME, so the others need not be read. */
static bool read_named_bindings(struct sv_plane *plane, struct sv_management_cache *cache)
{
	const struct sv_patterns *patterns = &plane->selection->objects;
	for (size_t i = 0; i < patterns->count; i++)
		if (!patterns->all[i].kind)
			return false;
	if (!patterns->count || sv_asks_for_policies(plane->selection))
		return false;
	sv_auto_error err = {0};
	sv_auto_lease lease = sv_cache_lease(cache);
	const struct sv_kinds *kinds = sv_api_kinds_peek(lease.api, &err);
	if (!kinds)
		return false;
	size_t first = plane->lists.count;
	for (size_t i = 0; i < patterns->count; i++)
		add_named_binding_lists(plane, kinds, &patterns->all[i]);
	sv_api_list(lease.api, plane->lists.all + first, plane->lists.count - first);
	return !sv_patterns_unmatched_peek(patterns) && !has_idle_dependency(plane);
}

/* Says whether it read them all, and not only those that arguments name. */
static bool read_bindings(struct sv_plane *plane, struct sv_management_cache *cache)
{
	size_t first = plane->lists.count;
	bool named = read_named_bindings(plane, cache);
	if (!named) {
		size_t next = plane->lists.count;
		add_binding_list(plane, true, NULL);
		if (!plane->selection->namespace || plane->selection->objects.count)
			add_binding_list(plane, false, NULL);
		send_from(plane, cache, next);
	}
	plane->binding_lists = run_from(plane, first);
	return !named;
}

static void add_work_lists(struct sv_plane *plane)
{
	size_t first = plane->lists.count;
	struct sv_list list = list_for(plane, sv_plane_take_work, SV_WORK_API, "Work");
	if (!plane->work_ids)
		sv_lists_add(&plane->lists, list);
	sv_json_each_member(label, ids, plane->work_ids) {
		sv_auto_free char *values = sv_json_join(ids, ",");
		sv_auto_free char *selector = sv_format("%s in (%s)", label, values);
		list.label_selector = selector;
		sv_lists_add(&plane->lists, list);
	}
	plane->work_lists = run_from(plane, first);
}

static void add_template_lists(struct sv_plane *plane, json_t *wish,
			       void (*each)(void *context, json_t *template))
{
	struct sv_list model = list_for(plane, each, NULL, NULL);
	model.metadata_only = each != sv_plane_take_template;
	sv_wish_plan(wish, model, &plane->lists);
}

static void seek(struct sv_plane *plane, struct sv_api *api, struct sv_ref some, json_t *wishes)
{
	if (*some.name && sv_plane_has_binding(plane, some))
		return;
	sv_auto_error err = {0};
	const struct sv_kind *kind = sv_api_kind_peek(api, some.api_version, some.kind, &err);
	if (kind && !kind->namespaced) {
		if (plane->selection->namespace && !plane->selection->objects.count)
			return;
		some.namespace = "";
	}
	if (err.code != SV_NOT_SERVED && !sv_wish_covers(sv_wish_peek(plane->wishes, some), some))
		sv_wishes_add(wishes, some);
}

static void add_search_lists(struct sv_plane *plane, struct sv_management_cache *cache)
{
	json_auto_t *wishes = json_object();
	sv_auto_lease lease = sv_cache_lease(cache);
	sv_json_each_member(id, policy, plane->policies->by_id) {
		if (sv_policy_role_of(sv_ref_of(policy)) != SV_PROPAGATION_POLICY)
			continue;
		sv_json_each(selector, sv_at(policy, "spec", "resourceSelectors")) {
			json_auto_t *sought =
				sv_sought_templates(plane->selection, policy, selector);
			sv_json_each(some, sought)
				seek(plane, lease.api, sv_ref_from_json(some), wishes);
		}
	}
	size_t first = plane->lists.count;
	sv_json_each_member(kind, wish, wishes)
		add_template_lists(plane, wish, sv_plane_take_unbound);
	plane->search_lists = run_from(plane, first);
}

/* A guess saves a request; a kind that turns out to have no generation is read again, whole. */
static bool likely_has_generation(const char *kind)
{
	return !sv_starts(kind, "v1/") && !sv_starts(kind, "rbac.authorization.k8s.io/");
}

/* Call it after reading the bindings, so that no template is older than its binding's status. */
static void read_revisions(struct sv_plane *plane, struct sv_management_cache *cache, bool search)
{
	size_t first = plane->lists.count;
	add_work_lists(plane);
	sv_json_each_member(kind, wish, plane->wishes)
		add_template_lists(plane, wish,
				   likely_has_generation(kind) ? sv_plane_take_template_metadata
							       : sv_plane_take_template);
	if (search && !sv_plane_error_peek(plane, plane->binding_lists))
		add_search_lists(plane, cache);
	send_from(plane, cache, first);

	first = plane->lists.count;
	sv_json_each_member(kind, wish, plane->wishes)
		if (sv_at(wish, "needsContent"))
			add_template_lists(plane, wish, sv_plane_take_template);
	send_from(plane, cache, first);
}

static bool knows_of_overrides(const struct sv_plane *plane)
{
	sv_json_each_member(id, policy, plane->policies->by_id)
		if (sv_policy_role_of(sv_ref_of(policy)) == SV_OVERRIDE_POLICY)
			return true;
	sv_json_each_member(key, works, plane->works) {
		sv_json_each_member(member, work, works)
			if (sv_at(work, "overrides"))
				return true;
	}
	return false;
}

static bool has_disputed_overrides(const struct sv_binding_evidence *evidence)
{
	sv_json_each(target, evidence->targets) {
		sv_auto_override_check check =
			sv_overrides_check(evidence, json_string_value(target));
		if (json_array_size(check.differing))
			return true;
	}
	return false;
}

/* It has no Work to compare its template with, and `kubectl scale` leaves no time. */
static bool may_have_been_scaled_up(const struct sv_binding_evidence *evidence)
{
	return evidence->template && !json_array_size(evidence->targets) &&
	       sv_binding_is_scaled_to_zero(evidence->binding) &&
	       sv_kind_has_pods(sv_binding_template(evidence->binding));
}

struct second_reading {
	struct sv_plane *plane;
	bool overrides; /* there are some, in a policy or on a Work's record */
	json_t *wishes;
};

static void want_whole_if_needed(void *context, const struct sv_binding_evidence *evidence)
{
	const struct second_reading *reading = context;
	bool needed = !evidence->whole &&
		      ((!reading->plane->as_placed && may_have_been_scaled_up(evidence)) ||
		       (reading->overrides && has_disputed_overrides(evidence)));
	if (!needed)
		return;
	struct sv_ref template = sv_binding_template(evidence->binding);
	sv_auto_free char *key = sv_ref_key(template);
	json_object_set_new(reading->plane->whole, key, json_null());
	sv_wishes_add(reading->wishes, template);
}

static bool has_any_at_zero(const struct sv_plane *plane)
{
	sv_json_each_member(key, packed, plane->bindings)
		if (sv_true_at(plane->listed, key))
			return true;
	return false;
}

static void read_whole_templates(struct sv_plane *plane, struct sv_management_cache *cache)
{
	json_auto_t *wishes = json_object();
	struct second_reading reading = {plane, knows_of_overrides(plane), wishes};
	if (reading.overrides || has_any_at_zero(plane))
		sv_plane_each(plane, want_whole_if_needed, &reading);
	size_t first = plane->lists.count;
	sv_json_each_member(kind, wish, wishes)
		add_template_lists(plane, wish, sv_plane_take_template);
	plane->whole_lists = run_from(plane, first);
	send_from(plane, cache, first);
}

static bool read_members_and_policies(struct sv_plane *plane, struct sv_management_cache *cache,
				      struct sv_error *err)
{
	sv_lists_add(&plane->lists,
		     list_for(plane, sv_plane_take_member, SV_MEMBER_API, "Cluster"));
	plane->member_lists = run_from(plane, 0);
	for (const char *const *kind = SV_WORDS(SV_POLICY_KINDS); *kind; kind++) {
		struct sv_list list = list_for(plane, sv_plane_take_policy, SV_POLICY_API, *kind);
		list.namespace =
			sv_starts(list.kind, "Cluster") ? NULL : plane->selection->namespace;
		sv_lists_add(&plane->lists, list);
	}
	plane->policy_lists = run_from(plane, plane->member_lists.count);
	send_from(plane, cache, 0);
	const struct sv_error *unread = sv_plane_error_peek(plane, plane->member_lists);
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

/* Takes over `secrets`. */
static struct sv_plane *load(struct sv_management_cache *cache, struct sv_selection *selection,
			     bool as_placed, struct sv_secrets *secrets, struct sv_error *err)
{
	struct sv_plane *plane = sv_alloc(1, sizeof(*plane));
	*plane = (struct sv_plane){
		.selection = selection,
		.as_placed = as_placed,
		.secrets = secrets,
		.members = json_object(),
		.policies = sv_alloc(1, sizeof(struct sv_policies)),
		.bound_namespaces = json_object(),
		.named = json_array(),
		.claimed = json_object(),
		.bindings = json_object(),
		.listed = json_object(),
		.works = json_object(),
		.templates = json_object(),
		.whole = json_object(),
		.wishes = json_object(),
		.work_ids = json_object(),
	};
	if (!detect(plane, cache, err) ||
	    (plane->installed && !read_members_and_policies(plane, cache, err))) {
		sv_plane_free(plane);
		return NULL;
	}
	if (plane->installed) {
		bool all = read_bindings(plane, cache);
		read_revisions(plane, cache, all && !as_placed);
		read_whole_templates(plane, cache);
	}
	plane->changed = false;
	return plane;
}

struct sv_plane *sv_plane_load(struct sv_management_cache *cache, struct sv_selection *selection,
			       bool show_secrets, struct sv_error *err)
{
	return load(cache, selection, false, show_secrets ? NULL : sv_secrets_new(), err);
}

struct sv_plane *sv_plane_load_placed(struct sv_management_cache *cache,
				      struct sv_selection *selection, struct sv_error *err)
{
	return load(cache, selection, true, NULL, err);
}

void sv_plane_free(struct sv_plane *plane)
{
	if (!plane)
		return;
	sv_lists_clear(&plane->lists);
	sv_policies_clear(plane->policies);
	free(plane->policies);
	json_decref(plane->members);
	json_decref(plane->bound_namespaces);
	json_decref(plane->named);
	json_decref(plane->claimed);
	json_decref(plane->bindings);
	json_decref(plane->listed);
	json_decref(plane->works);
	json_decref(plane->templates);
	json_decref(plane->whole);
	json_decref(plane->wishes);
	json_decref(plane->work_ids);
	sv_secrets_free(plane->secrets);
	free(plane);
}
