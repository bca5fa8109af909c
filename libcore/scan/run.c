#include "scan/run.h"

#include "base/clock.h"
#include "kube/transport/snapshot_format.h"

bool sv_run_open(struct sv_run *run, const json_t *request, struct sv_emitter *emitter,
		 struct sv_error *err)
{
	*run = (struct sv_run){
		.emitter = emitter, emitter->cancelled, {&run->options, NULL, emitter->secrets}};
	const struct sv_options *options = &run->options;
	if (!sv_options_parse(&run->options, request, err))
		return false;
	if (options->from && sv_run_writes(run))
		return sv_fail(err, SV_INVALID,
			       "%s cannot change a snapshot; leave out --from, or add --dry-run",
			       options->command->name);
	run->access = (struct sv_access){
		.allow_exec = options->allow_exec,
		.options.timeout_ms = options->request_timeout.ms,
		.options.cancelled = emitter->cancelled,
		.options.secrets = emitter->secrets,
		.options.verbosity = (int)options->verbosity,
		.options.log = sv_emit_log,
		.options.log_context = emitter,
		.options.member = SV_SNAPSHOT_MANAGEMENT,
	};
	if (options->accept)
		run->rules.accepted = sv_accepted_load(options->accept, sv_now(), err);
	if (options->accept && !run->rules.accepted)
		return false;
	sv_auto_config config = {0};
	if (!sv_config_read(&config, options->config, err) ||
	    !sv_health_rules_load(&run->health_rules, &config, err))
		return false;
	run->access.routes = sv_routes_load(options, &config, err);
	if (run->access.routes && options->from)
		run->access.snapshot = sv_snapshot_open(options->from, err);
	return run->access.routes && (!options->from || run->access.snapshot);
}

void sv_run_close(struct sv_run *run)
{
	sv_endpoint_free(run->access.management);
	sv_snapshot_close(run->access.snapshot);
	sv_routes_free(run->access.routes);
	sv_health_rules_clear(&run->health_rules);
	sv_accepted_free(run->rules.accepted);
}

struct sv_endpoint *sv_run_management_peek(struct sv_run *run, struct sv_error *err)
{
	struct sv_access *access = &run->access;
	if (!access->management)
		access->management = access->snapshot
					     ? sv_snapshot_endpoint(access->snapshot,
								    SV_SNAPSHOT_MANAGEMENT, err)
					     : sv_endpoint_load(run->options.kubectl_flags,
								access->options.secrets, err);
	return access->management;
}

int64_t sv_run_now(const struct sv_run *run)
{
	return run->access.snapshot ? sv_snapshot_time(run->access.snapshot) : sv_now();
}

bool sv_run_writes(const struct sv_run *run)
{
	return (run->options.command->id & SV_WRITERS) && !run->options.dry_run;
}
