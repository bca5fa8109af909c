/* Server-side dry runs of the steps whose outcome only the server can tell. */
#include "commands/diff/foresight.h"
#include "judge/diff/answer.h"

/* Bounds both the replies held at once and the requests wasted after a refusal. */
#define BATCH_SIZE 32

struct step_queue {
	struct sv_api *api;
	struct sv_step **steps;
	size_t count;
};

static bool is_denied(const struct sv_diff_job *diff, const struct step_queue *queue)
{
	for (size_t i = 0; i < diff->denier_count; i++)
		if (diff->deniers[i] == queue->api)
			return true;
	return queue->steps[0]->local && diff->preview->management_denies;
}

static void deny(struct sv_diff_job *diff, const struct step_queue *queue)
{
	*SV_APPEND(diff->deniers, diff->denier_count) = queue->api;
	if (queue->steps[0]->local)
		diff->preview->management_denies = true;
}

static void send_queue(const struct sv_plan *plan, const struct sv_prospects *prospects,
		       struct sv_diff_job *diff, const struct step_queue *queue)
{
	/* The first goes alone, so that a caller without the right is refused only once. */
	for (size_t at = 0, size = 1; at < queue->count && !is_denied(diff, queue);
	     at += size, size = BATCH_SIZE) {
		size_t count = queue->count - at < size ? queue->count - at : size;
		struct sv_call calls[BATCH_SIZE];
		for (size_t i = 0; i < count; i++)
			calls[i] = sv_answer_request(queue->steps[at + i]);
		sv_api_call(queue->api, calls, count);
		for (size_t i = 0; i < count; i++) {
			if (!sv_answer_take(plan, prospects, queue->steps[at + i], &calls[i]))
				deny(diff, queue);
			sv_call_clear(&calls[i]);
		}
	}
	if (is_denied(diff, queue) && !prospects->cluster_unseen)
		sv_findings_note(diff->job->findings, sv_place_cluster(diff->job->cluster),
				 "no right to patch, so changes are predicted locally, without the "
				 "server's defaults, webhooks and refusals");
}

void sv_dry_run(struct sv_plan *plan, struct sv_diff_job *diff)
{
	sv_auto(sv_prospects_clear) struct sv_prospects prospects = sv_prospects_of(plan);
	prospects.cluster_unseen = sv_client_is_assumed_empty(diff->job->client);
	sv_auto_free struct step_queue *queues = NULL;
	size_t count = 0;
	for (size_t i = 0; i < plan->count; i++) {
		struct sv_step *step = plan->steps[i];
		if (!step->intent->summary->selected || !sv_answer_is_needed(&prospects, step) ||
		    diff->job->scan->access.snapshot)
			continue;
		struct sv_api *api = sv_step_api_peek(step, diff);
		size_t place = 0;
		while (place < count && queues[place].api != api)
			place++;
		if (place == count)
			SV_APPEND(queues, count)->api = api;
		*SV_APPEND(queues[place].steps, queues[place].count) = step;
	}
	for (size_t i = 0; i < count; i++) {
		send_queue(plan, &prospects, diff, &queues[i]);
		free(queues[i].steps);
	}
	sv_foresee_refusals(plan, &prospects, diff);
}
