/* Go's time package: layouts and durations. The controller's local zone is UTC. */
#pragma once

#include "template/go/runtime.h"
#include "template/go/time_layout.h"

#define SV_TIME_SECOND INT64_C(1000000000)
/* Go's zero time, the start of the year 1. */
#define SV_TIME_ZERO INT64_C(-62135596800)

struct sv_time {
	int64_t seconds; /* since the epoch */
	int64_t nanoseconds;
	int64_t offset; /* seconds east of UTC */
	char zone[8];   /* its abbreviation, or "" */
};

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
