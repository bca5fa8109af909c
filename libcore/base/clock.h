/* Time. Instants are Unix seconds; durations and deadlines are milliseconds. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "base/error.h"

/* Never goes back; for deadlines. */
int64_t sv_monotonic_ms(void);
int64_t sv_now(void);
/* The processor time that this thread has used; for limits that a busy machine must not trip. */
int64_t sv_cpu_microseconds(void);
/* False as soon as `*cancelled` is set. `cancelled` may be NULL. */
bool sv_sleep_ms(int64_t duration, const atomic_bool *cancelled);

/* RFC 3339, in any zone; a fraction is dropped. False for NULL and for anything else. */
bool sv_time_parse(const char *text, int64_t *instant);
/* The same, with 0 for what is no time. */
int64_t sv_time_of(const char *text);
/* "2026-01-02T03:04:05Z" */
char *sv_time_format(int64_t instant);

/* A span of seconds in one unit: "45s", "12m", "3h", "20d". */
char *sv_age_format(int64_t seconds);

static inline int64_t sv_later(int64_t left, int64_t right)
{
	return left > right ? left : right;
}

static inline int64_t sv_earlier(int64_t left, int64_t right)
{
	return left < right ? left : right;
}

/* `time`, or `fallback` when it is 0, which is no time. */
static inline int64_t sv_time_or(int64_t time, int64_t fallback)
{
	return time ? time : fallback;
}
