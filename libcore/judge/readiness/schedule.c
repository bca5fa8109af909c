#include "judge/readiness/schedule.h"

#include <time.h>

#include "base/clock.h"
#include "base/text.h"
#include "doc/json.h"
#include "template/go/time.h"

#define EVERY "@every "
#define MINUTE INT64_C(60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
/* Time zones reach from UTC-12 to UTC+14. */
#define FURTHEST_EAST (14 * HOUR)
#define FURTHEST_WEST (12 * HOUR)
/* Any schedule that ever fires does so within this, 29 February included. */
#define LONGEST_SEARCH (DAY * 366 * 4)

enum field {
	MINUTES,
	HOURS,
	DAYS,
	MONTHS,
	WEEKDAYS,
	FIELD_COUNT
};

static const struct bounds {
	long least;
	long most;
	const char *names; /* three letters each, from `least` on */
} bounds[FIELD_COUNT] = {
	{0, 59, ""},
	{0, 23, ""},
	{1, 31, ""},
	{1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
	{0, 6, "sunmontuewedthufrisat"},
};

struct schedule {
	uint64_t allowed[FIELD_COUNT];
	bool any[FIELD_COUNT];
};

/* -1 if there is none. */
static long read_value(const char **text, const struct bounds *field)
{
	for (long i = 0; field->names[i * 3]; i++) {
		if (!strncmp(*text, field->names + i * 3, 3)) {
			*text += 3;
			return field->least + i;
		}
	}
	size_t digits = strspn(*text, SV_DIGITS);
	long value = digits && digits < 4 ? strtol(*text, NULL, 10) : -1;
	*text += digits;
	return value;
}

static bool read_range(struct schedule *schedule, enum field field, const char *text)
{
	const struct bounds *within = &bounds[field];
	long first = within->least, last = within->most, step = 1;
	bool star = *text == '*' || *text == '?';
	text += star;
	if (!star) {
		first = read_value(&text, within);
		last = *text == '/' ? last : first;
	}
	if (!star && *text == '-') {
		text++;
		last = read_value(&text, within);
	}
	if (*text == '/') {
		text++;
		step = read_value(&text, &bounds[MINUTES]);
	}
	if (*text || first < 0 || first < within->least || last > within->most || first > last ||
	    step < 1)
		return false;
	schedule->any[field] |= star && step == 1;
	for (long value = first; value <= last; value += step)
		schedule->allowed[field] |= UINT64_C(1) << value;
	return true;
}

static const char *spell_out_peek(const char *text)
{
	static const char *const macros[][2] = {
		{"@hourly", "0 * * * *"},   {"@daily", "0 0 * * *"},   {"@midnight", "0 0 * * *"},
		{"@weekly", "0 0 * * 0"},   {"@monthly", "0 0 1 * *"}, {"@yearly", "0 0 1 1 *"},
		{"@annually", "0 0 1 1 *"},
	};
	for (size_t i = 0; i < SV_COUNT(macros); i++)
		if (sv_equal(text, macros[i][0]))
			return macros[i][1];
	return text;
}

static bool read_schedule(struct schedule *schedule, const char *text)
{
	sv_auto_free char *lower = sv_lower(spell_out_peek(text));
	json_auto_t *fields = sv_json_split(lower, ' ');
	if (json_array_size(fields) != FIELD_COUNT)
		return false;
	for (enum field field = 0; field < FIELD_COUNT; field++) {
		json_auto_t *ranges =
			sv_json_split(json_string_value(json_array_get(fields, field)), ',');
		sv_json_each(range, ranges)
			if (!read_range(schedule, field, json_string_value(range)))
				return false;
	}
	return true;
}

static bool allows(const struct schedule *schedule, enum field field, int64_t value)
{
	return schedule->allowed[field] >> value & 1;
}

static bool allows_day(const struct schedule *schedule, int64_t instant)
{
	struct tm date = {0};
	gmtime_r(&(time_t){instant}, &date);
	bool day = allows(schedule, DAYS, date.tm_mday);
	bool weekday = allows(schedule, WEEKDAYS, date.tm_wday);
	/* When both are given, either will do. */
	bool needs_both = schedule->any[DAYS] || schedule->any[WEEKDAYS];
	return allows(schedule, MONTHS, date.tm_mon + 1) &&
	       (needs_both ? day && weekday : day || weekday);
}

/* In UTC; 0 if there is none. */
static int64_t next_run(const struct schedule *schedule, int64_t after)
{
	for (int64_t at = after - after % MINUTE + MINUTE; at < after + LONGEST_SEARCH;) {
		if (!allows_day(schedule, at))
			at += DAY - at % DAY;
		else if (!allows(schedule, HOURS, at % DAY / HOUR))
			at += HOUR - at % HOUR;
		else if (!allows(schedule, MINUTES, at % HOUR / MINUTE))
			at += MINUTE;
		else
			return at;
	}
	return 0;
}

/* The hour that summer time skips is early in the night, in spring of either hemisphere. */
static bool may_be_skipped(int64_t run)
{
	struct tm date = {0};
	gmtime_r(&(time_t){run}, &date);
	int month = date.tm_mon + 1;
	return date.tm_hour <= 3 && (date.tm_wday == 0 || date.tm_wday == 5) &&
	       (month == 3 || month == 4 || month == 9 || month == 10);
}

/* An interval counts from the last run, so no time zone plays a part. */
static int64_t overdue_by_interval(const char *text, int64_t last, int64_t now)
{
	int64_t interval = 0;
	if (!sv_time_read_duration(sv_slice_of(text), &interval))
		return 0;
	int64_t due = last + sv_later(interval / SV_TIME_SECOND, HOUR);
	return due < now ? due : 0;
}

int64_t sv_schedule_overdue_since(const char *text, bool shifts, int64_t last, int64_t now)
{
	struct schedule schedule = {0};
	if (last > 0 && sv_starts(text, EVERY))
		return overdue_by_interval(text + strlen(EVERY), last, now);
	if (last <= 0 || !read_schedule(&schedule, text))
		return 0;
	bool each_hour = schedule.any[HOURS] && schedule.any[DAYS] && schedule.any[MONTHS] &&
			 schedule.any[WEEKDAYS];
	int64_t next = next_run(&schedule, each_hour ? last : last + FURTHEST_EAST);
	if (next && shifts && may_be_skipped(next))
		next = next_run(&schedule, next + HOUR);
	int64_t due = each_hour ? last + HOUR : next + FURTHEST_WEST;
	return next && due < now ? due : 0;
}
