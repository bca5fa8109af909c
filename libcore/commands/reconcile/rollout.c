/* Works through the fleet a few clusters at a time, and stops at the first that fails. */
#include "commands/reconcile/repair_plan.h"

/* The jobs share it: the first cluster that failed, or NULL. */
typedef _Atomic(const struct sv_cluster *) first_failure;

static bool has_open(const struct sv_worklist *worklist)
{
	sv_each_repair_in(repair, worklist)
		if (!repair->change.verdict)
			return true;
	return false;
}

static void settle_unsent(const struct sv_worklist *worklist, const struct sv_cluster *failed)
{
	sv_each_repair_in(repair, worklist) {
		if (repair->change.verdict)
			continue;
		if (failed)
			sv_finding_settle(&repair->change, SV_NOT_STARTED,
					  "stopped, as %s failed; --keep-going goes on",
					  failed->id);
		else
			sv_finding_settle(&repair->change, SV_INTERRUPTED,
					  "nothing was written; run reconcile again");
	}
}

static void work_on(struct sv_job *job)
{
	first_failure *first = job->context;
	const struct sv_options *options = &job->scan->options;
	const struct sv_worklist *worklist = job->item;
	const struct sv_cluster *failed = *first;
	if (!failed)
		(options->direct ? sv_restorations_send : sv_redeploys_send)(job, worklist);
	settle_unsent(worklist, failed);
	sv_each_repair_in(repair, worklist) {
		const struct sv_cluster *none = NULL;
		enum sv_verdict verdict = repair->change.verdict;
		if ((verdict == SV_CHANGE_FAILED || verdict == SV_TIMED_OUT) &&
		    !options->keep_going)
			atomic_compare_exchange_strong(first, &none, worklist->cluster);
	}
}

void sv_repair_plan_roll_out(const struct sv_repair_plan *plan)
{
	const struct sv_options *options = &plan->scan->options;
	first_failure first = NULL;
	struct sv_tasks tasks = {0};
	for (size_t i = 0; i < plan->count; i++)
		if (has_open(&plan->worklists[i]))
			sv_tasks_add(&tasks, plan->worklists[i].cluster, &plan->worklists[i]);
	const char *activity =
		options->no_wait || options->direct ? "writing" : "waiting for Sveltos";
	sv_scan_allow_writes(plan->scan);
	sv_scan_each(
		plan->scan, tasks,
		(struct sv_work){work_on, &first, NULL, activity, (size_t)options->max_concurrent});
}
