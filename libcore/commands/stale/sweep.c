#include "commands/stale/sweep.h"

#include "base/text.h"
#include "judge/stale/leftover.h"
#include "live/deployed.h"

#define KINDS_NAMED 5

void sv_sweep_expect(json_t *expected, const struct sv_summary *summary)
{
	json_auto_t *object = sv_summary_object(summary);
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		sv_deployed_add_kinds(expected, object, feature);
}

/* These serve measurements and store nothing, so one that is down hides no leftover. */
static bool is_metrics_api(const char *api_version)
{
	sv_auto_free char *group = sv_group_of(api_version);
	return sv_one_of(group, "metrics.k8s.io", "custom.metrics.k8s.io",
			 "external.metrics.k8s.io");
}

static bool is_defined_by(const struct sv_kind *kind, const char *definition)
{
	sv_auto_free char *name = sv_format("%s.%s", kind->resource, kind->group);
	return sv_equal(name, definition);
}

static void add_unlisted(const struct sv_sweep *sweep, const char *api_version, const char *kind,
			 enum sv_code code)
{
	if (!sweep->unlisted)
		return;
	json_t *entry = sv_ref_to_json((struct sv_ref){api_version, kind});
	sv_json_set_text(entry, "reason", sv_code_reason_peek(code));
	json_array_append_new(sweep->unlisted, entry);
}

struct harvest {
	const struct sv_sweep *sweep;
	json_t *kept;
};

static void sift(void *context, json_t *object)
{
	struct harvest *harvest = context;
	if (harvest->sweep->keep(harvest->sweep->context, object))
		json_array_append(harvest->kept, object);
}

static void plan(struct harvest *harvest, const struct sv_kinds *kinds, struct sv_lists *lists)
{
	const struct sv_sweep *sweep = harvest->sweep;
	for (size_t i = 0; i < kinds->count; i++) {
		const struct sv_kind *kind = &kinds->kinds[i];
		/* A ComponentStatus is not stored: listing them probes the control plane. */
		if (!kind->listable || sv_equal(kind->kind, "ComponentStatus") ||
		    is_metrics_api(kind->api_version) ||
		    (!kind->namespaced && sweep->namespaced_only) ||
		    (sweep->definition && !is_defined_by(kind, sweep->definition)))
			continue;
		bool whole = sv_kinds_include(sweep->whole_kinds, kind->api_version, kind->kind);
		struct sv_list list = {kind->api_version,
				       kind->kind,
				       .label_selector = whole ? NULL : sweep->label_selector,
				       .metadata_only = true,
				       .each = sweep->keep ? sift : NULL,
				       .context = harvest};
		sv_lists_add_scoped(lists, list, kind->namespaced ? sweep->namespaces : NULL);
	}
}

static bool is_expected(const struct sv_sweep *sweep, const struct sv_list *list)
{
	return !sweep->expected || sv_kinds_include(sweep->expected, list->api_version, list->kind);
}

static char *name_some(const json_t *kinds)
{
	struct sv_buffer text = {0};
	for (size_t i = 0; i < json_array_size(kinds) && i < KINDS_NAMED; i++)
		sv_buffer_join(&text, ", ", sv_json_text_peek(json_array_get(kinds, i)));
	if (json_array_size(kinds) > KINDS_NAMED)
		sv_buffer_format(&text, " and %zu more kinds",
				 json_array_size(kinds) - KINDS_NAMED);
	return sv_buffer_take(&text);
}

/* One sentence for each namespace, where a line for each kind would bury the findings. */
static void report_refusals(const struct sv_sweep *sweep, const char *namespace,
			    const json_t *tally, struct sv_findings *findings,
			    struct sv_place place)
{
	sv_auto_free char *where =
		*namespace ? sv_format("in namespace %s", namespace) : sv_copy("cluster-wide");
	const json_t *needed = sv_at(tally, "needed");
	const json_t *spare = sv_at(tally, "spare");
	if (!needed && *namespace && !sv_at(tally, "allowed") && sv_api_namespaces_peek(sweep->api))
		needed = spare;
	sv_auto_free char *kinds = name_some(needed ? needed : spare);
	if (needed) {
		sv_findings_gap_format(findings, place, SV_FORBIDDEN, "may not list %s %s; %s",
				       kinds, where,
				       *namespace ? "grant list on them" : sweep->advice);
	} else if (spare) {
		sv_findings_note(findings, place,
				 "out of scope, since the credential may not list them %s: %s",
				 where, kinds);
	}
}

static void report_failures(const struct sv_sweep *sweep, const struct sv_lists *lists,
			    struct sv_findings *findings, struct sv_place place)
{
	json_auto_t *by_namespace = json_object();
	bool unreachable = false;
	for (size_t i = 0; i < lists->count; i++) {
		const struct sv_list *list = &lists->all[i];
		enum sv_code code = list->error.code;
		json_t *tally =
			sv_json_ensure_object_peek(by_namespace, sv_or(list->namespace, ""));
		if (code)
			add_unlisted(sweep, list->api_version, list->kind, code);
		if (code == SV_FORBIDDEN)
			sv_json_add_unique(sv_json_ensure_array_peek(tally, is_expected(sweep, list)
										    ? "needed"
										    : "spare"),
					   list->kind);
		else if (!code)
			json_object_set_new(tally, "allowed", json_true());
		else if (!unreachable)
			sv_findings_gap(findings, place, &list->error);
		/* The rest then failed alike. */
		unreachable |=
			code == SV_UNREACHABLE || code == SV_UNAUTHORIZED || code == SV_CANCELLED;
	}
	sv_json_each_member(namespace, tally, by_namespace)
		report_refusals(sweep, namespace, tally, findings, place);
}

json_t *sv_sweep_run(const struct sv_sweep *sweep, struct sv_findings *findings,
		     struct sv_place place)
{
	sv_auto_error err = {0};
	const struct sv_kinds *kinds = sv_api_kinds_peek(sweep->api, &err);
	if (!kinds) {
		sv_findings_gap(findings, place, &err);
		add_unlisted(sweep, "", "", err.code);
		return NULL;
	}
	sv_json_each_member(version, cause, kinds->unknown) {
		if (is_metrics_api(version) || sweep->definition)
			continue;
		sv_findings_gap_format(findings, place, SV_SERVER_ERROR,
				       "the kinds of %s could not be searched: %s", version,
				       sv_json_text_peek(cause));
		add_unlisted(sweep, version, "", SV_SERVER_ERROR);
	}
	sv_auto_lists lists = {0};
	json_auto_t *kept = json_array();
	struct harvest harvest = {sweep, kept};
	plan(&harvest, kinds, &lists);
	/* Objects stay stored while no version of their kind is served. */
	if (sweep->definition && !lists.count)
		add_unlisted(sweep, sweep->definition, "", SV_NO_ACCESS);
	sv_api_list(sweep->api, lists.all, lists.count);
	report_failures(sweep, &lists, findings, place);
	json_t *objects = NULL;
	for (size_t i = 0; i < lists.count; i++) {
		if (lists.all[i].error.code)
			continue;
		objects = objects ? objects : json_incref(kept);
		json_array_extend(objects, lists.all[i].items);
	}
	return objects;
}
