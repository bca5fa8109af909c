/* RFC 8536 has the format. */
#include "template/go/zone.h"

#include <time.h>

#include "base/file.h"
#include "template/go/strconv.h"

#define HEADER_BYTES 44
#define TYPE_BYTES 6
#define HOUR 3600
#define MOST_HOURS 168
#define READING_WORK (200 * SV_GO_STEP)

struct zone_data {
	size_t width; /* of a transition's time */
	struct sv_slice times;
	struct sv_slice indexes; /* of the type that each transition starts */
	struct sv_slice types;
	struct sv_slice names;
};

static int64_t signed_at(struct sv_slice bytes, size_t at, size_t width)
{
	uint64_t number = bytes.data[at] & 0x80 ? UINT64_MAX : 0;
	for (size_t i = 0; i < width; i++)
		number = number << 8 | (unsigned char)bytes.data[at + i];
	return (int64_t)number;
}

static bool take_block(struct sv_slice *rest, size_t width, struct zone_data *data)
{
	enum {
		UT_FLAGS,
		STANDARD_FLAGS,
		LEAPS,
		TIMES,
		TYPES,
		NAME_BYTES,
		COUNTS
	};
	if (rest->length < HEADER_BYTES || !sv_slice_starts(*rest, sv_slice_of("TZif")))
		return false;
	struct sv_slice header = sv_slice_take(rest, HEADER_BYTES);
	uint64_t counts[COUNTS];
	for (size_t i = 0; i < COUNTS; i++)
		counts[i] = (uint32_t)signed_at(header, HEADER_BYTES - 4 * (COUNTS - i), 4);
	uint64_t unused = counts[LEAPS] * (width + 4) + counts[STANDARD_FLAGS] + counts[UT_FLAGS];
	if (counts[TIMES] * (width + 1) + counts[TYPES] * TYPE_BYTES + counts[NAME_BYTES] + unused >
	    rest->length)
		return false;
	data->width = width;
	data->times = sv_slice_take(rest, counts[TIMES] * width);
	data->indexes = sv_slice_take(rest, counts[TIMES]);
	data->types = sv_slice_take(rest, counts[TYPES] * TYPE_BYTES);
	data->names = sv_slice_take(rest, counts[NAME_BYTES]);
	sv_slice_take(rest, unused);
	return true;
}

static void set_zone(struct sv_time *time, struct sv_slice name, int64_t offset)
{
	time->offset = offset;
	snprintf(time->zone, sizeof(time->zone), "%.*s", SV_SLICE_ARGS(name));
}

static bool take_number(struct sv_slice *rest, int64_t most, int64_t *number)
{
	return !sv_go_parse_integer(sv_slice_take(rest, sv_slice_span(*rest, SV_DIGITS)), 10,
				    number) &&
	       *number <= most;
}

/* [+-]HOURS[:MINUTES[:SECONDS]] */
static bool take_span(struct sv_slice *rest, int64_t *seconds)
{
	int64_t sign = !sv_slice_skip(rest, "+") && sv_slice_skip(rest, "-") ? -1 : 1;
	*seconds = 0;
	for (int64_t unit = HOUR; unit && (unit == HOUR || sv_slice_skip(rest, ":")); unit /= 60) {
		int64_t count = 0;
		if (!take_number(rest, MOST_HOURS, &count))
			return false;
		*seconds += sign * count * unit;
	}
	return true;
}

static struct sv_slice take_name(struct sv_slice *rest)
{
	struct sv_slice name;
	if (!sv_slice_skip(rest, "<"))
		return sv_slice_take(rest, sv_slice_span(*rest, SV_UPPERCASE SV_LOWERCASE));
	sv_slice_cut(rest, ">", &name);
	return name;
}

/* Mmonth.week.weekday, where week 5 is the last; Jday, which never counts February 29; or day. */
static bool take_day(struct sv_slice *rest, struct tm *date)
{
	int64_t month = 1, week = 0, day = 0;
	bool julian = sv_slice_skip(rest, "J");
	if (sv_slice_skip(rest, "M") &&
	    !(take_number(rest, 12, &month) && sv_slice_skip(rest, ".") &&
	      take_number(rest, 5, &week) && sv_slice_skip(rest, ".")))
		return false;
	if (!take_number(rest, week ? 6 : 365, &day))
		return false;
	bool after_february = julian && day > 59;
	date->tm_mon = after_february ? 2 : (int)month - 1;
	date->tm_mday = (int)(after_february ? day - 59 : day + !julian);
	if (!week)
		return true;
	date->tm_mon += week == 5;
	date->tm_mday = week == 5 ? -6 : (int)(7 * week - 6);
	timegm(date);
	date->tm_mday += (int)(day + 7 - date->tm_wday) % 7;
	return true;
}

/* ,DAY[/TIME]: when the clocks change in that year, by the clock that then ends. */
static bool take_change(struct sv_slice *rest, int year, int64_t *moment)
{
	struct tm date = {.tm_year = year};
	int64_t clock = INT64_C(2) * HOUR;
	if (!sv_slice_skip(rest, ",") || !take_day(rest, &date) ||
	    (sv_slice_skip(rest, "/") && !take_span(rest, &clock)))
		return false;
	*moment = timegm(&date) + clock;
	return true;
}

/* As in $TZ: CET-1CEST,M3.5.0,M10.5.0/3. Its offsets count westward. */
static bool apply_rule(struct sv_slice rule, struct sv_time *time)
{
	struct sv_slice name = take_name(&rule);
	int64_t west = 0;
	if (!take_span(&rule, &west))
		return false;
	struct sv_slice summer = take_name(&rule);
	int64_t summer_west = west - HOUR, start = 0, end = 0;
	struct tm date = {0};
	if (summer.length &&
	    (!gmtime_r(&(time_t){time->seconds}, &date) ||
	     (sv_slice_at(rule, 0) != ',' && !take_span(&rule, &summer_west)) ||
	     !take_change(&rule, date.tm_year, &start) || !take_change(&rule, date.tm_year, &end)))
		return false;
	start += west;
	end += summer_west;
	bool started = time->seconds >= start, ended = time->seconds >= end;
	if (summer.length && (start < end ? started && !ended : started || !ended))
		set_zone(time, summer, -summer_west);
	else
		set_zone(time, name, -west);
	return true;
}

bool sv_zone_apply(struct sv_slice file, struct sv_time *time)
{
	struct zone_data data;
	bool has_wide_block = sv_slice_at(file, strlen("TZif"));
	if (!take_block(&file, 4, &data) || (has_wide_block && !take_block(&file, 8, &data)))
		return false;
	size_t passed = 0;
	while (passed < data.indexes.length &&
	       signed_at(data.times, passed * data.width, data.width) <= time->seconds)
		passed++;
	if (passed == data.indexes.length && sv_slice_skip(&file, "\n") && apply_rule(file, time))
		return true;
	size_t type =
		passed ? (size_t)(unsigned char)data.indexes.data[passed - 1] * TYPE_BYTES : 0;
	size_t name = (unsigned char)sv_slice_at(data.types, type + TYPE_BYTES - 1);
	if (type >= data.types.length || name >= data.names.length)
		return false;
	set_zone(time, sv_slice_from(data.names, name), signed_at(data.types, type, 4));
	return true;
}

static bool apply_named(const char *name, struct sv_time *time)
{
	sv_auto_free char *path = sv_format(
		"%s/%s", sv_or(sv_environment_peek("TZDIR"), "/usr/share/zoneinfo"), name);
	sv_auto_buffer file = {0};
	sv_auto_error ignored = {0};
	return sv_file_read(path, SV_ZONE_MAX_BYTES, &file, &ignored) &&
	       sv_zone_apply((struct sv_slice){sv_buffer_peek(&file), file.length}, time);
}

struct sv_time sv_time_in_zone(struct sv_go *go, struct sv_time time, struct sv_slice name)
{
	struct sv_time utc = sv_time_in_utc(time);
	const char *text = sv_go_copy(go, name).data;
	/* The database's "localtime" is this machine's own zone. */
	if (sv_one_of(text, "", "UTC", "Etc/UTC", "Local") || *text == '/' ||
	    sv_contains(text, "localtime") ||
	    sv_slice_span(name, SV_ALPHANUMERIC "/_+-") < name.length)
		return utc;
	sv_go_charge(go, READING_WORK);
	if (apply_named(text, &time))
		return time;
	/* Some systems have the older names in a package of their own. */
	if (!apply_named("US/Eastern", &time))
		sv_go_raise(
			go, SV_UNSUPPORTED,
			"this machine's time zone database lacks \"%s\"; install all of tzdata, or "
			"name a copy in $TZDIR",
			text);
	return utc;
}
