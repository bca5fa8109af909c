/* Finds the objects that KIND/NAME arguments name, in the cluster and then in its record. */
#include "commands/inventory/lineage.h"
#include "commands/inventory/object_search.h"
#include "commands/inventory/views.h"

struct trace {
	struct sv_lineage lineage;
	struct sv_object_search search;
};

/* A recorded object that the search did not find: Local, missing, or named without its kind. */
static void trace_recorded(struct trace *trace, const struct sv_finding *recorded)
{
	struct sv_job *job = trace->lineage.job;
	bool local = recorded->place.local;
	struct sv_api *api = local ? sv_client_management_peek(job->client) : trace->search.api;
	sv_auto_error err = {0};
	json_auto_t *live = api ? sv_object_search_get(api, recorded->place.object, &err) : NULL;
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
	struct trace trace = {sv_lineage_begin(job), {job, found}};
	sv_object_search_run(&trace.search);
	sv_json_each_member(key, live, found)
		sv_lineage_trace(&trace.lineage, trace.search.api, live, false);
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
