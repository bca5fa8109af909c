#include "scan/jobs.h"

#include "base/pool.h"

struct fanout {
	struct sv_scan *scan;
	struct sv_tasks tasks;
	struct sv_work work;
	pthread_mutex_t lock; /* of the work's findings */
	atomic_size_t done;
	size_t announced;
};

static void announce_part(const struct sv_job *job)
{
	json_t *event = json_pack("{s:s}", "event", "partial");
	json_object_update_new(event, sv_place_to_json(sv_place_cluster(job->cluster)));
	json_object_update_new(event, sv_report_part(&job->scan->run->rules, job->findings));
	sv_emit(job->scan->run->emitter, event);
}

static void run_job(struct sv_job *job, void (*run)(struct sv_job *job))
{
	job->client = sv_cluster_client_new(&job->scan->access, job->cluster);
	run(job);
	sv_resource_summaries_clear(&job->agent_reports);
	sv_error_clear(&job->record_error);
	json_decref(job->record);
	sv_cluster_client_free(job->client);
}

static void work_on(void *context, size_t index)
{
	struct fanout *fanout = context;
	struct sv_work work = fanout->work;
	sv_auto_findings findings = {0};
	struct sv_task task = fanout->tasks.all[index];
	struct sv_job job = {fanout->scan, task.cluster, task.item, work.context,
			     .findings = &findings};
	if (work.findings && *job.scan->run->cancelled) {
		sv_findings_gap_format(&findings, sv_place_cluster(job.cluster), SV_CANCELLED,
				       "interrupted before it was examined");
	} else {
		run_job(&job, work.run);
	}
	if (work.findings && job.scan->options.partial)
		announce_part(&job);
	pthread_mutex_lock(&fanout->lock);
	if (work.findings)
		sv_findings_merge(work.findings, &findings);
	pthread_mutex_unlock(&fanout->lock);
	fanout->done++;
}

static void tick(void *context)
{
	struct fanout *fanout = context;
	struct sv_emitter *emitter = fanout->scan->run->emitter;
	sv_emitter_deliver(emitter);
	if (!fanout->work.activity || fanout->announced == fanout->done)
		return;
	fanout->announced = fanout->done;
	sv_emit_progress(emitter, fanout->announced, fanout->tasks.count, fanout->work.activity);
}

void sv_tasks_add(struct sv_tasks *tasks, const struct sv_cluster *cluster, void *item)
{
	*SV_APPEND(tasks->all, tasks->count) = (struct sv_task){cluster, item};
}

void sv_scan_each(struct sv_scan *scan, struct sv_tasks tasks, struct sv_work work)
{
	struct fanout fanout = {scan, tasks, work, PTHREAD_MUTEX_INITIALIZER};
	if (tasks.count && work.activity)
		sv_emit_progress(scan->run->emitter, 0, tasks.count, work.activity);
	sv_pool_run(tasks.count, work.threads ? work.threads : (size_t)scan->options.concurrency,
		    work_on, tick, &fanout);
	pthread_mutex_destroy(&fanout.lock);
	free(tasks.all);
}

void sv_scan_examine_among(struct sv_scan *scan, struct sv_cluster *const *clusters, size_t count,
			   enum sv_which which, struct sv_work work)
{
	struct sv_tasks tasks = {0};
	/* Clusters that are down start first, so that the rest run while those time out. */
	for (int down = 1; down >= 0; down--) {
		for (size_t i = 0; i < count; i++) {
			const struct sv_cluster *cluster = clusters[i];
			if (cluster->down == down &&
			    (which == SV_SELECTED_CLUSTERS ? cluster->selected : cluster->involved))
				sv_tasks_add(&tasks, cluster, NULL);
		}
	}
	work.activity = "";
	sv_scan_each(scan, tasks, work);
}

void sv_scan_examine(struct sv_scan *scan, enum sv_which which, struct sv_work work)
{
	sv_scan_examine_among(scan, scan->fleet->clusters, scan->fleet->cluster_count, which, work);
}

void sv_job_examined(struct sv_job *job)
{
	sv_findings_examined(job->findings, sv_place_cluster(job->cluster));
}

struct sv_api *sv_job_api_peek(struct sv_job *job, struct sv_error *err)
{
	return job->cluster ? sv_client_api_peek(job->client, NULL, err)
			    : sv_client_management_peek(job->client);
}

const json_t *sv_job_record_peek(struct sv_job *job)
{
	if (!job->record && !job->record_error.code)
		job->record =
			sv_records_of_cluster(job->scan->records, job->cluster, &job->record_error);
	return job->record;
}

const struct sv_resource_summaries *sv_job_agent_reports_peek(struct sv_job *job)
{
	if (!job->has_agent_reports)
		job->agent_reports = sv_resource_summaries_of_cluster(job->scan->fleet,
								      job->cluster, job->client);
	job->has_agent_reports = true;
	return &job->agent_reports;
}

const struct sv_resource_summary *sv_job_agent_report_peek(struct sv_job *job,
							   const struct sv_summary *summary)
{
	const struct sv_resource_summary *own =
		sv_resource_summaries_find_peek(&job->agent_reports, summary);
	return own ? own
		   : sv_resource_summaries_find_peek(sv_scan_agent_reports_peek(job->scan),
						     summary);
}

struct sv_pairing sv_job_pair(struct sv_job *job, const struct sv_summary *const *summaries,
			      size_t count, struct sv_pairing_options options)
{
	options.renderer = options.renderer ? options.renderer : job->scan->renderer;
	options.locals = job->scan->locals;
	return sv_pairing_read(job->client, summaries, count, &options);
}
