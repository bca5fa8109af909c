/* Reads the templates that policies and bindings name, and sets the proposal's two sides apart. */
#include "base/text.h"
#include "commands/diff/karmada/outlook.h"
#include "judge/stale/leftover.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/dependencies.h"

/* Secrets are listed only where they are propagated, unless that is in more namespaces. */
#define MOST_SECRET_LISTS 32

struct gathering {
	struct sv_outlook *outlook;
	json_t *kinds;  /* by kind_key(): {apiVersion, kind, namespaces: a set, in which "" is all}
			 */
	json_t *unread; /* by kind_key(): {reason, message} */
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

static void keep(struct sv_karmada_inputs *inputs, const char *key, const json_t *template)
{
	if (template && !sv_object_is_deleting(template))
		json_object_set(inputs->templates, key, (json_t *)template);
	else
		json_object_del(inputs->templates, key);
}

/* Of a kind that policies name in several versions, the one that its binding has. */
static void take_template(void *context, json_t *template)
{
	struct sv_outlook *outlook = context;
	sv_auto_free char *key = sv_ref_key(sv_ref_of(template));
	if (sv_at(outlook->after.templates, key) &&
	    !sv_json_equal(sv_at(template, "apiVersion"), sv_at(outlook->names, key, "apiVersion")))
		return;
	json_object_del(template, "status");
	keep(&outlook->before, key, template);
	keep(&outlook->after, key, template);
}

void sv_outlook_gap_unread(const struct sv_outlook *outlook, const json_t *unread)
{
	sv_findings_gap_format(outlook->findings, SV_MANAGEMENT,
			       sv_code_from_reason(sv_text_at(unread, "reason")), "%s",
			       sv_text_at(unread, "message"));
}

static json_t *cause_of(enum sv_code code, const char *message)
{
	return json_pack("{ss so}", "reason", sv_code_reason_peek(code), "message",
			 sv_json_string(message));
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
					 .context = gathering->outlook},
			scoped ? namespaces : NULL);
	}
	sv_cache_list(gathering->outlook->scan->access.cache, lists.all, lists.count);
	for (const struct sv_list *list = lists.all; list && list < lists.all + lists.count;
	     list++) {
		sv_auto_free char *key = kind_key((struct sv_ref){list->api_version, list->kind});
		if (list->error.code && !sv_error_is_absence(&list->error))
			json_object_set_new(gathering->unread, key,
					    cause_of(list->error.code, list->error.text));
	}
}

static const json_t *unread_peek(const struct gathering *gathering, struct sv_ref ref)
{
	sv_auto_free char *key = kind_key(ref);
	return sv_at(gathering->unread, key);
}

static void take_claim_of_binding(const struct sv_outlook *outlook, const char *key,
				  json_t *template)
{
	struct sv_ref claim = sv_claim_recorded(sv_at(outlook->records.bindings, key));
	sv_claim_record(template, sv_policies_peek(&outlook->before.policies, claim));
}

/* For a template that may be there, though it was not read. A Work tells its labels. */
static void stand_in(const struct gathering *gathering, struct sv_ref ref)
{
	struct sv_outlook *outlook = gathering->outlook;
	sv_auto_free char *key = sv_ref_key(ref);
	const json_t *unread = unread_peek(gathering, ref);
	if (!unread || !*ref.name || sv_at(outlook->before.templates, key))
		return;
	json_auto_t *manifest = sv_work_record_manifest(
		json_object_iter_value(json_object_iter(sv_at(outlook->records.works, key))));
	json_auto_t *template =
		json_pack("{ss ss s{ss ss sO*} sO}", "apiVersion", ref.api_version, "kind",
			  ref.kind, "metadata", "namespace", ref.namespace, "name", ref.name,
			  "labels", sv_at(manifest, "metadata", "labels"), SV_UNREAD, unread);
	take_claim_of_binding(outlook, key, template);
	keep(&outlook->before, key, template);
	if (!sv_at(outlook->after.templates, key) &&
	    !sv_cache_overlays(outlook->scan->access.cache, ref))
		keep(&outlook->after, key, template);
}

/* What such a selector finds cannot be told, which matters if the policy is in question. */
static void stand_in_for_selected(const struct gathering *gathering, const json_t *policy)
{
	struct sv_outlook *outlook = gathering->outlook;
	bool in_question = !outlook->scan->options.only_proposed ||
			   sv_proposed_peek(outlook->review->changes, sv_ref_of(policy));
	sv_json_each(selector, sv_at(policy, "spec", "resourceSelectors")) {
		struct sv_ref ref = sv_ref_from_json(selector);
		const json_t *unread = unread_peek(gathering, ref);
		if (*ref.name && *ref.namespace)
			stand_in(gathering, ref);
		else if (unread && in_question)
			sv_outlook_gap_unread(outlook, unread);
	}
}

static void make_stand_ins(const struct gathering *gathering)
{
	struct sv_outlook *outlook = gathering->outlook;
	sv_json_each_member(key, name, outlook->names)
		stand_in(gathering, sv_ref_from_json(name));
	sv_json_each_member(id, policy, outlook->after.policies.by_id)
		if (sv_policy_role_of(sv_ref_of(policy)) == SV_PROPAGATION_POLICY)
			stand_in_for_selected(gathering, policy);
	json_auto_t *needed = json_array();
	sv_json_each_member(key, template, outlook->after.templates) {
		json_auto_t *dependencies = sv_dependencies_of(template);
		json_array_extend(needed, dependencies);
	}
	sv_json_each(dependency, needed)
		stand_in(gathering, sv_ref_from_json(dependency));
}

/* The server's version, if the cache has another laid over it: null if there is none. */
static void note_edit(struct sv_karmada_inputs *inputs, const struct sv_outlook *outlook,
		      const struct sv_scan *side, struct sv_ref ref)
{
	if (!side || !sv_cache_overlays(side->access.cache, ref))
		return;
	sv_auto_free char *key = sv_ref_key(ref);
	sv_auto_error absent = {0};
	const json_t *stored = sv_cache_get_live_peek(outlook->scan->access.cache, ref, &absent);
	json_object_set_new(inputs->edited, key, stored ? json_deep_copy(stored) : json_null());
}

/* The lists have given both sides what the proposal leaves. */
static void set_policy_apart(struct sv_outlook *outlook, struct sv_ref ref)
{
	const json_t *earlier = sv_review_earlier_peek(outlook->review, ref);
	sv_policies_remove(&outlook->before.policies, ref);
	if (earlier)
		sv_policies_add(&outlook->before.policies, earlier);
}

static void set_template_apart(struct sv_outlook *outlook, struct sv_ref ref)
{
	const struct sv_review *review = outlook->review;
	sv_auto_free char *key = sv_ref_key(ref);
	json_auto_t *earlier = json_deep_copy(sv_review_earlier_peek(review, ref));
	json_auto_t *proposed = json_deep_copy(sv_review_proposed_peek(review, ref));
	/* It is new, or was laid over one that could not be read. */
	if (proposed && !earlier)
		take_claim_of_binding(outlook, key, proposed);
	keep(&outlook->before, key, earlier);
	keep(&outlook->after, key, proposed);
}

static void set_apart(struct sv_outlook *outlook, bool policies)
{
	const struct sv_map *changes = &outlook->review->changes->all;
	for (size_t i = 0; i < changes->count; i++) {
		const struct sv_proposed *proposed = changes->values[i];
		struct sv_ref ref = sv_ref_from_json(proposed->name);
		if (proposed->refused || proposed->doubt ||
		    policies != (sv_policy_role_of(ref) != SV_NO_POLICY))
			continue;
		(policies ? set_policy_apart : set_template_apart)(outlook, ref);
		note_edit(&outlook->before, outlook, outlook->review->baseline, ref);
		note_edit(&outlook->after, outlook, outlook->scan, ref);
	}
}

/* Of an encrypted file, only the metadata is known. */
static void stand_in_for_encrypted(struct sv_outlook *outlook)
{
	const struct sv_changes *changes = outlook->review->changes;
	sv_json_each(entry, changes->sides.after) {
		const json_t *object = sv_at(entry, "object");
		const struct sv_proposed *proposed = sv_proposed_peek(changes, sv_ref_of(object));
		if (!proposed || !proposed->doubt)
			continue;
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		json_auto_t *template = json_deep_copy(object);
		json_object_set_new(template, SV_UNREAD, cause_of(SV_UNSUPPORTED, proposed->doubt));
		take_claim_of_binding(outlook, key, template);
		keep(&outlook->after, key, template);
	}
}

/* What is merged and has not arrived yet is on both sides. */
static void note_unapplied(struct sv_outlook *outlook)
{
	sv_json_each(entry, outlook->review->changes->unapplied) {
		struct sv_ref ref = sv_ref_of(sv_at(entry, "object"));
		note_edit(&outlook->before, outlook, outlook->scan, ref);
		note_edit(&outlook->after, outlook, outlook->scan, ref);
	}
}

/* A Namespace takes its objects along, and a CRD those of its kind. */
static void drop_contents(struct sv_outlook *outlook, const struct sv_proposed *container)
{
	struct sv_ref ref = sv_ref_from_json(container->name);
	const json_t *spec = sv_at(sv_review_earlier_peek(outlook->review, ref), "spec");
	json_auto_t *keys = sv_json_sorted_keys(outlook->after.templates);
	sv_json_each(key, keys) {
		const json_t *template = sv_at(outlook->after.templates, json_string_value(key));
		if (sv_is_crd(ref) ? sv_object_is(template, sv_text_at(spec, "group"),
						  sv_text_at(spec, "names", "kind"))
				   : sv_equal(sv_object_namespace(template), ref.name))
			json_object_del(outlook->after.templates, json_string_value(key));
	}
}

static void add_names(json_t *names, const json_t *templates)
{
	sv_json_each_member(key, template, templates)
		json_object_set_new(names, key, sv_ref_to_json(sv_ref_of(template)));
}

void sv_outlook_read_templates(struct sv_outlook *outlook)
{
	json_auto_t *kinds = json_object();
	json_auto_t *unread = json_object();
	const struct gathering gathering = {outlook, kinds, unread};
	set_apart(outlook, true);
	want_selected(&gathering, &outlook->before.policies);
	want_selected(&gathering, &outlook->after.policies);
	sv_json_each_member(key, name, outlook->names)
		want_with_dependencies(&gathering, sv_at(outlook->records.bindings, key),
				       sv_ref_from_json(name));
	list_templates(&gathering);
	set_apart(outlook, false);
	stand_in_for_encrypted(outlook);
	note_unapplied(outlook);
	if (json_object_size(unread))
		make_stand_ins(&gathering);
	const struct sv_map *changes = &outlook->review->changes->all;
	for (size_t i = 0; i < changes->count; i++) {
		struct sv_proposed *proposed = changes->values[i];
		if (proposed->deleted && sv_is_container(sv_ref_from_json(proposed->name)))
			drop_contents(outlook, proposed);
	}
	add_names(outlook->names, outlook->before.templates);
	add_names(outlook->names, outlook->after.templates);
}
