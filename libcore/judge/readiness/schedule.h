/* A CronJob's schedule. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * The time by which a run after `last` must have started, in whichever time zone the schedule is
 * read. 0 if that is not before `now`, or the schedule cannot be read. `shifts`: the zone may
 * have summer time.
 */
int64_t sv_schedule_overdue_since(const char *text, bool shifts, int64_t last, int64_t now);
