#include "commands/inventory/trace.h"

#include "commands/inventory/lineage.h"
#include "fleet/identity.h"
#include "fleet/kind_names.h"
#include "kube/lists.h"
#include "report/gaps.h"

struct search {
	struct sv_lineage lineage;
	struct sv_api *api; /* NULL when the cluster does not answer */
	json_t *found;      /* live objects, by sv_located_key() */
};

static void keep(void *context, json_t *object)
{
	struct search *search = context;
	sv_auto_free char *key = sv_located_key(sv_ref_of(object), false);
	if (sv_selects_object(search->lineage.job->scan->selection, sv_ref_of(object)))
		json_object_set(search->found, key, object);
}

static void plan_lists(struct search *search, struct sv_lists *lists, const struct sv_kind *kind,
		       const char *name)
{
	const char *asked =
		kind->namespaced ? search->lineage.job->scan->selection->namespace : NULL;
	sv_auto_free char *selector = sv_name_selector(name);
	struct sv_list list = {
		kind->api_version,     kind->kind,   .namespace = asked, .field_selector = selector,
		.metadata_only = true, .each = keep, .context = search};
	const json_t *scope =
		kind->namespaced && !asked ? sv_api_namespaces_peek(search->api) : NULL;
	if (!json_array_size(scope))
		sv_lists_add(lists, list);
	sv_json_each(namespace, scope) {
		list.namespace = sv_json_text_peek(namespace);
		sv_lists_add(lists, list);
	}
}

static void search_cluster(struct search *search, const struct sv_kinds *kinds)
{
	struct sv_job *job = search->lineage.job;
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
	if (lists.count)
		sv_api_list(search->api, lists.all, lists.count);
	sv_findings_list_gaps(job->findings, sv_place_cluster(job->cluster), &lists);
}

static void enter(struct search *search)
{
	struct sv_job *job = search->lineage.job;
	sv_auto_error err = {0};
	struct sv_api *api = sv_client_api_peek(job->client, NULL, &err);
	const struct sv_kinds *kinds = api ? sv_api_kinds_peek(api, &err) : NULL;
	if (!kinds) {
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &err);
		return;
	}
	search->api = api;
	search_cluster(search, kinds);
}

/* A recorded object that the search did not find: Local, missing, or named without its kind. */
static void trace_recorded(struct search *search, const struct sv_finding *recorded)
{
	struct sv_job *job = search->lineage.job;
	bool local = recorded->place.local;
	struct sv_api *api = local ? sv_client_management_peek(job->client) : search->api;
	sv_auto(sv_call_clear) struct sv_call call = {SV_GET, recorded->place.object,
						      .metadata_only = true};
	if (api && sv_api_call(api, &call, 1)) {
		sv_json_set_text(call.reply, "apiVersion", call.ref.api_version);
		sv_json_set_text(call.reply, "kind", call.ref.kind);
		sv_lineage_trace(&search->lineage, api, call.reply, local);
		return;
	}
	bool absent = call.error.code == SV_NOT_FOUND || call.error.code == SV_NOT_SERVED;
	sv_details_note(recorded->details, "recorded as deployed, but %s",
			absent ? "missing; see `kubectl sveltos drift`" : "not read");
	if (call.error.code && !absent)
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &call.error);
	sv_lineage_report(&search->lineage, recorded);
}

void sv_trace_report(struct sv_job *job)
{
	json_auto_t *found = json_object();
	struct search search = {sv_lineage_begin(job), .found = found};
	enter(&search);
	sv_json_each_member(key, live, found)
		sv_lineage_trace(&search.lineage, search.api, live, false);
	sv_each_finding(recorded, search.lineage.list) {
		sv_auto_free char *key = sv_finding_key(recorded);
		if (sv_at(found, key) ||
		    sv_map_get_peek(&search.lineage.recorded, key) != recorded ||
		    !sv_selects_object(job->scan->selection, recorded->place.object))
			continue;
		if (sv_at(recorded->details, "chart"))
			sv_lineage_report(&search.lineage, recorded);
		else
			trace_recorded(&search, recorded);
	}
	sv_lineage_clear(&search.lineage);
}
