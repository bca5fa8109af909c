/* Finds the objects that KIND/NAME arguments name, in the cluster and then in its record. */
#include "commands/inventory/lineage.h"
#include "commands/inventory/views.h"
#include "doc/selector.h"
#include "fleet/identity.h"
#include "fleet/kind_names.h"
#include "kube/lists.h"
#include "report/gaps.h"

struct trace {
	struct sv_lineage lineage;
	struct sv_api *api; /* NULL when the cluster does not answer */
	json_t *found;      /* live objects, by sv_located_key() */
};

static void keep(void *context, json_t *object)
{
	struct trace *trace = context;
	sv_auto_free char *key = sv_located_key(sv_ref_of(object), false);
	if (sv_selects_object(trace->lineage.job->scan->selection, sv_ref_of(object)))
		json_object_set(trace->found, key, object);
}

static void plan_lists(struct trace *trace, struct sv_lists *lists, const struct sv_kind *kind,
		       const char *name)
{
	const char *asked =
		kind->namespaced ? trace->lineage.job->scan->selection->namespace : NULL;
	sv_auto_free char *selector = sv_name_selector(name);
	struct sv_list list = {
		kind->api_version,     kind->kind,   .namespace = asked, .field_selector = selector,
		.metadata_only = true, .each = keep, .context = trace};
	bool confined = kind->namespaced && !asked;
	sv_lists_add_scoped(lists, list, confined ? sv_api_namespaces_peek(trace->api) : NULL);
}

static void search_cluster(struct trace *trace)
{
	struct sv_job *job = trace->lineage.job;
	sv_auto_error err = {0};
	struct sv_api *api = sv_job_api_peek(job, &err);
	const struct sv_kinds *kinds = api ? sv_api_kinds_peek(api, &err) : NULL;
	if (!kinds) {
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &err);
		return;
	}
	trace->api = api;
	const struct sv_patterns *patterns = &job->scan->selection->objects;
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < patterns->count; i++) {
		const struct sv_pattern *pattern = &patterns->all[i];
		for (size_t j = 0; pattern->kind && j < kinds->count; j++) {
			const struct sv_kind *kind = &kinds->kinds[j];
			if (kind->listable &&
			    sv_kind_is_named(pattern->kind, kind->api_version, kind->kind))
				plan_lists(trace, &lists, kind, pattern->name);
		}
	}
	sv_api_list(trace->api, lists.all, lists.count);
	sv_findings_list_gaps(job->findings, sv_place_cluster(job->cluster), &lists);
}

/* A recorded object that the search did not find: Local, missing, or named without its kind. */
static void trace_recorded(struct trace *trace, const struct sv_finding *recorded)
{
	struct sv_job *job = trace->lineage.job;
	bool local = recorded->place.local;
	struct sv_api *api = local ? sv_client_management_peek(job->client) : trace->api;
	sv_auto_error err = {0};
	json_auto_t *live = api ? sv_lineage_get(api, recorded->place.object, &err) : NULL;
	if (live) {
		sv_lineage_trace(&trace->lineage, api, live, local);
		return;
	}
	bool absent = sv_error_is_absence(&err);
	sv_details_note(recorded->details, "recorded as deployed, but %s",
			absent ? "missing; see `kubectl sveltos drift`" : "not read");
	if (err.code && !absent)
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &err);
	sv_lineage_report(&trace->lineage, recorded);
}

void sv_trace_report(struct sv_job *job)
{
	json_auto_t *found = json_object();
	struct trace trace = {sv_lineage_begin(job), .found = found};
	search_cluster(&trace);
	sv_json_each_member(key, live, found)
		sv_lineage_trace(&trace.lineage, trace.api, live, false);
	sv_each_finding(recorded, trace.lineage.look.list) {
		sv_auto_free char *key = sv_finding_key(recorded);
		if (sv_at(found, key) ||
		    sv_map_get_peek(&trace.lineage.recorded, key) != recorded ||
		    !sv_selects_object(job->scan->selection, recorded->place.object))
			continue;
		if (sv_at(recorded->details, "chart"))
			sv_lineage_report(&trace.lineage, recorded);
		else
			trace_recorded(&trace, recorded);
	}
	sv_lineage_clear(&trace.lineage);
}
