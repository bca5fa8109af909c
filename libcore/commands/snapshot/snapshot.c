/* `snapshot`: runs the reading commands with a recorder, and saves what they read. */

#include <string.h>

#include "base/clock.h"
#include "commands/snapshot/draft.h"
#include "kube/transport/recorder.h"
#include "report/redact/redact.h"
#include "scan/run.h"

/* A plain `diff` reads what `drift` and `stale` do, and would download every chart besides. */
static const struct reader {
	const char *command;
	const char *option; /* a switch that makes it read other things */
} readers[] = {
	{"clusters"}, {"drift"}, {"stale"}, {"health"}, {"inventory"}, {"diff", "reported"},
};

/* A source that is missing or fails to render is part of the state, and is saved faithfully. */
static bool is_failure_to_read(enum sv_code code)
{
	return code == SV_UNREACHABLE || code == SV_NO_ACCESS || code == SV_UNAUTHORIZED ||
	       code == SV_FORBIDDEN || code == SV_SERVER_ERROR || code == SV_NOT_IN_SNAPSHOT;
}

static void adopt_gaps(struct sv_run *run, const json_t *report)
{
	sv_json_each(gap, sv_at(report, "gaps")) {
		sv_auto_error cause = {0};
		sv_error_set(&cause, sv_code_from_reason(sv_text_at(gap, "reason")), "%s",
			     sv_text_at(gap, "message"));
		if (!is_failure_to_read(cause.code))
			continue;
		json_t *place = json_object();
		sv_json_set_text(place, "cluster", sv_text_at(gap, "cluster"));
		sv_json_set_text(place, "clusterType", sv_text_at(gap, "clusterType"));
		sv_report_gap(run->report, place, &cause);
	}
}

static bool run_reader(struct sv_run *run, const struct reader *reader, struct sv_error *err)
{
	json_auto_t *request = sv_request_derive(run->request, reader->command);
	json_object_del(request, "arguments");
	if (reader->option)
		json_object_set_new(request, reader->option, json_true());
	json_auto_t *report = sv_run_nested(run, request, err);
	adopt_gaps(run, report);
	return report != NULL;
}

/* Fails as the first reader does when none can run. On Karmada, only `health` has work. */
static bool record(struct sv_run *run, struct sv_error *err)
{
	bool recorded = false;
	for (size_t i = 0; i < SV_COUNT(readers) && !*run->cancelled; i++) {
		sv_auto_error cause = {0};
		if (!sv_command_find_peek(readers[i].command))
			continue;
		if (run_reader(run, &readers[i], &cause)) {
			recorded = true;
			continue;
		}
		if (!err->code || err->code == SV_NOT_SERVED)
			sv_error_copy(err, &cause);
		if (!recorded && (cause.code == SV_UNREACHABLE || cause.code == SV_UNAUTHORIZED))
			return false;
		sv_error_wrap(&cause, "%s", readers[i].command);
		if (is_failure_to_read(cause.code) || cause.code == SV_LIMIT)
			sv_report_gap(run->report, sv_place_management(), &cause);
	}
	if (recorded)
		sv_error_clear(err);
	return recorded || *run->cancelled;
}

static json_t *place_of(const char *member)
{
	const char *type = strchr(member, '/');
	const char *id = type ? strchr(++type, '/') : NULL;
	if (!id)
		return sv_place_management();
	return json_pack("{ss ss%}", "cluster", id + 1, "clusterType", type, (size_t)(id - type));
}

static void report_member(struct sv_run *run, const char *member, const json_t *content,
			  size_t withheld)
{
	json_t *item = place_of(member);
	json_int_t objects = (json_int_t)json_array_size(sv_at(content, "items"));
	bool reached = !sv_at(content, "gap");
	json_object_update_new(item,
			       json_pack("{ss sI sI}", "verdict", reached ? "Saved" : "Gap",
					 "objects", objects, "withheld", (json_int_t)withheld));
	if (reached)
		sv_report_examined(run->report, sv_text_at(item, "clusterType"),
				   sv_text_at(item, "cluster"));
	sv_report_count(run->report, "objects", objects);
	sv_report_count(run->report, "withheld", (json_int_t)withheld);
	sv_report_add(run->report, item);
}

static bool save(struct sv_run *run, const struct sv_recorder *recorder, struct sv_draft *draft,
		 struct sv_error *err)
{
	json_auto_t *members = sv_recorder_members(recorder);
	json_auto_t *names = json_object();
	json_auto_t *specs = json_object();
	const struct sv_masking masking = {run->collected, names, specs};
	sv_secrets_merge(run->collected, run->secrets);
	for (size_t i = 0; i < json_array_size(members) && !run->show_secrets; i++) {
		json_auto_t *content =
			sv_recorder_member(recorder, sv_json_text_peek(json_array_get(members, i)));
		sv_redact_study(&masking, content);
	}
	for (size_t i = 0; i < json_array_size(members) && !*run->cancelled; i++) {
		const char *member = sv_json_text_peek(json_array_get(members, i));
		json_auto_t *content = sv_recorder_member(recorder, member);
		report_member(run, member, content,
			      run->show_secrets ? 0 : sv_redact_member(&masking, content));
		if (!sv_draft_add(draft, member, content, err))
			return false;
		sv_run_progress(run, i + 1, json_array_size(members), "saving");
	}
	if (*run->cancelled)
		return sv_fail(err, SV_CANCELLED, "interrupted; nothing was saved");
	return sv_draft_publish(draft, err);
}

static void describe(const struct sv_run *run, json_t *index)
{
	static const char *const selectors[] = {"managedCluster", "selector", "shard"};
	sv_auto_free char *now = sv_time_format(sv_run_now(run));
	sv_json_set_text(index, "takenAt", now);
	sv_json_set_text(index, "takenBy", "kubectl-sveltos " SV_VERSION);
	json_object_set_new(index, "holdsSecrets", json_boolean(run->show_secrets));
	for (size_t i = 0; i < SV_COUNT(selectors); i++) {
		if (sv_at(run->request, selectors[i]))
			json_object_set_new(sv_json_ensure_object_peek(index, "selection"),
					    selectors[i],
					    json_deep_copy(sv_at(run->request, selectors[i])));
	}
}

static bool run_snapshot(struct sv_run *run, struct sv_error *err)
{
	const json_t *arguments = sv_at(run->request, "arguments");
	const char *directory = sv_json_text_peek(json_array_get(arguments, 0));
	if (json_array_size(arguments) != 1 || !*directory)
		return sv_fail(err, SV_INVALID,
			       "name one directory to save into: kubectl sveltos snapshot DIR");
	sv_auto_draft draft = {0};
	if (!sv_run_connect(run, err) || !sv_draft_begin(&draft, directory, err))
		return false;
	sv_auto(sv_recorder_freep) struct sv_recorder *recorder = sv_recorder_new();
	sv_auto(sv_secrets_freep) struct sv_secrets *collected =
		run->show_secrets ? NULL : sv_secrets_new();
	run->collected = collected;
	run->access.options.recorder = recorder;
	bool recorded = record(run, err);
	run->access.options.recorder = NULL;
	describe(run, draft.index);
	sv_report_set(run->report, "directory", sv_json_string(directory));
	sv_report_set(run->report, "holdsSecrets", json_boolean(run->show_secrets));
	bool saved = recorded && save(run, recorder, &draft, err);
	run->collected = NULL;
	return saved;
}

const struct sv_command sv_command_snapshot = {
	.name = "snapshot",
	.report_kind = "SnapshotReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_SOURCES,
	.options = (const struct sv_option[]){{"arguments", SV_OPTION_LIST}, {0}},
	.outcome_key = "verdict",
	.outcomes = (const struct sv_outcome[]){{"Saved", SV_LISTED}, {"Gap", SV_LISTED}, {0}},
	.run = run_snapshot,
};
