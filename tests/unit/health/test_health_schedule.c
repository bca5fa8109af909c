#include "support.h"

#include "base/clock.h"
#include "judge/readiness/schedule.h"

/* A Monday. */
#define LAST_RUN "2026-03-02T02:00:00Z"

static const struct {
	const char *schedule;
	const char *overdue; /* once the run is late in every time zone */
} rows[] = {
	{"*/5 * * * *", "2026-03-02T03:00:00Z"},
	{"@hourly", "2026-03-02T03:00:00Z"},
	{"0 2 * * *", "2026-03-03T14:00:00Z"},
	{"30 9-17/4 * * MON-fri", "2026-03-03T05:30:00Z"},
	{"0 2 ? * 1", "2026-03-09T14:00:00Z"},
	{"0 2 20 * sat", "2026-03-07T14:00:00Z"},
	{"0 0 1 jan,jul *", "2026-07-01T12:00:00Z"},
	{"0 0 29 2 *", NULL},
	{"0 0 30 2 *", NULL},
	{"@every 5m", "2026-03-02T03:00:00Z"},
	{"@every 36h30m", "2026-03-03T14:30:00Z"},
	{"@every day", NULL},
	{"61 * * * *", NULL},
	{"*/0 * * * *", NULL},
	{"5-1 * * * *", NULL},
	{", * * * *", NULL},
	{"", NULL},
};

TEST(when_a_run_is_overdue)
{
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		int64_t due =
			sv_schedule_overdue_since(rows[i].schedule, false, sv_time_of(LAST_RUN),
						  sv_time_of("2027-01-01T00:00:00Z"));
		sv_auto_free char *text = sv_time_format(due);
		if (due != sv_time_of(rows[i].overdue))
			fail_msg("%s is overdue at %s", rows[i].schedule, text);
	}
}

TEST(summer_time_may_skip_a_run)
{
	int64_t saturday = sv_time_of("2026-03-28T01:30:00Z");
	int64_t sunday_evening = sv_time_of("2026-03-29T20:00:00Z");
	assert_true(sv_schedule_overdue_since("30 2 * * *", false, saturday, sunday_evening));
	assert_false(sv_schedule_overdue_since("30 2 * * *", true, saturday, sunday_evening));
	assert_true(sv_schedule_overdue_since("30 6 * * *", true, saturday, sunday_evening));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(when_a_run_is_overdue),
		cmocka_unit_test(summer_time_may_skip_a_run),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
