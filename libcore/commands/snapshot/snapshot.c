#include "commands/snapshot/snapshot.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "commands/clusters/clusters.h"
#include "commands/diff/diff.h"
#include "commands/drift/drift.h"
#include "commands/health/health.h"
#include "commands/inventory/inventory.h"
#include "commands/snapshot/draft.h"
#include "commands/stale/stale.h"
#include "desired/insights.h"
#include "kube/transport/recorder.h"
#include "report/redact/redact.h"
#include "scan/find.h"

static const struct recorded_reader {
	const struct sv_command *command;
	sv_finder *find;
	bool reported;
} readers[] = {
	{&sv_command_clusters, sv_clusters_find},   {&sv_command_drift, sv_drift_find},
	{&sv_command_stale, sv_stale_find},         {&sv_command_health, sv_health_find},
	{&sv_command_inventory, sv_inventory_find}, {&sv_command_diff, sv_diff_find, true},
};

/* A source that is missing or fails to render is part of the state, and is saved faithfully. */
static bool is_failure_to_read(enum sv_code code)
{
	return code == SV_UNREACHABLE || code == SV_NO_ACCESS || code == SV_UNAUTHORIZED ||
	       code == SV_FORBIDDEN || code == SV_SERVER_ERROR || code == SV_NOT_IN_SNAPSHOT;
}

static bool run_reader(struct sv_run *run, const struct recorded_reader *reader,
		       struct sv_findings *findings, struct sv_error *err)
{
	struct sv_options options = sv_options_for(&run->options, reader->command);
	options.reported = reader->reported;
	sv_auto_scan *scan = sv_scan_new(run, options, err);
	sv_auto_findings found = {0};
	if (!scan || !sv_scan_find(scan, reader->find, &found, err))
		return false;
	for (size_t i = 0; i < found.gaps.count; i++) {
		const struct sv_remark *gap = &found.gaps.all[i];
		struct sv_place cluster = {gap->place.cluster, gap->place.cluster_type};
		if (is_failure_to_read(gap->reason))
			sv_findings_gap_format(findings, cluster, gap->reason, "%s", gap->message);
	}
	return true;
}

/*
 * What a chart looks up is known only by rendering it. A chart that cannot be had is no gap, since
 * the state is saved all the same.
 */
static void record_lookups(struct sv_run *run, struct sv_findings *findings)
{
	sv_auto_error ignored = {0}; /* the other readers have met it */
	sv_auto_scan *scan =
		sv_scan_new(run, sv_options_for(&run->options, &sv_command_diff), &ignored);
	sv_auto_findings found = {0};
	if (!scan || !sv_scan_find(scan, sv_diff_find, &found, &ignored))
		return;
	for (size_t i = 0; i < found.gaps.count; i++) {
		const struct sv_remark *gap = &found.gaps.all[i];
		if (sv_equal(gap->place.feature, sv_feature_name_peek(SV_FEATURE_HELM)) &&
		    (gap->reason == SV_TOOL_MISSING || gap->reason == SV_UNREACHABLE))
			sv_findings_note(findings, SV_NO_PLACE,
					 "some charts could not be rendered, so neither what they "
					 "look up nor the objects that may hold it are saved; "
					 "kubectl sveltos diff says why");
	}
}

/* Fails as the first reader does when none can run. */
static bool record(struct sv_run *run, struct sv_findings *findings, struct sv_error *err)
{
	bool recorded = false;
	for (size_t i = 0; i < SV_COUNT(readers) && !*run->cancelled; i++) {
		sv_auto_error cause = {0};
		if (run_reader(run, &readers[i], findings, &cause)) {
			recorded = true;
			continue;
		}
		if (!err->code || err->code == SV_NOT_SERVED)
			sv_error_copy(err, &cause);
		if (!recorded && (cause.code == SV_UNREACHABLE || cause.code == SV_UNAUTHORIZED))
			return false;
		sv_error_wrap(&cause, "%s", readers[i].command->name);
		if (is_failure_to_read(cause.code) || cause.code == SV_LIMIT)
			sv_findings_gap(findings, SV_MANAGEMENT, &cause);
	}
	if (recorded && !*run->cancelled)
		record_lookups(run, findings);
	if (recorded)
		sv_error_clear(err);
	return recorded || *run->cancelled;
}

/* A managed cluster's member is named "clusters/TYPE/ID". */
static void report_member(struct sv_findings *findings, const char *member, const json_t *content,
			  size_t withheld)
{
	const char *path = strchr(member, '/');
	const char *id = path ? strchr(++path, '/') : NULL;
	sv_auto_free char *type = id ? sv_format("%.*s", (int)(id - path), path) : NULL;
	struct sv_place place = id ? (struct sv_place){id + 1, type} : SV_MANAGEMENT;
	json_int_t objects = (json_int_t)json_array_size(sv_at(content, "items"));
	bool reached = !sv_at(content, "gap");
	if (reached)
		sv_findings_examined(findings, place);
	sv_findings_count(findings, "objects", objects);
	sv_findings_count(findings, "withheld", (json_int_t)withheld);
	sv_findings_add(findings, (struct sv_finding){place, reached ? SV_SAVED : SV_SAVED_AS_GAP,
						      json_pack("{sI sI}", "objects", objects,
								"withheld", (json_int_t)withheld)});
}

static bool save(const struct sv_run *run, const struct sv_recorder *recorder,
		 struct sv_draft *draft, struct sv_findings *findings, struct sv_error *err)
{
	json_auto_t *members = sv_recorder_members(recorder);
	json_auto_t *names = json_object();
	json_auto_t *specs = json_object();
	const struct sv_masking masking = {run->collected, names, specs, .insights = run->insights};
	sv_secrets_merge(run->collected, run->access.options.secrets);
	for (size_t i = 0; i < json_array_size(members) && !run->options.show_secrets; i++) {
		json_auto_t *content =
			sv_recorder_member(recorder, sv_json_text_peek(json_array_get(members, i)));
		sv_redact_study(&masking, content);
	}
	for (size_t i = 0; i < json_array_size(members) && !*run->cancelled; i++) {
		const char *member = sv_json_text_peek(json_array_get(members, i));
		json_auto_t *content = sv_recorder_member(recorder, member);
		report_member(findings, member, content,
			      run->options.show_secrets ? 0 : sv_redact_member(&masking, content));
		if (!sv_draft_add(draft, member, content, err))
			return false;
		sv_emit_progress(run->emitter, i + 1, json_array_size(members), "saving");
	}
	if (*run->cancelled)
		return sv_fail(err, SV_CANCELLED, "interrupted; nothing was saved");
	return sv_draft_publish(draft, err);
}

static void describe(const struct sv_run *run, json_t *index)
{
	const struct sv_options *options = &run->options;
	sv_auto_free char *now = sv_time_format(sv_run_now(run));
	sv_json_set_text(index, "takenAt", now);
	sv_json_set_text(index, "takenBy", "kubectl-sveltos " SV_VERSION);
	json_object_set_new(index, "holdsSecrets", json_boolean(options->show_secrets));
	json_auto_t *selection = json_pack("{so* ss* ss*}", "managedCluster",
					   json_deep_copy(options->managed_cluster), "selector",
					   options->selector, "shard", options->shard);
	if (json_object_size(selection))
		json_object_set(index, "selection", selection);
}

bool sv_snapshot_run(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	const json_t *arguments = scan->options.arguments;
	const char *directory = sv_json_text_peek(json_array_get(arguments, 0));
	if (json_array_size(arguments) != 1 || !*directory)
		return sv_fail(err, SV_INVALID,
			       "name one directory to save into: kubectl sveltos snapshot DIR");
	struct sv_run *run = scan->run;
	sv_auto(sv_draft_clear) struct sv_draft draft = {0};
	if (!sv_run_management_peek(run, err) || !sv_draft_begin(&draft, directory, err))
		return false;
	sv_auto(sv_recorder_freep) struct sv_recorder *recorder = sv_recorder_new();
	sv_auto(sv_secrets_freep) struct sv_secrets *collected =
		run->options.show_secrets ? NULL : sv_secrets_new();
	sv_auto(sv_insights_freep) struct sv_insights *insights =
		collected ? sv_insights_new() : NULL;
	run->collected = collected;
	run->insights = insights;
	run->access.options.recorder = recorder;
	bool recorded = record(run, findings, err);
	run->access.options.recorder = NULL;
	describe(run, draft.index);
	sv_findings_set(findings, "directory", sv_json_string(directory));
	sv_findings_set(findings, "holdsSecrets", json_boolean(run->options.show_secrets));
	bool saved = recorded && save(run, recorder, &draft, findings, err);
	run->collected = NULL;
	run->insights = NULL;
	return saved;
}
