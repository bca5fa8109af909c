/* One job for each cluster, on a pool of threads. */
#pragma once

#include "live/pairing.h"
#include "report/findings.h"
#include "scan/scan.h"

struct sv_job {
	struct sv_scan *scan;
	const struct sv_cluster *cluster; /* NULL for the management cluster */
	void *item;                       /* of its task */
	void *context;                    /* shared with the other jobs */
	struct sv_cluster_client *client;
	struct sv_findings *findings; /* its own; merged when it ends */

	/* Read when first asked for. */
	json_t *record;
	struct sv_error record_error;
	struct sv_resource_summaries agent_reports;
	bool has_agent_reports;
};

struct sv_work {
	void (*run)(struct sv_job *job);
	void *context;
	/* If set, it gets the jobs' findings, and cancelling turns unstarted jobs into gaps. */
	struct sv_findings *findings;
	const char *activity; /* for progress events; "" has no words, and NULL sends none */
	size_t threads;       /* 0: as --concurrency says */
};

struct sv_task {
	const struct sv_cluster *cluster;
	void *item;
};

struct sv_tasks {
	struct sv_task *all;
	size_t count;
};

void sv_tasks_add(struct sv_tasks *tasks, const struct sv_cluster *cluster, void *item);
/* Starts a job for each task, in order, and waits for them all. Frees the list. */
void sv_scan_each(struct sv_scan *scan, struct sv_tasks tasks, struct sv_work work);

enum sv_which {
	SV_SELECTED_CLUSTERS,
	SV_INVOLVED_CLUSTERS,
};

/* The same for a reader, on the fleet's selected or involved clusters. */
void sv_scan_examine(struct sv_scan *scan, enum sv_which which, struct sv_work work);
void sv_scan_examine_among(struct sv_scan *scan, struct sv_cluster *const *clusters, size_t count,
			   enum sv_which which, struct sv_work work);

/* Marks the job's cluster as examined. */
void sv_job_examined(struct sv_job *job);
/* The job's cluster with the admin's credential, or the management cluster. */
struct sv_api *sv_job_api_peek(struct sv_job *job, struct sv_error *err);
/* As sv_records_of_cluster(). NULL when it cannot be read, and `record_error` then says why. */
const json_t *sv_job_record_peek(struct sv_job *job);
/* The ResourceSummaries that an agent keeps in the job's cluster. */
const struct sv_resource_summaries *sv_job_agent_reports_peek(struct sv_job *job);
/* The summary's ResourceSummary: the cluster's, if those were read, or else the management's. */
const struct sv_resource_summary *sv_job_agent_report_peek(struct sv_job *job,
							   const struct sv_summary *summary);

/* sv_pairing_read(), with the scan's renderer unless `options` has one. */
struct sv_pairing sv_job_pair(struct sv_job *job, const struct sv_summary *const *summaries,
			      size_t count, struct sv_pairing_options options);
