#include "commands/inventory/object_search.h"

#include "controller/owner.h"
#include "doc/selector.h"
#include "fleet/identity.h"
#include "fleet/kind_names.h"
#include "kube/lists.h"
#include "report/gaps.h"

/* ownerReferences can form a loop. */
#define MAX_PARENTS 16

static void keep(void *context, json_t *object)
{
	struct sv_object_search *search = context;
	sv_auto_free char *key = sv_located_key(sv_ref_of(object), false);
	if (sv_selects_object(search->job->scan->selection, sv_ref_of(object)))
		json_object_set(search->found, key, object);
}

static void plan_lists(struct sv_object_search *search, struct sv_lists *lists,
		       const struct sv_kind *kind, const char *name)
{
	const char *asked = kind->namespaced ? search->job->scan->selection->namespace : NULL;
	sv_auto_free char *selector = sv_name_selector(name);
	struct sv_list list = {
		kind->api_version,     kind->kind,   .namespace = asked, .field_selector = selector,
		.metadata_only = true, .each = keep, .context = search};
	bool confined = kind->namespaced && !asked;
	sv_lists_add_scoped(lists, list, confined ? sv_api_namespaces_peek(search->api) : NULL);
}

void sv_object_search_run(struct sv_object_search *search)
{
	struct sv_job *job = search->job;
	sv_auto_error err = {0};
	struct sv_api *api = sv_job_api_peek(job, &err);
	const struct sv_kinds *kinds = api ? sv_api_kinds_peek(api, &err) : NULL;
	if (!kinds) {
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &err);
		return;
	}
	search->api = api;
	const struct sv_patterns *patterns = &job->scan->selection->objects;
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < patterns->count; i++) {
		const struct sv_pattern *pattern = &patterns->all[i];
		for (size_t j = 0; pattern->kind && j < kinds->count; j++) {
			const struct sv_kind *kind = &kinds->kinds[j];
			if (kind->listable &&
			    sv_kind_is_named(pattern->kind, kind->api_version, kind->kind))
				plan_lists(search, &lists, kind, pattern->name);
		}
	}
	sv_api_list(search->api, lists.all, lists.count);
	search->complete =
		sv_findings_list_gaps(job->findings, sv_place_cluster(job->cluster), &lists);
}

json_t *sv_object_search_get(struct sv_api *api, struct sv_ref ref, struct sv_error *err)
{
	sv_auto(sv_call_clear) struct sv_call call = {SV_GET, ref, .metadata_only = true};
	if (!sv_api_call(api, &call, 1)) {
		sv_error_copy(err, &call.error);
		return NULL;
	}
	sv_json_set_text(call.reply, "apiVersion", ref.api_version);
	sv_json_set_text(call.reply, "kind", ref.kind);
	return json_incref(call.reply);
}

static json_t *get_parent(struct sv_api *api, const json_t *child, const json_t *reference,
			  struct sv_error *err)
{
	struct sv_ref ref = sv_ref_from_json(reference);
	const struct sv_kind *kind = sv_api_kind_peek(api, ref.api_version, ref.kind, err);
	if (!kind)
		return NULL;
	ref.namespace = kind->namespaced ? sv_object_namespace(child) : "";
	return sv_object_search_get(api, ref, err);
}

static void explain_break(struct sv_job *job, json_t *item, const json_t *reference,
			  const struct sv_error *err)
{
	bool gone = sv_error_is_absence(err);
	json_object_set_new(item, "message",
			    sv_json_format("its owner, %s %s, %s", sv_text_at(reference, "kind"),
					   sv_text_at(reference, "name"),
					   gone ? "is gone" : "could not be read"));
	if (!gone)
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), err);
}

json_t *sv_object_search_owners(struct sv_job *job, struct sv_api *api, const json_t *live,
				bool (*is_deployed)(const json_t *object), json_t *item)
{
	json_auto_t *current = json_deep_copy(live);
	for (int depth = 0; depth < MAX_PARENTS && !is_deployed(current); depth++) {
		const json_t *reference = sv_parent_reference_peek(current);
		if (!reference)
			break;
		sv_auto_error err = {0};
		json_t *parent = get_parent(api, current, reference, &err);
		if (!parent) {
			explain_break(job, item, reference, &err);
			return NULL;
		}
		json_array_append_new(sv_json_ensure_array_peek(item, "parents"),
				      sv_ref_to_json(sv_ref_of(parent)));
		json_decref(current);
		current = parent;
	}
	return json_incref(current);
}
