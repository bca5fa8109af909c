#include "scan/run.h"

#include "base/clock.h"
#include "base/text.h"
#include "desired/desired.h"
#include "doc/json_text.h"
#include "kube/snapshot/memory_transport.h"
#include "kube/transport/snapshot_format.h"

#define DEFAULT_CONCURRENCY 64
#define MAX_CONCURRENCY 512
#define MAX_VERBOSITY 100

static bool read_agent_mode(struct sv_run *run, struct sv_error *err)
{
	const char *mode = json_string_value(sv_at(run->request, "agentMode"));
	if (mode && !sv_one_of(mode, "agent", "agentless"))
		return sv_fail(err, SV_INVALID, "--agent-mode \"%s\": write agent or agentless",
			       mode);
	if (mode)
		run->agent_mode = sv_equal(mode, "agent") ? SV_AGENT_IN_CLUSTER : SV_AGENTLESS;
	return true;
}

static bool prepare_access(struct sv_run *run, struct sv_error *err)
{
	const json_t *request = run->request;
	enum sv_permit permit = run->command->permit;
	if (permit == SV_PERMIT_WRITE && sv_true_at(request, "dryRun"))
		permit = SV_PERMIT_DRY_RUN;
	long timeout_ms = 0;
	long verbosity = 0;
	if (!sv_request_duration(request, "requestTimeout", &timeout_ms, err) ||
	    !sv_request_number(request, "v", 0, MAX_VERBOSITY, &verbosity, err))
		return false;
	const char *snapshot = json_string_value(sv_at(request, "from"));
	if (snapshot && permit == SV_PERMIT_WRITE)
		return sv_fail(err, SV_INVALID,
			       "%s cannot change a snapshot; leave out --from, or add --dry-run",
			       run->command->name);
	run->routes = sv_routes_load(request, err);
	run->access = (struct sv_access){
		.routes = run->routes,
		.allow_exec = sv_true_at(request, "allowExec"),
		.options.permit = permit,
		.options.timeout_ms = timeout_ms,
		.options.cancelled = run->cancelled,
		.options.secrets = run->secrets,
		.options.verbosity = (int)verbosity,
		.options.log = sv_emitter_log,
		.options.log_context = run->emitter,
		.options.member = SV_SNAPSHOT_MANAGEMENT,
		.options.recorder = run->access.options.recorder,
	};
	if (run->routes && snapshot)
		run->access.snapshot = sv_snapshot_open(snapshot, err);
	return run->routes && (!snapshot || run->access.snapshot);
}

static bool prepare(struct sv_run *run, struct sv_error *err)
{
	run->command = sv_request_check_peek(run->request, err);
	if (!run->command)
		return false;
	run->selection =
		sv_selection_new(run->request, run->command->groups & SV_TAKES_OBJECTS, err);
	long concurrency = DEFAULT_CONCURRENCY;
	if (!run->selection ||
	    !sv_request_number(run->request, "concurrency", 1, MAX_CONCURRENCY, &concurrency, err))
		return false;
	run->concurrency = (size_t)concurrency;
	return read_agent_mode(run, err) &&
	       sv_policy_read(&run->policy, run->command, run->request, err) &&
	       prepare_access(run, err);
}

static void open_store(struct sv_run *run)
{
	run->access.cache = sv_cache_new(run->access.management, &run->access.options);
}

static void forget_reads(struct sv_run *run)
{
	sv_fleet_free(run->fleet);
	sv_cache_free(run->access.cache);
	run->fleet = NULL;
	run->access.cache = NULL;
}

bool sv_run_connect(struct sv_run *run, struct sv_error *err)
{
	struct sv_access *access = &run->access;
	if (access->cache)
		return true;
	access->management = access->snapshot ? sv_snapshot_endpoint(access->snapshot,
								     SV_SNAPSHOT_MANAGEMENT, err)
					      : sv_endpoint_load(run->request, run->secrets, err);
	if (access->management)
		open_store(run);
	return access->management;
}

void sv_run_connect_offline(struct sv_run *run, const json_t *objects)
{
	forget_reads(run);
	sv_endpoint_free(run->access.management);
	run->access.management = sv_endpoint_from_objects(objects);
	open_store(run);
}

void sv_run_restart(struct sv_run *run)
{
	sv_report_free(run->report);
	run->report = sv_report_new();
	sv_selection_reset(run->selection);
	forget_reads(run);
	if (run->access.management)
		open_store(run);
}

const char *sv_run_default_namespace_peek(const struct sv_run *run)
{
	return sv_or(sv_text_at(run->request, "namespace"),
		     sv_endpoint_namespace_peek(run->access.management));
}

int64_t sv_run_now(const struct sv_run *run)
{
	return run->access.snapshot ? sv_snapshot_time(run->access.snapshot) : sv_now();
}

bool sv_run_load_any(struct sv_run *run, enum sv_extent extent, struct sv_error *err)
{
	if (!sv_run_connect(run, err))
		return false;
	sv_fleet_free(run->fleet);
	run->fleet = sv_fleet_load(run->access.cache, run->selection, extent, err);
	if (!run->fleet)
		return sv_fail_within(err, "cannot read the management cluster");
	run->fleet->install.forced = run->agent_mode;
	const struct sv_error *unread[] = {&run->fleet->clusters_unread,
					   &run->fleet->profiles_unread,
					   &run->fleet->install.unread};
	for (size_t i = 0; i < SV_COUNT(unread); i++) {
		if (unread[i]->code)
			sv_report_gap(run->report, sv_place_management(), unread[i]);
	}
	return true;
}

bool sv_run_load(struct sv_run *run, enum sv_extent extent, struct sv_error *err)
{
	return sv_run_load_any(run, extent, err) &&
	       sv_fleet_check_selection(run->fleet, run->selection, err);
}

struct sv_renderer_options sv_run_renderer_options(const struct sv_run *run)
{
	return (struct sv_renderer_options){
		.cache = run->access.cache,
		.install = &run->fleet->install,
		.request = run->request,
		.secrets = run->secrets,
		.cancelled = run->cancelled,
		.from_snapshot = run->access.snapshot != NULL,
		.collected = run->collected,
	};
}

struct sv_renderer *sv_run_renderer(struct sv_run *run, struct sv_error *err)
{
	struct sv_renderer_options options = sv_run_renderer_options(run);
	return sv_renderer_new(&options, err);
}

/* A writer's own exit status would let --allow-gaps excuse a mistyped name. */
static bool refuse_unmatched(const struct sv_run *run, struct sv_error *err)
{
	json_auto_t *frame = sv_report_frame(run->report);
	const json_t *gap = json_array_get(sv_at(frame, "gaps"), 0);
	if (gap)
		sv_error_set(err, err->code, "%s, or this gap in %s: %s", err->text,
			     sv_text_at(gap, "cluster"), sv_text_at(gap, "message"));
	return false;
}

/* False is fatal. `*doubtful`: there is a report, but no flag may make it an all-clear. */
static bool gather(struct sv_run *run, bool for_writer, bool *doubtful, struct sv_error *err)
{
	if (!prepare(run, err) || !run->command->run(run, err))
		return false;
	if (run->access.snapshot) {
		sv_auto_free char *taken_at = sv_time_format(sv_run_now(run));
		sv_report_set(run->report, "takenAt", json_string(taken_at));
	}
	*doubtful = *run->cancelled;
	if (*doubtful && !sv_report_gap_count(run->report)) {
		sv_auto_error interrupted = {0};
		sv_error_set(&interrupted, SV_CANCELLED, "interrupted; run it again");
		sv_report_gap(run->report, sv_place_management(), &interrupted);
	}
	if (run->command->permit == SV_PERMIT_WRITE || sv_run_check_objects(run, err))
		return true;
	if (for_writer)
		return refuse_unmatched(run, err);
	/* The object may lie behind a gap, and the gap is then the better answer. */
	sv_report_note(run->report, json_object(), "%s", err->text);
	*doubtful = true;
	return sv_report_gap_count(run->report);
}

enum sveltos_status sv_run_execute(struct sv_emitter *emitter, const struct sv_run *parent,
				   const json_t *request, char **report, struct sv_error *err)
{
	struct sv_run run = {
		.request = request,
		.report = sv_report_new(),
		.secrets = emitter->secrets,
		.collected = parent ? parent->collected : NULL,
		.cancelled = emitter->cancelled,
		.show_secrets = sv_true_at(request, "showSecrets"),
		.emitter = emitter,
		.access.options.recorder = parent ? parent->access.options.recorder : NULL,
	};
	bool doubtful = false;
	bool for_writer = parent && parent->command->permit == SV_PERMIT_WRITE;
	bool gathered = gather(&run, for_writer, &doubtful, err);
	forget_reads(&run);
	enum sveltos_status status = SVELTOS_FATAL;
	if (gathered) {
		struct sv_buffer text = {0};
		status = sv_conclude(&run.policy, run.report, run.secrets, &text);
		*report = sv_buffer_take(&text);
	}
	sv_endpoint_free(run.access.management);
	sv_snapshot_close(run.access.snapshot);
	sv_routes_free(run.routes);
	sv_policy_clear(&run.policy);
	sv_selection_free(run.selection);
	sv_report_free(run.report);
	return gathered && doubtful ? SVELTOS_INCOMPLETE : status;
}

json_t *sv_run_nested(struct sv_run *run, const json_t *request, struct sv_error *err)
{
	sv_auto_free char *text = NULL;
	sv_auto_error cause = {0};
	if (sv_run_execute(run->emitter, run, request, &text, &cause) != SVELTOS_FATAL)
		return sv_json_parse_own(text, strlen(text), err);
	sv_error_copy(err, &cause);
	return NULL;
}

void sv_run_notice(struct sv_run *run, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	sv_auto_free char *message = sv_vformat(format, arguments);
	va_end(arguments);
	sv_emitter_notice(run->emitter, message);
}

void sv_run_progress(struct sv_run *run, size_t done, size_t total, const char *message)
{
	json_t *event = json_pack("{s:s, s:I, s:I}", "event", "progress", "done", (json_int_t)done,
				  "total", (json_int_t)total);
	sv_json_set_text(event, "message", message);
	sv_emitter_emit(run->emitter, event);
}

void sv_run_deliver(struct sv_run *run)
{
	sv_emitter_deliver(run->emitter);
}

bool sv_run_can_confirm(const struct sv_run *run)
{
	return run->emitter->callbacks.confirm;
}

enum sveltos_answer sv_run_confirm(struct sv_run *run, const json_t *change_set)
{
	return sv_emitter_confirm(run->emitter, change_set);
}
