#include "scan/poll.h"

#include "base/clock.h"
#include "scan/change_monitor.h"
#include "scan/find.h"

/* Right after `kubectl apply`, what is asked for may not exist yet. */
#define APPEARANCE_MS 5000
/* Between rounds, when a change has been seen and when changes cannot be seen. */
#define LEAST_PAUSE_MS 250
#define POLL_MS 2000
/* Some verdicts change with time alone, and a watch can go silent. */
#define RESYNC_MS 30000

struct polling {
	struct sv_scan *scan;
	const struct sv_poll *poll;
	struct sv_findings *findings;
	int64_t started;
	int64_t round_ms; /* what the last round took */
	bool answered;    /* some round has found all that was asked for */
};

static int64_t within_deadline(const struct polling *polling, int64_t duration)
{
	int64_t left = sv_later(polling->poll->deadline - sv_monotonic_ms(), 0);
	return duration < left ? duration : left;
}

static bool take_round(struct polling *polling, struct sv_error *err)
{
	int64_t began = sv_monotonic_ms();
	sv_error_clear(err);
	sv_findings_clear(polling->findings);
	sv_scan_restart(polling->scan);
	if (!sv_scan_connect(polling->scan, err))
		return false;
	sv_change_monitor_mark(polling->scan->monitor);
	bool found =
		polling->poll->find(polling->poll->context, polling->scan, polling->findings, err);
	if (found)
		polling->round_ms = sv_monotonic_ms() - began;
	return found;
}

/* However busy the fleet, rounds take at most half of the time. */
static void pause_until_change(const struct polling *polling, bool complete, enum sv_round round)
{
	const struct sv_scan *scan = polling->scan;
	int64_t began = sv_monotonic_ms();
	int64_t interval = sv_later(POLL_MS, polling->round_ms);
	bool unwatched_inputs = !complete || round == SV_ROUND_OPEN_BRIEFLY ||
				polling->findings->gaps.count ||
				(polling->poll->reads_clusters && scan->fleet->installed);
	int64_t duration = within_deadline(polling, unwatched_inputs ? interval : RESYNC_MS);
	bool watched =
		complete && duration > 0 && sv_change_monitor_await(scan->monitor, (long)duration);
	int64_t pause = watched ? sv_later(LEAST_PAUSE_MS, polling->round_ms) : interval;
	sv_sleep_ms(within_deadline(polling, sv_later(began + pause - sv_monotonic_ms(), 0)),
		    scan->run->cancelled);
}

/* Once the poll is under way, an API server that restarts is no reason to give up. */
static bool is_worth_retrying(const struct polling *polling, const struct sv_error *err)
{
	if (!polling->answered)
		return err->code == SV_NOT_FOUND &&
		       sv_monotonic_ms() - polling->started < APPEARANCE_MS;
	sv_emit_notice(polling->scan->run->emitter, "%s; trying again", err->text);
	return true;
}

/* A read that failed may succeed next time. One that is refused will be refused again. */
static bool has_transient_gap(const struct polling *polling)
{
	const struct sv_remarks *gaps = &polling->findings->gaps;
	bool excusable =
		polling->poll->skips_allowed_gaps && json_object_size(polling->findings->examined);
	for (size_t i = 0; i < gaps->count; i++) {
		enum sv_code reason = gaps->all[i].reason;
		if ((reason == SV_UNREACHABLE || reason == SV_SERVER_ERROR) &&
		    !(excusable && sv_options_allow_gap(&polling->scan->options, reason)))
			return true;
	}
	return false;
}

bool sv_scan_poll(struct sv_scan *scan, struct sv_poll *poll, struct sv_findings *findings,
		  struct sv_error *err)
{
	struct polling polling = {scan, poll, findings, sv_monotonic_ms()};
	const atomic_bool *cancelled = scan->run->cancelled;
	scan->monitor = sv_change_monitor_new(scan);
	bool found = true;
	while (!*cancelled) {
		found = take_round(&polling, err);
		bool complete = found && sv_scan_check_objects(scan, findings, err);
		polling.answered |= complete;
		enum sv_round round =
			complete ? poll->judge(poll->context, scan, findings) : SV_ROUND_OPEN;
		if (round == SV_ROUND_FAILED ||
		    (round == SV_ROUND_DONE && !has_transient_gap(&polling)))
			break;
		bool late = !within_deadline(&polling, 1);
		poll->timed_out = complete && late;
		if (late || (!complete && (*cancelled || !is_worth_retrying(&polling, err))))
			break;
		pause_until_change(&polling, complete, round);
		found = true; /* if it is cancelled now, that is what the report says */
	}
	sv_change_monitor_free(scan->monitor);
	scan->monitor = NULL;
	return found;
}
