/* Asks the controller to deploy one cluster's features again, and waits for its results. */
#include "base/clock.h"
#include "base/text.h"
#include "change/redeploy.h"
#include "commands/reconcile/repair_plan.h"
#include "judge/reconcile/repair.h"
#include "judge/reconcile/uninstall.h"
#include "report/quote.h"

#define FIRST_PAUSE_MS 200
#define LONGEST_PAUSE_MS 2000

/* One write for all of a summary's open repairs, which begin at `first` and end before `end`. */
static void request_summary(const struct sv_scan *scan, struct sv_api *api, struct sv_repair *first,
			    const struct sv_repair *end)
{
	json_auto_t *releases = json_array();
	struct sv_reset reset = {.releases = releases};
	const json_t *report = NULL;
	for (const struct sv_repair *repair = first; repair < end; repair++) {
		if (repair->change.verdict)
			continue;
		reset.features[repair->feature] = true;
		reset.risks_uninstall |=
			!scan->options.force &&
			sv_redeploy_risks_uninstall(scan->fleet, repair->summary, repair->feature);
		json_array_extend(releases, sv_at(repair->change.details, "releases"));
		if (!report)
			report = sv_at(repair->change.details, "report");
	}
	sv_auto_error err = {0};
	json_auto_t *written = NULL;
	bool done = sv_redeploy_request(api, first->summary, &reset, report, &written, &err);
	if (!done && err.code == SV_NOT_FOUND)
		sv_error_set(&err, SV_EXPIRED, "its ClusterSummary was deleted meanwhile");
	if (!done && written)
		sv_error_wrap(&err, "the feature is reset");
	for (struct sv_repair *repair = first; repair < end; repair++) {
		if (!reset.features[repair->feature])
			continue;
		repair->baseline = sv_reset_baseline(written, repair->feature);
		if (done)
			sv_finding_settle(&repair->change, SV_REQUESTED, "%s", "");
		else
			sv_repair_fail(&repair->change, &err);
	}
}

static void request_all(const struct sv_scan *scan, struct sv_api *api,
			const struct sv_worklist *worklist)
{
	const struct sv_repair *last = worklist->repairs + worklist->count;
	sv_each_repair_in(repair, worklist) {
		const struct sv_repair *end = repair;
		while (end < last && end->summary == repair->summary)
			end++;
		if (!repair->change.verdict && !*scan->run->cancelled)
			request_summary(scan, api, repair, end);
	}
}

struct wait {
	const struct sv_scan *scan;
	struct sv_api *api;
	bool last; /* the time is up, so this look settles everything */
};

static void time_out(const struct wait *wait, struct sv_repair *repair, const json_t *summary)
{
	const json_t *entry = sv_feature_status_peek(summary, repair->feature);
	const char *status = sv_text_at(entry, "status");
	const char *state =
		"Sveltos is still deploying it; kubectl sveltos health --wait follows it";
	if (!sv_at(entry, "hash"))
		state = "the controller has not taken up the request, which stands; is it running?";
	else if (!sv_equal(status, "Provisioning"))
		state = "the status holds only an earlier result; run reconcile again";
	sv_auto_free char *span = sv_age_format(wait->scan->options.timeout.ms / 1000);
	sv_finding_settle(&repair->change, SV_TIMED_OUT, "no result within %s: %s", span, state);
}

static void read_result(const struct wait *wait, struct sv_repair *repair, const json_t *summary)
{
	const char *message = NULL;
	enum sv_result result =
		sv_result_since(summary, repair->feature, repair->baseline, &message);
	if (sv_object_is_deleting(summary)) {
		sv_finding_settle(&repair->change, SV_CHANGED_MEANWHILE,
				  "its ClusterSummary is now being deleted");
	} else if (result == SV_RESULT_PROVISIONED) {
		sv_finding_settle(&repair->change, SV_REDEPLOYED, "Sveltos has deployed it again");
	} else if (result == SV_RESULT_FAILED || (result == SV_RESULT_FAILING && wait->last)) {
		sv_auto_free char *text =
			sv_summary_quote(wait->scan->renderer, repair->summary, message);
		sv_finding_settle(&repair->change, SV_CHANGE_FAILED, "the deploy failed: %s",
				  sv_or(text, "Sveltos recorded no message"));
	} else if (wait->last) {
		time_out(wait, repair, summary);
	}
}

static void take_reply(struct wait *wait, struct sv_repair *repair, const struct sv_call *call)
{
	enum sv_code code = call->error.code;
	bool transient = code == SV_UNREACHABLE || code == SV_SERVER_ERROR;
	if (!code)
		read_result(wait, repair, call->reply);
	else if (code == SV_NOT_FOUND)
		sv_finding_settle(&repair->change, SV_CHANGED_MEANWHILE,
				  "its ClusterSummary was deleted");
	else if (code != SV_CANCELLED && (wait->last || !transient))
		sv_finding_settle(&repair->change, SV_CHANGE_FAILED,
				  "it is requested, but the result cannot be read: %s",
				  call->error.text);
}

/* Says whether anything is still awaited. */
static bool look(struct wait *wait, const struct sv_worklist *worklist)
{
	const struct sv_access *access = &wait->scan->access;
	sv_auto_free struct sv_call *calls = sv_alloc(worklist->count, sizeof(*calls));
	size_t count = 0;
	sv_each_repair_in(repair, worklist)
		if (repair->change.verdict == SV_REQUESTED)
			calls[count++].ref = sv_summary_ref(repair->summary);
	if (!wait->api)
		wait->api = sv_api_open(access->management, &access->options);
	/* A connection that has failed stays so. */
	if (!sv_api_call(wait->api, calls, count)) {
		sv_api_close(wait->api);
		wait->api = NULL;
	}
	bool awaited = false;
	struct sv_call *call = calls;
	sv_each_repair_in(repair, worklist) {
		if (repair->change.verdict != SV_REQUESTED)
			continue;
		take_reply(wait, repair, call);
		sv_call_clear(call++);
		awaited |= repair->change.verdict == SV_REQUESTED;
	}
	return awaited;
}

static void await_results(const struct sv_scan *scan, const struct sv_worklist *worklist)
{
	struct wait wait = {scan};
	int64_t deadline = sv_monotonic_ms() + scan->options.timeout.ms;
	for (int64_t pause = FIRST_PAUSE_MS;;
	     pause += pause < LONGEST_PAUSE_MS ? FIRST_PAUSE_MS : 0) {
		int64_t left = deadline - sv_monotonic_ms();
		wait.last = left <= 0;
		if (!look(&wait, worklist) ||
		    !sv_sleep_ms(pause < left ? pause : left, scan->run->cancelled) ||
		    *scan->run->cancelled)
			break;
	}
	sv_api_close(wait.api);
	sv_each_repair_in(repair, worklist)
		if (repair->change.verdict == SV_REQUESTED)
			sv_finding_settle(
				&repair->change, SV_INTERRUPTED,
				"it is requested, and Sveltos goes on; only the wait ended");
}

void sv_redeploys_send(struct sv_job *job, const struct sv_worklist *worklist)
{
	request_all(job->scan, sv_client_management_peek(job->client), worklist);
	if (!job->scan->options.no_wait)
		await_results(job->scan, worklist);
}
