/* Works through the fleet a few clusters at a time, and stops at the first that fails. */
#include "base/pool.h"
#include "base/text.h"
#include "judge/reconcile/repair.h"
#include "run/reconcile/campaign.h"

struct rollout {
	const struct sv_campaign *campaign;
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
	const struct sv_campaign *campaign = rollout->campaign;
	const struct sv_worklist *worklist = rollout->queue[index];
	const struct sv_cluster *failed = rollout->failed;
	if (!failed && campaign->direct)
		sv_restorations_send(campaign, worklist);
	else if (!failed)
		sv_redeploys_send(campaign, worklist);
	settle_unsent(worklist, failed);
	sv_each_repair_in(repair, worklist)
	{
		const struct sv_cluster *none = NULL;
		if (sv_one_of(sv_text_at(repair->item, "action"), "Failed", "TimedOut") &&
		    !sv_true_at(campaign->run->request, "keepGoing"))
			atomic_compare_exchange_strong(&rollout->failed, &none, worklist->cluster);
	}
	rollout->done++;
}

static void announce(struct rollout *rollout)
{
	const struct sv_campaign *campaign = rollout->campaign;
	rollout->announced = rollout->done;
	sv_run_progress(campaign->run, rollout->announced, rollout->count,
			campaign->waits && !campaign->direct ? "waiting for Sveltos" : "writing");
}

static void tick(void *context)
{
	struct rollout *rollout = context;
	sv_run_deliver(rollout->campaign->run);
	if (rollout->announced != rollout->done)
		announce(rollout);
}

void sv_campaign_roll_out(const struct sv_campaign *campaign)
{
	struct rollout rollout = {campaign};
	for (size_t i = 0; i < campaign->count; i++)
		if (has_open(&campaign->worklists[i]))
			*SV_APPEND(rollout.queue, rollout.count) = &campaign->worklists[i];
	if (!rollout.count)
		return;
	announce(&rollout);
	sv_pool_run(rollout.count, (size_t)campaign->max_concurrent, work_on, tick, &rollout);
	free(rollout.queue);
}
