#include "scan/scan.h"

#include "controller/compat/running.h"
#include "desired/desired.h"
#include "kube/snapshot/memory_transport.h"

static struct sv_scan *scan_of(struct sv_run *run, struct sv_options options)
{
	struct sv_scan *scan = sv_alloc(1, sizeof(*scan));
	*scan = (struct sv_scan){run, options};
	pthread_mutex_init(&scan->lock, NULL);
	return scan;
}

struct sv_scan *sv_scan_new(struct sv_run *run, struct sv_options options, struct sv_error *err)
{
	struct sv_scan *scan = scan_of(run, options);
	scan->selection = sv_selection_new(&options, err);
	scan->checkouts = scan->selection ? sv_checkouts_read(options.source, err) : NULL;
	if (scan->checkouts)
		return scan;
	sv_scan_free(scan);
	return NULL;
}

struct sv_scan *sv_scan_new_borrowing(const struct sv_scan *lender, const json_t *clusters,
				      struct sv_error *err)
{
	struct sv_selection *selection =
		sv_selection_new(&(struct sv_options){.managed_cluster = clusters}, err);
	if (!selection)
		return NULL;
	struct sv_scan *scan = scan_of(lender->run, lender->options);
	scan->selection = selection;
	scan->lender = lender;
	scan->access = lender->access;
	return scan;
}

void sv_scan_unload(struct sv_scan *scan)
{
	sv_resource_summaries_clear(&scan->agent_reports);
	json_decref(scan->stopped_agents);
	sv_matcher_free(scan->matcher);
	sv_plane_free(scan->karmada);
	sv_members_clear(&scan->members);
	sv_locals_free(scan->locals);
	sv_records_free(scan->records);
	if (!scan->lender)
		sv_renderer_free(scan->renderer);
	sv_fleet_free(scan->fleet);
	scan->fleet = NULL;
	scan->renderer = NULL;
	scan->records = NULL;
	scan->locals = NULL;
	scan->karmada = NULL;
	scan->has_members = false;
	scan->matcher = NULL;
	scan->has_agent_reports = false;
	scan->stopped_agents = NULL;
}

static void disconnect(struct sv_scan *scan)
{
	sv_scan_unload(scan);
	if (!scan->lender)
		sv_cache_free(scan->access.cache);
	sv_endpoint_free(scan->files);
	scan->access.cache = NULL;
	scan->files = NULL;
}

void sv_scan_free(struct sv_scan *scan)
{
	if (!scan)
		return;
	disconnect(scan);
	json_decref(scan->checkouts);
	sv_selection_free(scan->selection);
	pthread_mutex_destroy(&scan->lock);
	free(scan);
}

void sv_scan_restart(struct sv_scan *scan)
{
	disconnect(scan);
	sv_selection_reset(scan->selection);
}

static void connect_to(struct sv_scan *scan, struct sv_endpoint *management)
{
	scan->access = scan->run->access;
	scan->access.management = management;
	if (scan->options.command->id == SV_DIFF)
		scan->access.options.permit = SV_PERMIT_DRY_RUN;
	scan->access.cache = sv_cache_new(management, &scan->access.options);
}

bool sv_scan_connect(struct sv_scan *scan, struct sv_error *err)
{
	struct sv_endpoint *management =
		scan->access.cache ? NULL : sv_run_management_peek(scan->run, err);
	if (management)
		connect_to(scan, management);
	return scan->access.cache;
}

void sv_scan_connect_offline(struct sv_scan *scan, const json_t *objects)
{
	scan->files = sv_endpoint_from_objects(objects);
	connect_to(scan, scan->files);
}

const char *sv_scan_default_namespace_peek(const struct sv_scan *scan)
{
	return sv_or(scan->options.namespace, sv_endpoint_namespace_peek(scan->access.management));
}

void sv_scan_allow_writes(struct sv_scan *scan)
{
	if (sv_run_writes(scan->run))
		scan->access.options.permit = SV_PERMIT_WRITE;
}

static struct sv_renderer *renderer_for(const struct sv_scan *scan)
{
	return sv_renderer_new(&(struct sv_renderer_options){
		.cache = scan->access.cache,
		.install = &scan->fleet->install,
		.checkouts = scan->checkouts,
		.allow_remote = scan->options.allow_remote,
		.overlay_saw_secret = scan->overlay_saw_secret,
		.secrets = scan->access.options.secrets,
		.cancelled = scan->run->cancelled,
		.from_snapshot = scan->access.snapshot != NULL,
		.collected = scan->run->collected,
		.insights = scan->run->insights,
	});
}

static bool load_anew(struct sv_scan *scan, enum sv_extent extent, struct sv_error *err)
{
	sv_scan_unload(scan);
	scan->fleet = sv_fleet_load(scan->access.cache, scan->selection, extent, err);
	if (!scan->fleet)
		return sv_fail_within(err, "cannot read the management cluster");
	const char *mode = scan->options.agent_mode;
	if (mode)
		scan->fleet->install.forced =
			sv_equal(mode, "agent") ? SV_AGENT_IN_CLUSTER : SV_AGENTLESS;
	sv_auto_free char *caveat = sv_compat_caveat(&scan->fleet->install);
	if (caveat)
		sv_emit_notice(scan->run->emitter, "%s", caveat);
	scan->extent = extent;
	scan->renderer = scan->lender ? scan->lender->renderer : renderer_for(scan);
	scan->records = sv_records_new(scan->fleet, scan->access.cache);
	scan->locals = sv_locals_new(scan->fleet);
	return true;
}

bool sv_scan_load(struct sv_scan *scan, enum sv_extent extent, struct sv_findings *findings,
		  struct sv_error *err)
{
	bool loaded = scan->fleet && scan->extent >= extent;
	if (!loaded && !(sv_scan_connect(scan, err) && load_anew(scan, extent, err)))
		return false;
	const struct sv_error *unread[] = {&scan->fleet->clusters_unread,
					   &scan->fleet->profiles_unread,
					   &scan->fleet->install.unread};
	for (size_t i = 0; findings && i < SV_COUNT(unread); i++)
		if (unread[i]->code)
			sv_findings_gap(findings, SV_MANAGEMENT, unread[i]);
	return true;
}

bool sv_scan_load_sveltos(struct sv_scan *scan, enum sv_extent extent, struct sv_findings *findings,
			  struct sv_error *err)
{
	return sv_scan_load(scan, extent, findings, err) &&
	       sv_fleet_check_selection(scan->fleet, scan->selection, err);
}

bool sv_scan_load_karmada(struct sv_scan *scan, struct sv_error *err)
{
	scan->karmada =
		sv_plane_load(scan->access.cache, scan->selection, scan->options.show_secrets, err);
	return scan->karmada;
}

const struct sv_matcher *sv_scan_matcher_peek(struct sv_scan *scan)
{
	pthread_mutex_lock(&scan->lock);
	if (!scan->matcher)
		scan->matcher = sv_matcher_new(scan->fleet, scan->access.cache);
	pthread_mutex_unlock(&scan->lock);
	return scan->matcher;
}

const struct sv_resource_summaries *sv_scan_agent_reports_peek(struct sv_scan *scan)
{
	pthread_mutex_lock(&scan->lock);
	if (!scan->has_agent_reports)
		scan->agent_reports =
			sv_resource_summaries_of_management(scan->fleet, scan->access.cache);
	scan->has_agent_reports = true;
	pthread_mutex_unlock(&scan->lock);
	return &scan->agent_reports;
}

const json_t *sv_scan_stopped_agents_peek(struct sv_scan *scan)
{
	pthread_mutex_lock(&scan->lock);
	if (!scan->stopped_agents)
		scan->stopped_agents =
			sv_stopped_agents_in_management(scan->fleet, scan->access.cache);
	pthread_mutex_unlock(&scan->lock);
	return scan->stopped_agents;
}
