#include "commands/health/wait.h"

#include "base/clock.h"
#include "base/text.h"
#include "scan/change_monitor.h"

/* Right after `kubectl apply`, the binding that is asked for may not exist yet. */
#define APPEARANCE_MS 5000
/* Between rounds, when a change has been seen and when changes cannot be seen. */
#define LEAST_PAUSE_MS 250
#define POLL_MS 2000
/* Some verdicts change with time alone, and a watch can go silent. */
#define RESYNC_MS 30000

struct waiting {
	struct sv_round *round;
	struct sv_change_monitor *monitor;
	int64_t started;
	int64_t deadline;
	int64_t round_ms; /* what the last round took */
	bool judged;      /* some round has come to a verdict on all that was asked for */
	bool may_watch;
	size_t pending;
	size_t announced;
};

static int64_t longer(int64_t left, int64_t right)
{
	return left > right ? left : right;
}

static int64_t within_deadline(const struct waiting *waiting, int64_t duration)
{
	int64_t left = longer(waiting->deadline - sv_monotonic_ms(), 0);
	return duration < left ? duration : left;
}

static bool take_round(struct waiting *waiting, struct sv_error *err)
{
	struct sv_round *round = waiting->round;
	int64_t began = sv_monotonic_ms();
	sv_error_clear(err);
	sv_round_clear(round);
	sv_run_restart(round->run);
	if (!sv_run_connect(round->run, err))
		return false;
	sv_change_monitor_mark(waiting->monitor);
	if (!sv_round_load(round, err))
		return false;
	round->unsettled = sv_change_monitor_unsettled_peek(waiting->monitor);
	bool judged = sv_round_judge(round, err);
	waiting->round_ms = sv_monotonic_ms() - began;
	return judged;
}

static void count_pending(struct waiting *waiting)
{
	struct sv_run *run = waiting->round->run;
	size_t total = sv_report_size(run->report);
	sv_auto_free char *example = NULL;
	waiting->pending = 0;
	for (size_t i = 0; i < total; i++) {
		json_auto_t *item = sv_report_item(run->report, i);
		if (sv_equal(sv_text_at(item, "verdict"), "Healthy") ||
		    json_is_false(sv_at(item, "finding")))
			continue;
		if (waiting->pending++ == 0)
			example =
				sv_format("%s is %s: %s", sv_text_at(item, "object", "name"),
					  sv_text_at(item, "verdict"), sv_text_at(item, "message"));
	}
	if (!example)
		return;
	if (waiting->announced != waiting->pending)
		sv_run_notice(run, "waiting for %zu of %zu; %s", waiting->pending, total, example);
	waiting->announced = waiting->pending;
	sv_run_progress(run, total - waiting->pending, total, example);
}

struct watching {
	struct sv_list *lists;
	size_t count;
	const bool *changed[2];
};

static void watch_too(struct watching *watching, const struct sv_lists *lists)
{
	for (size_t i = 0; i < lists->count; i++) {
		if (lists->all[i].error.code != SV_OK)
			continue;
		struct sv_list *list = SV_APPEND(watching->lists, watching->count);
		*list = lists->all[i];
		list->resource_version = sv_copy(list->resource_version);
	}
}

static bool until_changed(void *context, size_t index, const char *type, json_t *object)
{
	const struct watching *watching = context;
	const struct sv_list *list = &watching->lists[index];
	list->each(list->context, object);
	return !sv_equal(type, "DELETED") && !*watching->changed[0] && !*watching->changed[1];
}

/* False when there was nothing to watch, or the watch broke. */
static bool watch(struct waiting *waiting, int64_t duration)
{
	struct sv_run *run = waiting->round->run;
	const struct sv_plane *plane = waiting->round->plane;
	const bool *changed = sv_change_monitor_changed_peek(waiting->monitor);
	struct watching watching = {.changed = {changed, plane ? &plane->changed : changed}};
	watch_too(&watching, sv_change_monitor_lists_peek(waiting->monitor));
	if (plane)
		watch_too(&watching, &plane->lists);

	sv_auto_error err = {0};
	sv_auto_lease lease = sv_cache_lease(run->access.cache);
	bool watched =
		watching.count && sv_api_watch(lease.api, watching.lists, watching.count,
					       (long)duration, until_changed, &watching, &err);
	if (err.code == SV_FORBIDDEN) {
		waiting->may_watch = false;
		sv_run_notice(run, "not allowed to watch, so polling instead");
	}
	for (size_t i = 0; i < watching.count; i++)
		sv_list_clear(&watching.lists[i]);
	free(watching.lists);
	return watched || err.code == SV_EXPIRED;
}

/* However busy the fleet, rounds take at most half of the time. */
static void pause_until_change(struct waiting *waiting, bool complete)
{
	const struct sv_run *run = waiting->round->run;
	int64_t began = sv_monotonic_ms();
	int64_t poll = longer(POLL_MS, waiting->round_ms);
	bool unwatched_inputs = !complete || sv_report_gap_count(run->report) ||
				(run->fleet->installed && !waiting->round->shallow);
	int64_t duration = within_deadline(waiting, unwatched_inputs ? poll : RESYNC_MS);
	bool watched = complete && waiting->may_watch && duration > 0 && watch(waiting, duration);
	int64_t pause = watched ? longer(LEAST_PAUSE_MS, waiting->round_ms) : poll;
	sv_sleep_ms(within_deadline(waiting, longer(began + pause - sv_monotonic_ms(), 0)),
		    run->cancelled);
}

/* Once the wait is under way, an API server that restarts is no reason to give up. */
static bool is_worth_retrying(const struct waiting *waiting, const struct sv_error *err)
{
	if (!waiting->judged)
		return err->code == SV_NOT_FOUND &&
		       sv_monotonic_ms() - waiting->started < APPEARANCE_MS;
	sv_run_notice(waiting->round->run, "%s; trying again", err->text);
	return true;
}

static void report_timeout(const struct waiting *waiting)
{
	struct sv_run *run = waiting->round->run;
	const char *goal = waiting->round->for_applied ? "applied" : "healthy";
	sv_report_set(run->report, "timedOut", json_true());
	if (waiting->pending) {
		sv_run_notice(run, "timed out with %zu of %zu not %s", waiting->pending,
			      sv_report_size(run->report), goal);
		return;
	}
	sv_auto_error err = {0};
	sv_error_set(&err, SV_NO_REPORT, "timed out before all that was selected could be seen %s",
		     goal);
	sv_report_gap(run->report, sv_place_management(), &err);
}

/* A read that failed may have hidden bindings. One that is refused will be refused again. */
static bool has_passing_gap(const struct sv_report *report)
{
	json_auto_t *frame = sv_report_frame(report);
	sv_json_each(gap, sv_at(frame, "gaps")) {
		if (sv_one_of(sv_text_at(gap, "reason"), "Unreachable", "ServerError"))
			return true;
	}
	return false;
}

static bool is_reached(struct waiting *waiting)
{
	const struct sv_run *run = waiting->round->run;
	count_pending(waiting);
	bool found = sv_report_size(run->report) || sv_report_gap_count(run->report) ||
		     run->selection->shard_count > 1;
	return found && !waiting->pending && !has_passing_gap(run->report);
}

bool sv_health_wait(struct sv_round *round, long timeout_ms, struct sv_error *err)
{
	struct sv_run *run = round->run;
	sv_auto(sv_change_monitor_freep) struct sv_change_monitor *monitor =
		sv_change_monitor_new(run);
	struct waiting waiting = {round, monitor, sv_monotonic_ms(), .may_watch = true};
	waiting.deadline = waiting.started + timeout_ms;
	while (!*run->cancelled) {
		bool reported = take_round(&waiting, err);
		bool complete = reported && sv_run_check_objects(run, err);
		waiting.judged |= complete;
		if (complete && is_reached(&waiting))
			break;
		bool late = sv_monotonic_ms() >= waiting.deadline;
		if (!complete && (late || *run->cancelled || !is_worth_retrying(&waiting, err)))
			return reported;
		if (late) {
			report_timeout(&waiting);
			break;
		}
		pause_until_change(&waiting, complete);
	}
	return true;
}
