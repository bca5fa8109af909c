/* The methods of a time, and of what those give: months, weekdays, durations and locations. */
#include "base/text.h"
#include "template/functions/functions.h"
#include "template/go/format.h"
#include "template/go/time.h"

#define MAX_SHIFT 1000000

/* Wide enough for any time in nanoseconds. */
__extension__ typedef __int128 wide_t;

static struct sv_time self_of(const struct sv_go_call *call)
{
	return *sv_time_peek(call->self);
}

static wide_t nanoseconds_of(struct sv_value time)
{
	return (wide_t)sv_time_peek(time)->seconds * SV_TIME_SECOND +
	       sv_time_peek(time)->nanoseconds;
}

/* A span that does not fit becomes the longest that does. */
static struct sv_value duration_of(wide_t span)
{
	struct sv_value duration = sv_int64(span > INT64_MAX ? INT64_MAX : span);
	if (span < INT64_MIN)
		duration.integer = INT64_MIN;
	duration.named = SV_GO_DURATION;
	return duration;
}

static struct sv_value to_string(const struct sv_go_call *call)
{
	return sv_go_to_string(call->go, call->self);
}

static struct sv_value get_field(const struct sv_go_call *call)
{
	enum sv_time_field field = call->function->variant;
	struct sv_value value =
		sv_int(sv_time_calendar(call->go, sv_time_peek(call->self)).fields[field]);
	if (field == SV_TIME_MONTH || field == SV_TIME_WEEKDAY)
		value.named = field == SV_TIME_MONTH ? SV_GO_MONTH : SV_GO_WEEKDAY;
	return value;
}

static struct sv_value get_nanosecond(const struct sv_go_call *call)
{
	return sv_int(self_of(call).nanoseconds);
}

/* The variant is the number of units in a second. */
static struct sv_value since_epoch(const struct sv_go_call *call)
{
	struct sv_time time = self_of(call);
	int64_t units = call->function->variant;
	return sv_int64((uint64_t)time.seconds * (uint64_t)units +
			(uint64_t)(time.nanoseconds / (SV_TIME_SECOND / units)));
}

static struct sv_value format(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_time_write(out, call->args[0].text, sv_time_peek(call->self));
	return sv_written(out);
}

static struct sv_value to_utc(const struct sv_go_call *call)
{
	return sv_time_value(call->go, sv_time_in_utc(self_of(call)));
}

/* A template cannot name a zone's rules, so a time has a fixed offset: its location is its own. */
static struct sv_value get_location(const struct sv_go_call *call)
{
	return (struct sv_value){.kind = SV_GO_OPAQUE,
				 .opaque = {&sv_location_type, sv_time_peek(call->self)}};
}

static struct sv_value to_location(const struct sv_go_call *call)
{
	struct sv_time time = *(const struct sv_time *)call->args[0].opaque.state;
	time.seconds = self_of(call).seconds;
	time.nanoseconds = self_of(call).nanoseconds;
	return sv_time_value(call->go, time);
}

static struct sv_value is_summer_time(const struct sv_go_call *call)
{
	(void)call;
	return sv_bool(false);
}

static struct sv_value is_zero(const struct sv_go_call *call)
{
	return sv_bool(nanoseconds_of(call->self) == (wide_t)SV_TIME_ZERO * SV_TIME_SECOND);
}

static struct sv_value subtract(const struct sv_go_call *call)
{
	return duration_of(nanoseconds_of(call->self) - nanoseconds_of(call->args[0]));
}

static struct sv_value compare(const struct sv_go_call *call)
{
	int64_t span = subtract(call).integer;
	return sv_int((span > 0) - (span < 0));
}

static struct sv_value has_order(const struct sv_go_call *call)
{
	return sv_bool(compare(call).integer == call->function->variant);
}

static struct sv_value add(const struct sv_go_call *call)
{
	return sv_time_value(call->go, sv_time_add(self_of(call), call->args[0].integer));
}

static struct sv_value add_date(const struct sv_go_call *call)
{
	struct sv_time time = self_of(call);
	struct sv_calendar calendar = sv_time_calendar(call->go, &time);
	for (size_t i = 0; i < call->count; i++) {
		if (call->args[i].integer < -MAX_SHIFT || call->args[i].integer > MAX_SHIFT)
			sv_go_raise(call->go, SV_LIMIT, "shifts by more than %d", MAX_SHIFT);
		calendar.fields[SV_TIME_YEAR + i] += call->args[i].integer;
	}
	time.seconds = sv_calendar_seconds(&calendar) - time.offset;
	return sv_time_value(call->go, time);
}

/* What takes `amount` to a multiple of the argument. The variant rounds. */
static int64_t to_multiple(const struct sv_go_call *call, wide_t amount)
{
	wide_t unit = call->args[0].integer;
	wide_t over = unit > 0 ? (amount % unit + unit) % unit : 0;
	return (int64_t)(over && call->function->variant && 2 * over >= unit ? unit - over : -over);
}

/* Multiples count from the zero time. */
static struct sv_value round_time(const struct sv_go_call *call)
{
	wide_t elapsed = nanoseconds_of(call->self) - (wide_t)SV_TIME_ZERO * SV_TIME_SECOND;
	return sv_time_value(call->go, sv_time_add(self_of(call), to_multiple(call, elapsed)));
}

static struct sv_value gives_bytes(const struct sv_go_call *call)
{
	sv_go_raise(call->go, SV_UNSUPPORTED,
		    "a time's bytes and Go syntax are not implemented here; use Format or toJson");
}

static const struct sv_function TIME_METHODS[] = {
	{"Year", "", get_field, SV_READS, SV_TIME_YEAR},
	{"Month", "", get_field, SV_READS, SV_TIME_MONTH},
	{"Day", "", get_field, SV_READS, SV_TIME_DAY},
	{"Weekday", "", get_field, SV_READS, SV_TIME_WEEKDAY},
	{"YearDay", "", get_field, SV_READS, SV_TIME_YEAR_DAY},
	{"Hour", "", get_field, SV_READS, SV_TIME_HOUR},
	{"Minute", "", get_field, SV_READS, SV_TIME_MINUTE},
	{"Second", "", get_field, SV_READS, SV_TIME_SECONDS},
	{"Nanosecond", "", get_nanosecond},
	{"Unix", "", since_epoch, SV_READS, 1},
	{"UnixMilli", "", since_epoch, SV_READS, 1000},
	{"UnixMicro", "", since_epoch, SV_READS, 1000000},
	{"UnixNano", "", since_epoch, SV_READS, SV_TIME_SECOND},
	{"Format", "s", format},
	{"String", "", to_string},
	{"UTC", "", to_utc, .alias = "Local"},
	{"Location", "", get_location},
	{"In", "l", to_location},
	{"IsDST", "", is_summer_time},
	{"IsZero", "", is_zero},
	{"Compare", "t", compare},
	{"Before", "t", has_order, SV_READS, -1},
	{"Equal", "t", has_order, SV_READS, 0},
	{"After", "t", has_order, SV_READS, 1},
	{"Sub", "t", subtract},
	{"Add", "d", add},
	{"AddDate", "iii", add_date},
	{"Round", "d", round_time, SV_READS, true},
	{"Truncate", "d", round_time, SV_READS, false},
	{"MarshalJSON", "", gives_bytes, .alias = "MarshalText"},
	{"MarshalBinary", "", gives_bytes, .alias = "GobEncode"},
	{"GoString", "", gives_bytes},
	{0},
};

/* The variant is the number of seconds in the unit. */
static struct sv_value in_large_units(const struct sv_go_call *call)
{
	int64_t unit = call->function->variant * SV_TIME_SECOND;
	int64_t whole = call->self.integer / unit;
	return sv_float((double)whole + (double)(call->self.integer % unit) / (double)unit);
}

/* The variant is the number of nanoseconds in the unit. */
static struct sv_value in_small_units(const struct sv_go_call *call)
{
	return sv_int64(call->self.integer / call->function->variant);
}

static wide_t magnitude_of(struct sv_value duration)
{
	return duration.integer < 0 ? -(wide_t)duration.integer : duration.integer;
}

static struct sv_value absolute(const struct sv_go_call *call)
{
	return duration_of(magnitude_of(call->self));
}

static struct sv_value round_duration(const struct sv_go_call *call)
{
	wide_t rounded = magnitude_of(call->self) + to_multiple(call, magnitude_of(call->self));
	return duration_of(call->self.integer < 0 ? -rounded : rounded);
}

static const struct sv_function DURATION_METHODS[] = {
	{"Hours", "", in_large_units, SV_READS, 3600},
	{"Minutes", "", in_large_units, SV_READS, 60},
	{"Seconds", "", in_large_units, SV_READS, 1},
	{"Milliseconds", "", in_small_units, SV_READS, 1000000},
	{"Microseconds", "", in_small_units, SV_READS, 1000},
	{"Nanoseconds", "", in_small_units, SV_READS, 1},
	{"Abs", "", absolute},
	{"Round", "d", round_duration, SV_READS, true},
	{"Truncate", "d", round_duration, SV_READS, false},
	{"String", "", to_string},
	{0},
};

const struct sv_function *sv_time_methods_peek(struct sv_value value)
{
	static const struct sv_function NAME_METHODS[] = {{"String", "", to_string}, {0}};
	if (sv_time_peek(value))
		return TIME_METHODS;
	if (value.named == SV_GO_DURATION)
		return DURATION_METHODS;
	bool is_location = value.kind == SV_GO_OPAQUE && value.opaque.type == &sv_location_type;
	return value.named || is_location ? NAME_METHODS : NULL;
}
