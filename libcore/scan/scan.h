/*
 * One reading of the fleet: a selection, and all that has been read for it. Nothing in a scan is
 * read twice, so a fresh look takes a new scan or a restart. Scans can stand side by side, each
 * with other files laid over the management cluster. Jobs share a scan, and only read it.
 */
#pragma once

#include "desired/pass/pass.h"
#include "fleet/match.h"
#include "fleet/members.h"
#include "karmada/plane.h"
#include "live/lookup.h"
#include "live/records.h"
#include "live/resource_summaries.h"
#include "scan/run.h"

struct sv_change_monitor;

struct sv_scan {
	struct sv_run *run;
	struct sv_options options;
	struct sv_selection *selection;
	json_t *checkouts;
	bool searches_management; /* so -n may name a namespace of the management cluster */
	bool overlay_saw_secret;  /* as in struct sv_renderer_options */
	struct sv_change_monitor *monitor; /* while it is being polled */

	/* From sv_scan_connect(). */
	struct sv_access access;
	struct sv_endpoint *files;    /* when they stand in for the management cluster */
	const struct sv_scan *lender; /* of the cache and the renderer, when they are not its own */

	/* From sv_scan_load(). */
	enum sv_extent extent;
	struct sv_fleet *fleet;
	struct sv_renderer *renderer;
	struct sv_records *records;
	struct sv_locals *locals;
	struct sv_plane *karmada;  /* from sv_scan_load_karmada() */
	struct sv_members members; /* from sv_scan_load_members() */
	bool has_members;          /* the server has Karmada, and they were listed */

	/* Read when first asked for. */
	pthread_mutex_t lock;
	struct sv_matcher *matcher;
	struct sv_resource_summaries agent_reports;
	bool has_agent_reports;
	json_t *stopped_agents;
};

/* A command. It fills `findings`; failure is fatal, and leaves no report. */
typedef bool sv_finder(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);

/* Contacts nothing yet. The scan may make dry runs if `options` are those of `diff`. */
struct sv_scan *sv_scan_new(struct sv_run *run, struct sv_options options, struct sv_error *err);
/*
 * A scan that borrows the management cache and the renderer of `lender`. It selects all profiles on
 * `clusters`, an array of "TYPE/NAMESPACE/NAME"; NULL stands for all.
 */
struct sv_scan *sv_scan_new_borrowing(const struct sv_scan *lender, const json_t *clusters,
				      struct sv_error *err);
void sv_scan_free(struct sv_scan *scan);
SV_DEFINE_CLEANUP(struct sv_scan, sv_scan_free)

#define sv_auto_scan sv_auto(sv_scan_freep) struct sv_scan

/* Forgets the fleet and its renders, so that more can be laid over the management cache. */
void sv_scan_unload(struct sv_scan *scan);
/* Forgets all that was read or laid over, and what the selection has matched. */
void sv_scan_restart(struct sv_scan *scan);
/* Does nothing when it is connected already. */
bool sv_scan_connect(struct sv_scan *scan, struct sv_error *err);
/* In place of that, on a scan that is not connected: `objects` are the whole management cluster. */
void sv_scan_connect_offline(struct sv_scan *scan, const json_t *objects);
/* For a file or argument that names no namespace: -n, or else the context's. Needs a connection. */
const char *sv_scan_default_namespace_peek(const struct sv_scan *scan);
/* Lets the clients that are made from now on write, if the run is one that writes. */
void sv_scan_allow_writes(struct sv_scan *scan);

/*
 * Connects, and loads the fleet unless that much of it is loaded. Sveltos may be absent. What could
 * not be read goes to `findings`, which may be NULL.
 */
bool sv_scan_load(struct sv_scan *scan, enum sv_extent extent, struct sv_findings *findings,
		  struct sv_error *err);
/* The same, but Sveltos must be there, and -c, -l and -p must match. */
bool sv_scan_load_sveltos(struct sv_scan *scan, enum sv_extent extent, struct sv_findings *findings,
			  struct sv_error *err);
/* After sv_scan_load(). Karmada may be absent. Fails when -l cannot be applied. */
bool sv_scan_load_karmada(struct sv_scan *scan, struct sv_error *err);

const struct sv_matcher *sv_scan_matcher_peek(struct sv_scan *scan);
/* The ResourceSummaries that are kept in the management cluster. */
const struct sv_resource_summaries *sv_scan_agent_reports_peek(struct sv_scan *scan);
/* As sv_stopped_agents_in_management(). */
const json_t *sv_scan_stopped_agents_peek(struct sv_scan *scan);
