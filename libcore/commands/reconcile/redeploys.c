/* Asks the controller to deploy one cluster's features again, and waits for its results. */
#include "base/clock.h"
#include "base/text.h"
#include "change/redeploy.h"
#include "commands/reconcile/repair_plan.h"
#include "controller/failure.h"
#include "controller/status.h"
#include "desired/helm/releases.h"
#include "doc/managed_fields.h"
#include "judge/reconcile/charts.h"
#include "judge/reconcile/repair.h"
#include "report/quote.h"

#define FIRST_PAUSE_MS 200
#define LONGEST_PAUSE_MS 2000
#define CLOCK_SLACK_MS 60000

/* Seconds until the controller hears of the request. */
static int64_t delay_of(const json_t *summary)
{
	/* The request's own time is the server's, where our clock may be behind. */
	int64_t now = sv_object_written_at(summary);
	if (now < sv_now())
		now = sv_now();
	int64_t until = sv_summary_deaf_until(summary);
	return until > now ? until - now : 0;
}

/* A --timeout that is given stands. The default leaves the Jobs of checks all their time. */
static int64_t span_of(const struct sv_options *options, const struct sv_repair *repair)
{
	if (options->timeout.given)
		return options->timeout.ms;
	return options->timeout.ms +
	       sv_job_checks_allowance_ms(repair->summary->spec, repair->feature);
}

/* The default timeout begins when the controller listens, unless that alone takes longer. */
static void set_deadline(const struct sv_options *options, struct sv_repair *repair,
			 const json_t *summary)
{
	int64_t delay = delay_of(summary) * 1000;
	int64_t span = span_of(options, repair);
	if (delay > span + (options->timeout.given ? 0 : CLOCK_SLACK_MS))
		span = 0;
	else if (!options->timeout.given)
		span += delay;
	repair->deadline = sv_monotonic_ms() + span;
}

/* One write for all of a summary's open repairs, which begin at `first` and end before `end`. */
static void request_summary(const struct sv_scan *scan, struct sv_api *api, struct sv_repair *first,
			    const struct sv_repair *end)
{
	json_auto_t *releases = json_array();
	struct sv_reset reset = {
		.releases = releases,
		.form = sv_reset_form(&scan->fleet->install, first->summary->cluster)};
	const json_t *report = NULL;
	for (const struct sv_repair *repair = first; repair < end; repair++) {
		if (repair->change.verdict)
			continue;
		reset.features[repair->feature] = true;
		reset.risks_uninstall |=
			!scan->options.force &&
			sv_redeploy_risks_uninstall(scan->fleet, repair->summary, repair->feature);
		json_auto_t *marked = sv_redeploy_marked_releases(&repair->change);
		json_array_extend(releases, marked);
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
		set_deadline(&scan->options, repair, written);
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
	int64_t now; /* when this look began; monotonic */
	bool alone;  /* no other request to the cluster could make a failing check pass */
};

static bool is_last_look(const struct wait *wait, const struct sv_repair *repair)
{
	return wait->now >= repair->deadline;
}

static void time_out_unheard(struct sv_repair *repair, const json_t *summary)
{
	sv_auto_free char *time = sv_time_format(sv_summary_deaf_until(summary));
	sv_json_set_text(repair->change.details, "notBefore", time);
	sv_finding_settle(&repair->change, SV_TIMED_OUT,
			  "the request stands, but Sveltos hears none before the summary's "
			  "nextReconcileTime; a longer --timeout waits for that, and --direct "
			  "repairs at once");
}

static void time_out(const struct wait *wait, struct sv_repair *repair, const json_t *summary)
{
	const json_t *entry = sv_feature_status_peek(summary, repair->feature);
	const char *status = sv_text_at(entry, "status");
	const char *state =
		"Sveltos is still deploying it; kubectl sveltos health --wait follows it";
	if (sv_reset_is_untaken(entry) && delay_of(summary)) {
		time_out_unheard(repair, summary);
		return;
	}
	if (sv_reset_is_untaken(entry))
		state = "the controller has not taken up the request, which stands; is it running?";
	else if (!sv_equal(status, "Provisioning"))
		state = "the status holds only an earlier result; run reconcile again";
	sv_auto_free char *span = sv_age_format(span_of(&wait->scan->options, repair) / 1000);
	sv_finding_settle(&repair->change, SV_TIMED_OUT, "no result within %s: %s", span, state);
}

static const char *failure_lead_peek(enum sv_result result, const char *message)
{
	if (result == SV_RESULT_GATED)
		return "nothing was applied, and Sveltos retries until the profile's "
		       "preDeployChecks "
		       "pass";
	if (result == SV_RESULT_FAILING && sv_failure_is_check(message))
		return "it was applied, but a health check still failed when the time ran out, and "
		       "Sveltos goes on trying";
	return "the deploy failed";
}

static void read_result(const struct wait *wait, struct sv_repair *repair, const json_t *summary)
{
	const char *message = NULL;
	enum sv_result result =
		sv_result_since(summary, repair->feature, repair->baseline, &message);
	bool last = is_last_look(wait, repair);
	if (sv_object_is_deleting(summary)) {
		sv_finding_settle(&repair->change, SV_CHANGED_MEANWHILE,
				  "its ClusterSummary is now being deleted");
	} else if (result == SV_RESULT_PROVISIONED) {
		sv_finding_settle(&repair->change, SV_REDEPLOYED, "Sveltos has deployed it again");
	} else if (result == SV_RESULT_FAILED || (result == SV_RESULT_GATED && wait->alone) ||
		   (result != SV_RESULT_NONE && last)) {
		sv_auto_free char *text =
			sv_summary_quote(wait->scan->renderer, repair->summary, message);
		sv_finding_settle(&repair->change, SV_CHANGE_FAILED, "%s: %s",
				  failure_lead_peek(result, message),
				  sv_or(text, "Sveltos recorded no message"));
	} else if (last) {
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
	else if (code != SV_CANCELLED && (is_last_look(wait, repair) || !transient))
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

/* At most `pause`, and no further than the next deadline. */
static int64_t pause_within(const struct sv_worklist *worklist, int64_t pause)
{
	int64_t now = sv_monotonic_ms();
	sv_each_repair_in(repair, worklist)
		if (repair->change.verdict == SV_REQUESTED && repair->deadline - now < pause)
			pause = repair->deadline > now ? repair->deadline - now : 0;
	return pause;
}

static void await_results(const struct sv_scan *scan, const struct sv_worklist *worklist)
{
	size_t requested = 0;
	sv_each_repair_in(repair, worklist)
		requested += repair->change.verdict == SV_REQUESTED;
	struct wait wait = {scan, .alone = requested == 1};
	for (int64_t pause = FIRST_PAUSE_MS;;
	     pause += pause < LONGEST_PAUSE_MS ? FIRST_PAUSE_MS : 0) {
		wait.now = sv_monotonic_ms();
		if (!look(&wait, worklist) ||
		    !sv_sleep_ms(pause_within(worklist, pause), scan->run->cancelled) ||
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

/* A controller that restarts meanwhile overwrites the marks, and reports success all the same. */
static void note_lost_marks(struct sv_job *job, struct sv_repair *repair)
{
	if (repair->change.verdict != SV_REDEPLOYED || !json_object_size(repair->upgrades) ||
	    !sv_compat_rehashes_on_start(&job->scan->fleet->install, job->cluster))
		return;
	sv_auto_error ignored = {0}; /* the comparison that follows has the gap */
	struct sv_api *api = sv_client_api_peek(job->client, repair->summary, &ignored);
	sv_auto(sv_releases_freep) struct sv_releases *releases = api ? sv_releases_new(api) : NULL;
	json_auto_t *marked = sv_redeploy_marked_releases(&repair->change);
	if (releases)
		sv_releases_expect(releases, repair->summary);
	sv_json_each_member(id, before, releases ? repair->upgrades : NULL) {
		const struct sv_release *now =
			sv_releases_get_peek(releases, sv_text_at(before, "namespace"),
					     sv_text_at(before, "name"), &ignored);
		if (now && now->revision == sv_integer_at(before, "revision") &&
		    sv_json_has_text(marked, id))
			sv_details_note(repair->change.details,
					"Sveltos did not upgrade %s, as when its pod restarts and "
					"forgets the request; run reconcile again",
					id);
	}
}

void sv_redeploys_send(struct sv_job *job, const struct sv_worklist *worklist)
{
	request_all(job->scan, sv_client_management_peek(job->client), worklist);
	if (!job->scan->options.no_wait)
		await_results(job->scan, worklist);
	sv_each_repair_in(repair, worklist)
		note_lost_marks(job, repair);
}
