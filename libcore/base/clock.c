#include "base/clock.h"

#include <inttypes.h>
#include <time.h>

#include "base/text.h"

/* A signal handler can only set the flag, so sleepers poll it. */
#define CANCEL_POLL_MS 20

int64_t sv_monotonic_ms(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t sv_cpu_microseconds(void)
{
	struct timespec now = {0};
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t sv_now(void)
{
	return time(NULL);
}

bool sv_sleep_ms(int64_t duration, const atomic_bool *cancelled)
{
	int64_t deadline = sv_monotonic_ms() + duration;
	while (!cancelled || !*cancelled) {
		int64_t left = deadline - sv_monotonic_ms();
		if (left <= 0)
			return true;
		int64_t step = left < CANCEL_POLL_MS ? left : CANCEL_POLL_MS;
		nanosleep(&(struct timespec){.tv_nsec = (long)step * 1000000}, NULL);
	}
	return false;
}

/* In `shape`, 0 stands for any digit. */
static bool starts_with_shape(const char *text, const char *shape)
{
	for (; *shape; text++, shape++)
		if (*shape == '0' ? *text < '0' || *text > '9' : *text != *shape)
			return false;
	return true;
}

static int leading_number(const char *text)
{
	return (int)strtol(text, NULL, 10);
}

static bool parse_zone(const char *text, int *offset)
{
	*offset = 0;
	if (sv_equal(text, "Z"))
		return true;
	if ((*text != '+' && *text != '-') || !starts_with_shape(text + 1, "00:00") || text[6])
		return false;
	int hours = leading_number(text + 1);
	int minutes = leading_number(text + 4);
	*offset = (*text == '-' ? -60 : 60) * (hours * 60 + minutes);
	return hours < 24 && minutes < 60;
}

bool sv_time_parse(const char *text, int64_t *instant)
{
	static const char shape[] = "0000-00-00T00:00:00";
	if (!text || !starts_with_shape(text, shape))
		return false;
	const char *zone = text + strlen(shape);
	if (starts_with_shape(zone, ".0"))
		zone += 1 + strspn(zone + 1, SV_DIGITS);
	const struct tm written = {
		.tm_year = leading_number(text) - 1900,
		.tm_mon = leading_number(text + 5) - 1,
		.tm_mday = leading_number(text + 8),
		.tm_hour = leading_number(text + 11),
		.tm_min = leading_number(text + 14),
		.tm_sec = leading_number(text + 17),
	};
	/* timegm() carries a field that is out of range into the next one. */
	struct tm carried = written;
	int64_t local = timegm(&carried);
	int offset = 0;
	if (!parse_zone(zone, &offset) || carried.tm_mon != written.tm_mon ||
	    carried.tm_mday != written.tm_mday || carried.tm_min != written.tm_min)
		return false;
	*instant = local - offset;
	return true;
}

int64_t sv_time_of(const char *text)
{
	int64_t instant = 0;
	return sv_time_parse(text, &instant) ? instant : 0;
}

char *sv_time_format(int64_t instant)
{
	struct tm parts = {0};
	gmtime_r(&(time_t){instant}, &parts);
	return sv_format("%04d-%02d-%02dT%02d:%02d:%02dZ", parts.tm_year + 1900, parts.tm_mon + 1,
			 parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
}

char *sv_age_format(int64_t seconds)
{
	static const struct {
		int64_t seconds;
		char name;
	} units[] = {{86400, 'd'}, {3600, 'h'}, {60, 'm'}};

	for (size_t i = 0; i < SV_COUNT(units); i++)
		if (seconds >= 2 * units[i].seconds)
			return sv_format("%" PRId64 "%c", seconds / units[i].seconds,
					 units[i].name);
	return sv_format("%" PRId64 "s", seconds < 0 ? 0 : seconds);
}
