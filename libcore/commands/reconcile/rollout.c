/* Works through the fleet a few clusters at a time, and stops at the first that fails. */
#include "base/pool.h"
#include "base/text.h"
#include "commands/reconcile/repair_plan.h"
#include "judge/reconcile/repair.h"

struct rollout {
	const struct sv_repair_plan *plan;
	const struct sv_worklist **queue;
	size_t count;
	_Atomic(const struct sv_cluster *) failed;
	atomic_size_t done;
	size_t announced;
};

void sv_repair_fail(struct sv_repair *repair, const struct sv_error *err)
{
	if (err->code == SV_EXPIRED)
		sv_repair_settle(repair->item, "Changed", "%s; run reconcile again", err->text);
	else if (err->code == SV_CANCELLED)
		sv_repair_settle(repair->item, "Interrupted", "%s; run reconcile again", err->text);
	else
		sv_repair_settle(repair->item, "Failed", "%s", err->text);
}

static bool has_open(const struct sv_worklist *worklist)
{
	sv_each_repair_in(repair, worklist) if (sv_repair_is_open(repair->item)) return true;
	return false;
}

static void settle_unsent(const struct sv_worklist *worklist, const struct sv_cluster *failed)
{
	sv_each_repair_in(repair, worklist)
	{
		if (!sv_repair_is_open(repair->item))
			continue;
		if (failed)
			sv_repair_settle(repair->item, "NotStarted",
					 "stopped, as %s failed; --keep-going goes on", failed->id);
		else
			sv_repair_settle(repair->item, "Interrupted",
					 "nothing was written; run reconcile again");
	}
}

static void work_on(void *context, size_t index)
{
	struct rollout *rollout = context;
	const struct sv_repair_plan *plan = rollout->plan;
	const struct sv_worklist *worklist = rollout->queue[index];
	const struct sv_cluster *failed = rollout->failed;
	if (!failed && plan->direct)
		sv_restorations_send(plan, worklist);
	else if (!failed)
		sv_redeploys_send(plan, worklist);
	settle_unsent(worklist, failed);
	sv_each_repair_in(repair, worklist)
	{
		const struct sv_cluster *none = NULL;
		if (sv_one_of(sv_text_at(repair->item, "action"), "Failed", "TimedOut") &&
		    !sv_true_at(plan->run->request, "keepGoing"))
			atomic_compare_exchange_strong(&rollout->failed, &none, worklist->cluster);
	}
	rollout->done++;
}

static void announce(struct rollout *rollout)
{
	const struct sv_repair_plan *plan = rollout->plan;
	rollout->announced = rollout->done;
	sv_run_progress(plan->run, rollout->announced, rollout->count,
			plan->waits && !plan->direct ? "waiting for Sveltos" : "writing");
}

static void tick(void *context)
{
	struct rollout *rollout = context;
	sv_run_deliver(rollout->plan->run);
	if (rollout->announced != rollout->done)
		announce(rollout);
}

void sv_repair_plan_roll_out(const struct sv_repair_plan *plan)
{
	struct rollout rollout = {plan};
	for (size_t i = 0; i < plan->count; i++)
		if (has_open(&plan->worklists[i]))
			*SV_APPEND(rollout.queue, rollout.count) = &plan->worklists[i];
	if (!rollout.count)
		return;
	announce(&rollout);
	sv_pool_run(rollout.count, (size_t)plan->max_concurrent, work_on, tick, &rollout);
	free(rollout.queue);
}
