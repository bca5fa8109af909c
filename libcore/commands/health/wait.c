#include "commands/health/wait.h"

#include "base/clock.h"
#include "base/text.h"
#include "commands/health/files.h"
#include "scan/poll.h"

/* A round may read a failure just before the controller takes up its fix. */
#define CONFIRMATION_MS 3000

struct waiting {
	sv_finder *look;
	struct sv_quorum quorum;
	struct sv_tally tally; /* of the last round */
	char *announced;
	int64_t hopeless_since; /* 0 while it is not */
	bool gave_up;
};

void sv_health_conclude(const struct sv_tally *tally, struct sv_findings *findings)
{
	if (tally->tolerated)
		sv_findings_set(findings, "tolerated", json_integer((json_int_t)tally->tolerated));
	if (tally->all_skipped)
		sv_findings_note(findings, SV_NO_PLACE,
				 "every binding was skipped, or else accepted, so nothing shows "
				 "that any works");
	else if (tally->needed > tally->total)
		sv_findings_note(findings, SV_NO_PLACE,
				 "--min-healthy asks for %zu, and only %zu can count",
				 tally->needed, tally->total);
	findings->unmet |= tally->all_skipped || tally->needed > tally->total;
}

static bool take_round(void *context, struct sv_scan *scan, struct sv_findings *findings,
		       struct sv_error *err)
{
	struct waiting *waiting = context;
	if (!waiting->look(scan, findings, err))
		return false;
	sv_tally_clear(&waiting->tally);
	waiting->tally = sv_tally_settle(scan, waiting->quorum, findings);
	return true;
}

static void announce(struct waiting *waiting, const struct sv_scan *scan)
{
	const struct sv_tally *tally = &waiting->tally;
	char *counts = sv_format("%zu of %zu updated, %zu failing, %zu healthy", tally->updated,
				 tally->total, tally->failing, tally->healthy);
	if (!sv_equal(counts, waiting->announced))
		sv_emit_notice(scan->run->emitter, "%s; %s", counts, tally->example);
	sv_auto_free char *line = sv_format("%s; %s", counts, tally->example);
	sv_emit_progress(scan->run->emitter, tally->healthy, tally->total, line);
	free(waiting->announced);
	waiting->announced = counts;
}

static enum sv_round judge_round(void *context, const struct sv_scan *scan,
				 const struct sv_findings *findings)
{
	struct waiting *waiting = context;
	bool has_looked =
		findings->count || findings->gaps.count || scan->selection->shard_count > 1;
	if (has_looked && sv_tally_passes(&waiting->tally))
		return SV_ROUND_DONE;
	if (waiting->tally.example)
		announce(waiting, scan);
	if (!sv_tally_is_hopeless(&waiting->tally)) {
		waiting->hopeless_since = 0;
		return SV_ROUND_OPEN;
	}
	if (!waiting->hopeless_since)
		waiting->hopeless_since = sv_monotonic_ms();
	waiting->gave_up = sv_monotonic_ms() - waiting->hopeless_since >= CONFIRMATION_MS;
	return waiting->gave_up ? SV_ROUND_FAILED : SV_ROUND_OPEN_BRIEFLY;
}

static void report_timeout(const struct sv_scan *scan, const struct sv_tally *tally,
			   struct sv_findings *findings)
{
	const char *goal = sv_or(scan->options.goal, "healthy");
	sv_findings_set(findings, "timedOut", json_true());
	findings->unmet = true;
	if (sv_tally_passes(tally))
		sv_findings_gap_format(findings, SV_MANAGEMENT, SV_NO_REPORT,
				       "timed out before all that was selected could be seen %s",
				       goal);
	else if (tally->healthy < tally->total)
		sv_emit_notice(scan->run->emitter, "timed out with %zu of %zu not %s",
			       tally->total - tally->healthy, tally->total, goal);
}

static void report(const struct sv_scan *scan, const struct waiting *waiting, bool timed_out,
		   struct sv_findings *findings)
{
	const struct sv_tally *tally = &waiting->tally;
	sv_health_conclude(tally, findings);
	sv_findings_set(findings, "progress",
			json_pack("{sI sI sI sI}", "total", (json_int_t)tally->total, "updated",
				  (json_int_t)tally->updated, "healthy", (json_int_t)tally->healthy,
				  "failing", (json_int_t)tally->failing));
	if (timed_out)
		report_timeout(scan, tally, findings);
	if (waiting->gave_up) {
		sv_findings_set(findings, "endedEarly", json_true());
		findings->unmet = true;
	}
}

bool sv_health_wait(struct sv_scan *scan, sv_finder *look, struct sv_quorum quorum,
		    struct sv_findings *findings, struct sv_error *err)
{
	int64_t deadline = sv_monotonic_ms() + scan->options.timeout.ms;
	sv_auto_findings of_files = {0};
	if (sv_options_have_files(&scan->options) &&
	    !sv_health_await_files(scan, deadline, &of_files, err))
		return false;
	if (of_files.unmet || *scan->run->cancelled) {
		sv_findings_merge(findings, &of_files);
		return true;
	}
	struct waiting waiting = {look, quorum};
	struct sv_poll poll = {take_round,
			       judge_round,
			       &waiting,
			       deadline,
			       !scan->options.shallow,
			       .skips_allowed_gaps = true};
	bool found = sv_scan_poll(scan, &poll, findings, err);
	sv_findings_adopt_remarks(findings, &of_files);
	report(scan, &waiting, poll.timed_out, findings);
	sv_tally_clear(&waiting.tally);
	free(waiting.announced);
	return found;
}
