/* Reads the templates that policies and bindings name. */
#include "base/text.h"
#include "commands/diff/karmada/sides.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/dependencies.h"

/* Secrets are listed only where they are propagated, unless that is in more namespaces. */
#define MOST_SECRET_LISTS 32

struct gathering {
	struct sv_plane_preview *preview;
	/* Both are by kind_key(). */
	json_t *kinds;  /* {apiVersion, kind, namespaces: a set, in which "" is all} */
	json_t *unread; /* sv_unread_cause() */
};

static char *kind_key(struct sv_ref ref)
{
	return sv_format("%s %s", ref.api_version, ref.kind);
}

static void want(const struct gathering *gathering, struct sv_ref ref)
{
	sv_auto_free char *key = kind_key(ref);
	json_t *kind = sv_json_ensure_object_peek(gathering->kinds, key);
	sv_json_set_text(kind, "apiVersion", ref.api_version);
	sv_json_set_text(kind, "kind", ref.kind);
	json_object_set_new(sv_json_ensure_object_peek(kind, "namespaces"), ref.namespace,
			    json_true());
}

/* `holder` is a policy or a binding. */
static void want_with_dependencies(const struct gathering *gathering, const json_t *holder,
				   struct sv_ref ref)
{
	want(gathering, ref);
	for (const char *const *kind = SV_WORDS(SV_DEPENDENCY_KINDS);
	     *kind && sv_true_at(holder, "spec", "propagateDeps"); kind++)
		want(gathering, (struct sv_ref){"v1", *kind, ref.namespace});
}

static void want_selected(const struct gathering *gathering, const struct sv_policies *policies)
{
	sv_json_each_member(id, policy, policies->by_id)
		if (sv_policy_role_of(sv_ref_of(policy)) == SV_PROPAGATION_POLICY)
			sv_json_each(selector, sv_at(policy, "spec", "resourceSelectors"))
				want_with_dependencies(gathering, policy,
						       sv_ref_from_json(selector));
}

/* Of a kind that policies name in several versions, the one that its binding has. */
static void take_template(void *context, json_t *template)
{
	struct sv_plane_preview *preview = context;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(template));
	if (sv_at(preview->after.templates, key) &&
	    !sv_json_equal(sv_at(template, "apiVersion"), sv_at(preview->names, key, "apiVersion")))
		return;
	json_object_del(template, "status");
	sv_side_put(&preview->before, key, template);
	sv_side_put(&preview->after, key, template);
}

void sv_plane_preview_gap_unread(const struct sv_plane_preview *preview, const json_t *unread)
{
	sv_findings_gap_format(preview->findings, SV_MANAGEMENT,
			       sv_code_from_reason(sv_text_at(unread, "reason")), "%s",
			       sv_text_at(unread, "message"));
}

static void list_templates(const struct gathering *gathering)
{
	sv_auto_lists lists = {0};
	sv_json_each_member(key, kind, gathering->kinds) {
		json_auto_t *namespaces = sv_json_sorted_keys(sv_at(kind, "namespaces"));
		bool scoped = sv_object_is_secret(kind) && !sv_at(kind, "namespaces", "") &&
			      json_array_size(namespaces) <= MOST_SECRET_LISTS;
		sv_lists_add_scoped(
			&lists,
			(struct sv_list){sv_text_at(kind, "apiVersion"), sv_object_kind(kind),
					 .skip_managed_fields = true, .each = take_template,
					 .context = gathering->preview},
			scoped ? namespaces : NULL);
	}
	sv_cache_list(gathering->preview->scan->access.cache, lists.all, lists.count);
	for (const struct sv_list *list = lists.all; list && list < lists.all + lists.count;
	     list++) {
		sv_auto_free char *key = kind_key((struct sv_ref){list->api_version, list->kind});
		if (list->error.code && !sv_error_is_absence(&list->error))
			json_object_set_new(gathering->unread, key,
					    sv_unread_cause(list->error.code, list->error.text));
	}
}

static const json_t *unread_peek(const struct gathering *gathering, struct sv_ref ref)
{
	sv_auto_free char *key = kind_key(ref);
	return sv_at(gathering->unread, key);
}

/* For a template that may be there, though it was not read. A Work tells its labels. */
static void stand_in(const struct gathering *gathering, struct sv_ref ref)
{
	struct sv_plane_preview *preview = gathering->preview;
	sv_auto_free char *key = sv_ref_key(ref);
	const json_t *unread = unread_peek(gathering, ref);
	if (!unread || !*ref.name || sv_at(preview->before.templates, key))
		return;
	json_auto_t *manifest = sv_work_record_manifest(
		json_object_iter_value(json_object_iter(sv_at(preview->records.works, key))));
	json_auto_t *template =
		json_pack("{ss ss s{ss ss sO*} sO}", "apiVersion", ref.api_version, "kind",
			  ref.kind, "metadata", "namespace", ref.namespace, "name", ref.name,
			  "labels", sv_at(manifest, "metadata", "labels"), SV_UNREAD, unread);
	sv_sides_claim_by_binding(preview, key, template);
	sv_side_put(&preview->before, key, template);
	if (!sv_at(preview->after.templates, key) &&
	    !sv_cache_overlays(preview->scan->access.cache, ref))
		sv_side_put(&preview->after, key, template);
}

/* What such a selector finds cannot be told, which matters if the policy is in question. */
static void stand_in_for_selected(const struct gathering *gathering, const json_t *policy)
{
	struct sv_plane_preview *preview = gathering->preview;
	bool in_question = !preview->scan->options.only_proposed ||
			   sv_proposed_peek(preview->review->changes, sv_ref_of(policy));
	sv_json_each(selector, sv_at(policy, "spec", "resourceSelectors")) {
		struct sv_ref ref = sv_ref_from_json(selector);
		const json_t *unread = unread_peek(gathering, ref);
		if (*ref.name && *ref.namespace)
			stand_in(gathering, ref);
		else if (unread && in_question)
			sv_plane_preview_gap_unread(preview, unread);
	}
}

static void make_stand_ins(const struct gathering *gathering)
{
	struct sv_plane_preview *preview = gathering->preview;
	sv_json_each_member(key, name, preview->names)
		stand_in(gathering, sv_ref_from_json(name));
	sv_json_each_member(id, policy, preview->after.policies.by_id)
		if (sv_policy_role_of(sv_ref_of(policy)) == SV_PROPAGATION_POLICY)
			stand_in_for_selected(gathering, policy);
	json_auto_t *needed = json_array();
	sv_json_each_member(key, template, preview->after.templates) {
		json_auto_t *dependencies = sv_dependencies_of(template);
		json_array_extend(needed, dependencies);
	}
	sv_json_each(dependency, needed)
		stand_in(gathering, sv_ref_from_json(dependency));
}

static void add_names(json_t *names, const json_t *templates)
{
	sv_json_each_member(key, template, templates)
		json_object_set_new(names, key, sv_ref_to_json(sv_ref_of(template)));
}

void sv_plane_preview_read_templates(struct sv_plane_preview *preview)
{
	json_auto_t *kinds = json_object();
	json_auto_t *unread = json_object();
	const struct gathering gathering = {preview, kinds, unread};
	sv_sides_part_policies(preview);
	want_selected(&gathering, &preview->before.policies);
	want_selected(&gathering, &preview->after.policies);
	sv_json_each_member(key, name, preview->names)
		want_with_dependencies(&gathering, sv_at(preview->records.bindings, key),
				       sv_ref_from_json(name));
	list_templates(&gathering);
	sv_sides_part_templates(preview);
	if (json_object_size(unread))
		make_stand_ins(&gathering);
	sv_sides_drop_contents(preview);
	add_names(preview->names, preview->before.templates);
	add_names(preview->names, preview->after.templates);
}
