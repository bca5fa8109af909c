/* One request being carried out: what every command starts from. */
#pragma once

#include "desired/pass/wanted.h"
#include "fleet/cluster_client.h"
#include "options/options.h"
#include "report/place.h"
#include "report/report.h"
#include "sveltos/sveltos.h"

struct sv_run {
	const struct sv_command *command;
	const json_t *request;
	struct sv_selection *selection;
	struct sv_report *report;
	struct sv_secrets *secrets;   /* credentials, which the exit scrubs from everything */
	struct sv_secrets *collected; /* while a snapshot is taken: all secret values met */
	const atomic_bool *cancelled;
	bool show_secrets;
	struct sv_access access;  /* its store and endpoint are set by sv_run_connect() */
	struct sv_fleet *fleet;   /* set by sv_run_load() */
	bool searches_management; /* so -n may name a namespace of the management cluster */

	struct sv_emitter *emitter;
	struct sv_policy policy;
	struct sv_routes *routes;
	enum sv_agent_mode agent_mode;
	size_t concurrency;
};

/* Finds the management cluster, or the snapshot. Does nothing when it is connected already. */
bool sv_run_connect(struct sv_run *run, struct sv_error *err);
/* In place of sv_run_connect(): these objects are the whole management cluster. */
void sv_run_connect_offline(struct sv_run *run, const json_t *objects);

/* For a file or argument that names no namespace: -n, or else the context's. Needs a connection. */
const char *sv_run_default_namespace_peek(const struct sv_run *run);

/* What ages are measured from, in Unix seconds: now, or when the snapshot was taken. */
int64_t sv_run_now(const struct sv_run *run);

/* Connects, loads run->fleet anew and reports its gaps. Sveltos may be absent. */
bool sv_run_load_any(struct sv_run *run, enum sv_extent extent, struct sv_error *err);
/* The same, but Sveltos must be there and the selection must match. */
bool sv_run_load(struct sv_run *run, enum sv_extent extent, struct sv_error *err);
/* For another look at a world that has moved on: empties the report and forgets all that was read.
 */
void sv_run_restart(struct sv_run *run);
/* Fails when a KIND/NAME, -n or --kind names nothing known. Readers get this for free. */
bool sv_run_check_objects(const struct sv_run *run, struct sv_error *err);

/* For the fleet that is loaded. */
struct sv_renderer_options sv_run_renderer_options(const struct sv_run *run);
struct sv_renderer *sv_run_renderer(struct sv_run *run, struct sv_error *err);

struct sv_job {
	struct sv_run *run; /* shared: only read it */
	const struct sv_cluster *cluster;
	struct sv_cluster_client *client;
	struct sv_report *report; /* this job's own; merged when it ends */
	void *context;
};

/* Marks the job's cluster as examined. */
void sv_job_examined(struct sv_job *job);

enum sv_which {
	SV_EACH_SELECTED,
	SV_EACH_INVOLVED,
};

/* Examines clusters concurrently. After a cancellation those not begun become gaps. */
void sv_run_each_cluster(struct sv_run *run, enum sv_which which, void (*work)(struct sv_job *job),
			 void *context);

/* From any thread. The caller's thread delivers them: at once if that is this one. */
void sv_run_notice(struct sv_run *run, const char *format, ...) SV_PRINTF(2);
void sv_run_progress(struct sv_run *run, size_t done, size_t total, const char *message);
/* Delivers other threads' events; for a `tick` of the command's own pool. */
void sv_run_deliver(struct sv_run *run);

/* Whether anyone can answer sv_run_confirm(). */
bool sv_run_can_confirm(const struct sv_run *run);
/* Shows {kind: "ChangeSet", items, ...}, scrubbed. On the caller's thread only. */
enum sveltos_answer sv_run_confirm(struct sv_run *run, const json_t *change_set);

/* Runs another request on fresh reads, with this run's events. On the caller's thread only. */
json_t *sv_run_nested(struct sv_run *run, const json_t *request, struct sv_error *err);

/*
 * Carries out a request. `*report` is JSON text. A parent's recorder, if it has set one in its
 * access options, records this run too.
 */
enum sveltos_status sv_run_execute(struct sv_emitter *emitter, const struct sv_run *parent,
				   const json_t *request, char **report, struct sv_error *err);
