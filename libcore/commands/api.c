/* The public API. */
#include "base/clock.h"
#include "base/text.h"
#include "commands/clusters/clusters.h"
#include "commands/diff/diff.h"
#include "commands/drift/drift.h"
#include "commands/health/health.h"
#include "commands/inventory/inventory.h"
#include "commands/names/names.h"
#include "commands/prune/prune.h"
#include "commands/reconcile/reconcile.h"
#include "commands/render/render.h"
#include "commands/snapshot/snapshot.h"
#include "commands/stale/stale.h"
#include "commands/version/version.h"
#include "doc/json_text.h"
#include "kube/startup.h"
#include "scan/find.h"

struct sveltos_context {
	struct sv_callbacks callbacks;
	atomic_bool cancelled;
	char *report;
	char *error;
};

const char *sveltos_version(void)
{
	return SV_VERSION;
}

struct sveltos_context *sveltos_context_new(void)
{
	return sv_alloc(1, sizeof(struct sveltos_context));
}

static void forget_result(struct sveltos_context *context)
{
	free(context->report);
	free(context->error);
	context->report = NULL;
	context->error = NULL;
}

void sveltos_context_free(struct sveltos_context *context)
{
	if (context)
		forget_result(context);
	free(context);
}

void sveltos_on_event(struct sveltos_context *context, sveltos_event_callback *callback,
		      void *user_data)
{
	context->callbacks.event = callback;
	context->callbacks.event_data = user_data;
}

void sveltos_on_confirm(struct sveltos_context *context, sveltos_confirm_callback *callback,
			void *user_data)
{
	context->callbacks.confirm = callback;
	context->callbacks.confirm_data = user_data;
}

static const struct {
	const struct sv_command *command;
	sv_finder *run;
} commands[] = {
	{&sv_command_clusters, sv_clusters_find},   {&sv_command_diff, sv_diff_find},
	{&sv_command_drift, sv_drift_find},         {&sv_command_health, sv_health_find},
	{&sv_command_inventory, sv_inventory_find}, {&sv_command_names, sv_names_find},
	{&sv_command_prune, sv_prune_run},          {&sv_command_reconcile, sv_reconcile_run},
	{&sv_command_render, sv_render_find},       {&sv_command_snapshot, sv_snapshot_run},
	{&sv_command_stale, sv_stale_find},         {&sv_command_version, sv_version_find},
};

static bool run_command(struct sv_run *run, struct sv_findings *findings, struct sv_error *err)
{
	size_t row = 0;
	while (commands[row].command != run->options.command)
		row++;
	sv_auto_scan *scan = sv_scan_new(run, run->options, err);
	if (!scan)
		return false;
	if (!(run->options.command->id & SV_WRITERS))
		return sv_scan_find(scan, commands[row].run, findings, err);
	/* A writer checks its own selection, and must not stream its readers' findings. */
	scan->options.partial = false;
	bool done = commands[row].run(scan, findings, err);
	sv_scan_admit_cancelling(scan, findings);
	return done;
}

static enum sveltos_status carry_out(struct sv_emitter *emitter, const json_t *request,
				     char **report, struct sv_error *err)
{
	sv_auto(sv_run_close) struct sv_run run = {0};
	sv_auto_findings findings = {0};
	if (!sv_run_open(&run, request, emitter, err) || !run_command(&run, &findings, err))
		return SVELTOS_FATAL;
	if (run.access.snapshot) {
		sv_auto_free char *taken_at = sv_time_format(sv_run_now(&run));
		sv_findings_set(&findings, "takenAt", json_string(taken_at));
	}
	struct sv_buffer text = {0};
	enum sveltos_status status = sv_report_write(&run.rules, &findings, &text);
	*report = sv_buffer_take(&text);
	return status;
}

enum sveltos_status sveltos_run(struct sveltos_context *context, const char *request)
{
	sv_startup();
	forget_result(context);
	sv_auto_error err = {0};
	request = sv_or(request, "");
	json_auto_t *parsed = sv_json_parse(request, strlen(request), &err);
	if (!parsed) {
		/* The parser's message would quote the request, which can hold a token. */
		context->error = sv_copy("the request is not JSON; write {\"command\": ...}");
		return SVELTOS_FATAL;
	}
	struct sv_emitter emitter;
	sv_emitter_open(&emitter, &context->callbacks, &context->cancelled,
			sv_true_at(parsed, "showSecrets"));
	enum sveltos_status status = carry_out(&emitter, parsed, &context->report, &err);
	if (status == SVELTOS_FATAL)
		context->error = sv_secrets_scrub_text(emitter.secrets, sv_or(err.text, "failed"));
	sv_emitter_close(&emitter);
	context->cancelled = false;
	return status;
}

const char *sveltos_report(const struct sveltos_context *context)
{
	return context->report;
}

const char *sveltos_error(const struct sveltos_context *context)
{
	return context->error;
}

void sveltos_cancel(struct sveltos_context *context)
{
	context->cancelled = true;
}
