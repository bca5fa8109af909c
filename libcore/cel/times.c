#include "cel/times.h"

#include "base/clock.h"
#include "template/go/strconv.h"
#include "template/go/zone.h"

/* The end of the year 9999. */
#define LAST_SECOND INT64_C(253402300799)
#define MILLISECOND (SV_TIME_SECOND / 1000)
#define OUT_OF_RANGE "the time is out of range"

static struct sv_cel_value timestamp_of(struct sv_go *go, struct sv_time time)
{
	if (time.seconds < SV_TIME_ZERO || time.seconds > LAST_SECOND)
		return sv_cel_error(OUT_OF_RANGE);
	struct sv_time *kept = sv_go_new(go, struct sv_time);
	*kept = time;
	return (struct sv_cel_value){SV_CEL_TIMESTAMP, .time = kept};
}

struct sv_cel_value sv_cel_to_timestamp(const struct sv_cel_call *call)
{
	struct sv_go *go = call->run->go;
	struct sv_cel_value value = call->operands[0];
	if (value.kind == SV_CEL_INT)
		return timestamp_of(go, (struct sv_time){value.integer});
	struct sv_time time = {0};
	if (!sv_time_read(go, sv_slice_of(SV_TIME_RFC_3339), value.text, &time)) {
		sv_cel_need_plain_types(call->run);
		return sv_cel_error("timestamp() cannot read the string");
	}
	if (!sv_time_parse(sv_go_copy(go, value.text).data, &(int64_t){0}))
		sv_go_raise(
			go, SV_UNSUPPORTED,
			"a timestamp is not strictly RFC 3339, which only some releases accept");
	return timestamp_of(go, time);
}

struct sv_cel_value sv_cel_to_duration(const struct sv_cel_call *call)
{
	int64_t duration = 0;
	if (sv_time_read_duration(call->operands[0].text, &duration))
		return sv_cel_duration(duration);
	sv_cel_need_plain_types(call->run);
	return sv_cel_error("duration() cannot read the string; its largest unit is h");
}

struct sv_cel_value sv_cel_shift_time(const struct sv_cel_call *call)
{
	bool time_is_first = call->operands[0].kind == SV_CEL_TIMESTAMP;
	int64_t shift = call->operands[time_is_first].integer;
	if (sv_slice_is(call->name, "-") && __builtin_sub_overflow(0, shift, &shift))
		return sv_cel_error(OUT_OF_RANGE);
	return timestamp_of(call->run->go,
			    sv_time_add(*call->operands[!time_is_first].time, shift));
}

struct sv_cel_value sv_cel_time_between(const struct sv_cel_call *call)
{
	const struct sv_time *end = call->operands[0].time, *start = call->operands[1].time;
	int64_t span = 0;
	if (__builtin_mul_overflow(end->seconds - start->seconds, SV_TIME_SECOND, &span) ||
	    __builtin_add_overflow(span, end->nanoseconds - start->nanoseconds, &span))
		return sv_cel_error("the duration is out of range");
	return sv_cel_duration(span);
}

/* `zone` is a name, or an offset such as -03:30. False if it is a malformed offset. */
static bool move_to_zone(struct sv_go *go, struct sv_time *time, struct sv_slice zone)
{
	struct sv_slice rest = zone, before = {0};
	if (!sv_slice_cut(&rest, ":", &before)) {
		*time = sv_time_in_zone(go, *time, zone);
		if (sv_equal(time->zone, "UTC") && zone.length && !sv_slice_is(zone, "UTC") &&
		    !sv_slice_is(zone, "Etc/UTC"))
			sv_go_raise(go, SV_UNSUPPORTED, "its time zone is not known here");
		return true;
	}
	int64_t hours = 0, minutes = 0;
	if (sv_go_parse_integer(before, 10, &hours) != SV_PARSED ||
	    sv_go_parse_integer(rest, 10, &minutes) != SV_PARSED)
		return false;
	if (hours < -23 || hours > 23 || minutes < 0 || minutes > 59)
		sv_go_raise(go, SV_UNSUPPORTED,
			    "its time zone is out of range, which only some releases accept");
	time->offset = 60 * (60 * hours + (zone.data[0] == '-' ? -minutes : minutes));
	return true;
}

struct sv_cel_value sv_cel_time_part(const struct sv_cel_call *call)
{
	static const struct {
		const char *name;
		enum sv_time_field field;
		bool from_zero; /* where the calendar counts from 1 */
	} parts[] = {
		{"getFullYear", SV_TIME_YEAR},
		{"getMonth", SV_TIME_MONTH, true},
		{"getDayOfYear", SV_TIME_YEAR_DAY, true},
		{"getDayOfMonth", SV_TIME_DAY, true},
		{"getDate", SV_TIME_DAY},
		{"getDayOfWeek", SV_TIME_WEEKDAY},
		{"getHours", SV_TIME_HOUR},
		{"getMinutes", SV_TIME_MINUTE},
		{"getSeconds", SV_TIME_SECONDS},
	};
	struct sv_time time = sv_time_in_utc(*call->operands[0].time);
	if (call->count > 1 && !move_to_zone(call->run->go, &time, call->operands[1].text))
		return sv_cel_error("the time zone is malformed");
	struct sv_calendar calendar = sv_time_calendar(call->run->go, &time);
	for (size_t i = 0; i < SV_COUNT(parts); i++)
		if (sv_slice_is(call->name, parts[i].name))
			return sv_cel_int(calendar.fields[parts[i].field] - parts[i].from_zero);
	return sv_cel_int(time.nanoseconds / MILLISECOND);
}

/* The whole duration in that unit. cel-go gives it for milliseconds too, unlike cel-spec. */
struct sv_cel_value sv_cel_duration_part(const struct sv_cel_call *call)
{
	int64_t duration = call->operands[0].integer;
	if (sv_slice_is(call->name, "getMilliseconds"))
		return sv_cel_int(duration / MILLISECOND);
	int64_t unit = SV_TIME_SECOND;
	if (!sv_slice_is(call->name, "getSeconds"))
		unit *= sv_slice_is(call->name, "getHours") ? 3600 : 60;
	/* By way of a double, which rounds a long duration up if little is lacking. */
	int64_t whole = duration / unit;
	return sv_cel_int((int64_t)((double)whole + (double)(duration % unit) / (double)unit));
}
