/* Go's time package: layouts and durations. The controller's local zone is UTC. */
#pragma once

#include "template/go/time_layout.h"
#include "template/go/value.h"

#define SV_TIME_SECOND INT64_C(1000000000)
/* Go's zero time, the start of the year 1. */
#define SV_TIME_ZERO INT64_C(-62135596800)
#define SV_TIME_RFC_3339 "2006-01-02T15:04:05.999999999Z07:00"

struct sv_time {
	int64_t seconds; /* since the epoch */
	int64_t nanoseconds;
	int64_t offset; /* seconds east of UTC */
	char zone[16];  /* its abbreviation, or "" */
};

/* Its state is a time in that location. */
extern const struct sv_opaque_type sv_location_type;

struct sv_value sv_time_value(struct sv_go *go, struct sv_time time);
/* NULL for any other value. */
const struct sv_time *sv_time_peek(struct sv_value value);
/* What String() gives for a month, a weekday or a duration. */
struct sv_slice sv_time_name(struct sv_go *go, struct sv_value named);

struct sv_time sv_time_in_utc(struct sv_time time);
struct sv_time sv_time_add(struct sv_time time, int64_t duration);

/* The calendar's view, counted as Go does: months and days from 1, Sunday as 0. */
struct sv_calendar {
	int64_t fields[SV_TIME_FIELDS];
};

struct sv_calendar sv_time_calendar(struct sv_go *go, const struct sv_time *time);
/* Reads year to seconds as UTC, carrying over what is out of range. */
int64_t sv_calendar_seconds(const struct sv_calendar *calendar);

void sv_time_write(struct sv_go_writer *out, struct sv_slice layout, const struct sv_time *time);
bool sv_time_read(struct sv_go *go, struct sv_slice layout, struct sv_slice text,
		  struct sv_time *time);

/* Durations are in nanoseconds. */
bool sv_time_read_duration(struct sv_slice text, int64_t *duration);
void sv_time_write_duration(struct sv_go_writer *out, int64_t duration);
