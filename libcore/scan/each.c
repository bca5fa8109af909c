/* One job for each cluster, on a pool of threads. */
#include "base/pool.h"
#include "scan/run.h"

struct fanout {
	struct sv_run *run;
	void (*work)(struct sv_job *job);
	void *context;
	const struct sv_cluster **clusters;
	size_t count;

	pthread_mutex_t lock; /* of the run's report */
	atomic_size_t done;
	size_t announced;
};

void sv_job_examined(struct sv_job *job)
{
	sv_report_examined(job->report, job->cluster->type, job->cluster->id);
}

static void announce_part(const struct sv_job *job)
{
	json_t *event = json_pack("{s:s}", "event", "partial");
	json_object_update_new(event, sv_place_cluster(job->cluster));
	json_object_update_new(event,
			       sv_conclude_part(&job->run->policy, job->report, job->run->secrets));
	sv_emitter_emit(job->run->emitter, event);
}

static void run_job(void *context, size_t index)
{
	struct fanout *fanout = context;
	struct sv_run *run = fanout->run;
	sv_auto(sv_report_freep) struct sv_report *report = sv_report_new();
	struct sv_job job = {run, fanout->clusters[index], NULL, report, fanout->context};
	if (*run->cancelled) {
		sv_auto_error err = {0};
		sv_error_set(&err, SV_CANCELLED, "interrupted before it was examined");
		sv_report_gap(report, sv_place_cluster(job.cluster), &err);
	} else {
		job.client = sv_cluster_client_new(&run->access, job.cluster);
		fanout->work(&job);
		sv_cluster_client_free(job.client);
	}
	if (sv_true_at(run->request, "partial"))
		announce_part(&job);
	pthread_mutex_lock(&fanout->lock);
	sv_report_merge(run->report, report);
	pthread_mutex_unlock(&fanout->lock);
	fanout->done++;
}

static void tick(void *context)
{
	struct fanout *fanout = context;
	sv_run_deliver(fanout->run);
	if (fanout->announced == fanout->done)
		return;
	fanout->announced = fanout->done;
	sv_run_progress(fanout->run, fanout->announced, fanout->count, NULL);
}

static void enlist(struct fanout *fanout, enum sv_which which, bool down)
{
	const struct sv_fleet *fleet = fanout->run->fleet;
	for (size_t i = 0; i < fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = fleet->clusters[i];
		if (cluster->down == down &&
		    (which == SV_EACH_SELECTED ? cluster->selected : cluster->involved))
			*SV_APPEND(fanout->clusters, fanout->count) = cluster;
	}
}

void sv_run_each_cluster(struct sv_run *run, enum sv_which which, void (*work)(struct sv_job *job),
			 void *context)
{
	struct fanout fanout = {.run = run, .work = work, .context = context};
	/* Those that will use up their deadline start first, so that the rest runs meanwhile. */
	enlist(&fanout, which, true);
	enlist(&fanout, which, false);
	if (!fanout.count)
		return;
	pthread_mutex_init(&fanout.lock, NULL);
	sv_run_progress(run, 0, fanout.count, NULL);
	sv_pool_run(fanout.count, run->concurrency, run_job, tick, &fanout);
	pthread_mutex_destroy(&fanout.lock);
	free(fanout.clusters);
}
