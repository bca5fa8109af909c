/* Dates and durations, as far as they do not depend on the clock. */
#include <inttypes.h>

#include "base/text.h"
#include "template/functions/functions.h"
#include "template/go/strconv.h"
#include "template/go/time.h"

#define HTML_LAYOUT "2006-01-02"
#define MAX_SHIFT 1000000

static const struct sv_opaque_type TIME;

static struct sv_value value_of(struct sv_go *go, struct sv_time time)
{
	struct sv_time *state = sv_go_new(go, struct sv_time);
	*state = time;
	return (struct sv_value){.kind = SV_GO_OPAQUE, .opaque = {&TIME, state}};
}

static struct sv_time time_of(struct sv_value value)
{
	return *(const struct sv_time *)value.opaque.state;
}

static bool is_time(struct sv_value value)
{
	return value.kind == SV_GO_OPAQUE && value.opaque.type == &TIME;
}

static struct sv_time in_utc(struct sv_time time)
{
	return (struct sv_time){time.seconds, time.nanoseconds, 0, "UTC"};
}

static struct sv_value formatted(struct sv_go *go, struct sv_slice layout, struct sv_time time)
{
	struct sv_go_writer *out = sv_go_writer_new(go);
	sv_time_write(out, layout, &time);
	return sv_written(out);
}

static void write_time(struct sv_go_writer *out, const void *state)
{
	sv_time_write(out, sv_slice_of("2006-01-02 15:04:05.999999999 -0700 MST"), state);
}

static void write_time_json(struct sv_go_writer *out, const void *state)
{
	sv_time_write(out, sv_slice_of("2006-01-02T15:04:05.999999999Z07:00"), state);
}

static int compare_instants(const struct sv_time *left, const struct sv_time *right)
{
	int64_t gap = left->seconds != right->seconds ? left->seconds - right->seconds
						      : left->nanoseconds - right->nanoseconds;
	return (gap > 0) - (gap < 0);
}

static bool are_same(const void *left_state, const void *right_state)
{
	const struct sv_time *left = left_state;
	const struct sv_time *right = right_state;
	return !compare_instants(left, right) && left->offset == right->offset &&
	       sv_equal(left->zone, right->zone);
}

static struct sv_value get_field(const struct sv_go_call *call)
{
	return sv_int(sv_time_calendar(call->go, call->self.opaque.state)
			      .fields[call->function->variant]);
}

/* The variant is the number of units in a second. */
static struct sv_value since_epoch(const struct sv_go_call *call)
{
	struct sv_time time = time_of(call->self);
	int64_t units = call->function->variant;
	return sv_int64((uint64_t)time.seconds * (uint64_t)units +
			(uint64_t)(time.nanoseconds / (SV_TIME_SECOND / units)));
}

static struct sv_value format_self(const struct sv_go_call *call)
{
	if (call->count)
		return formatted(call->go, call->args[0].text, time_of(call->self));
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	write_time(out, call->self.opaque.state);
	return sv_written(out);
}

static struct sv_value to_utc(const struct sv_go_call *call)
{
	return value_of(call->go, in_utc(time_of(call->self)));
}

static struct sv_value is_zero(const struct sv_go_call *call)
{
	return sv_bool(!compare_instants(call->self.opaque.state, &(struct sv_time){SV_TIME_ZERO}));
}

static struct sv_value has_order(const struct sv_go_call *call)
{
	return sv_bool(compare_instants(call->self.opaque.state, call->args[0].opaque.state) ==
		       call->function->variant);
}

static struct sv_value add_date(const struct sv_go_call *call)
{
	struct sv_time time = time_of(call->self);
	struct sv_calendar calendar = sv_time_calendar(call->go, &time);
	for (size_t i = 0; i < call->count; i++) {
		if (call->args[i].integer < -MAX_SHIFT || call->args[i].integer > MAX_SHIFT)
			sv_go_raise(call->go, SV_LIMIT, "shifts by more than %d", MAX_SHIFT);
		calendar.fields[SV_TIME_YEAR + i] += call->args[i].integer;
	}
	time.seconds = sv_calendar_seconds(&calendar) - time.offset;
	return value_of(call->go, time);
}

static struct sv_value left_out(const struct sv_go_call *call)
{
	sv_go_raise(call->go, SV_UNSUPPORTED,
		    "this method of a time is not implemented here; use date or dateModify");
}

static const struct sv_function METHODS[] = {
	{"Year", "", get_field, SV_READS, SV_TIME_YEAR},
	{"Day", "", get_field, SV_READS, SV_TIME_DAY},
	{"YearDay", "", get_field, SV_READS, SV_TIME_YEAR_DAY},
	{"Hour", "", get_field, SV_READS, SV_TIME_HOUR},
	{"Minute", "", get_field, SV_READS, SV_TIME_MINUTE},
	{"Second", "", get_field, SV_READS, SV_TIME_SECONDS},
	{"Unix", "", since_epoch, SV_READS, 1},
	{"UnixMilli", "", since_epoch, SV_READS, 1000},
	{"UnixMicro", "", since_epoch, SV_READS, 1000000},
	{"UnixNano", "", since_epoch, SV_READS, SV_TIME_SECOND},
	{"Format", "s", format_self},
	{"String", "", format_self},
	{"UTC", "", to_utc, .alias = "Local"},
	{"IsZero", "", is_zero},
	{"Before", "t", has_order, SV_READS, -1},
	{"Equal", "t", has_order, SV_READS, 0},
	{"After", "t", has_order, SV_READS, 1},
	{"AddDate", "iii", add_date},
	{"Month", "a*", left_out},
	{"Weekday", "a*", left_out},
	{"Nanosecond", "a*", left_out},
	{"Location", "a*", left_out},
	{"Compare", "a*", left_out},
	{"Add", "a*", left_out},
	{"Sub", "a*", left_out},
	{"Round", "a*", left_out},
	{"Truncate", "a*", left_out},
	{0},
};

static const struct sv_opaque_type TIME = {"time.Time", are_same, write_time, write_time_json,
					   METHODS};

_Noreturn static void refuse_clock(struct sv_go *go, struct sv_value given)
{
	sv_go_raise(
		go, SV_UNSUPPORTED,
		"given a %s, this function reads the controller's clock, so what Sveltos renders "
		"cannot be known",
		sv_value_type_peek(given));
}

static void require_utc(struct sv_go *go, struct sv_slice zone)
{
	if (!sv_one_of(sv_go_copy(go, zone).data, "", "UTC", "Etc/UTC", "Local"))
		sv_go_raise(
			go, SV_UNSUPPORTED,
			"the zone \"%.*s\" depends on the controller's time zone database; use UTC",
			SV_SLICE_ARGS(zone));
}

/* The arguments are the layout, unless it is HTML's, the time, and perhaps a zone. */
static struct sv_value format_date(const struct sv_go_call *call)
{
	size_t at = call->function->parameters[0] == 's';
	struct sv_value given = call->args[at];
	if (!is_time(given) && given.kind != SV_GO_INT && given.kind != SV_GO_INT64)
		refuse_clock(call->go, given);
	struct sv_time time =
		in_utc(is_time(given) ? time_of(given) : (struct sv_time){given.integer});
	if (at + 1 < call->count)
		require_utc(call->go, call->args[at + 1].text);
	return formatted(call->go, at ? call->args[0].text : sv_slice_of(HTML_LAYOUT), time);
}

static struct sv_value parse_date(const struct sv_go_call *call)
{
	struct sv_time time = {SV_TIME_ZERO, .zone = "UTC"};
	if (!sv_time_read(call->go, call->args[0].text, call->args[1].text, &time) &&
	    call->function->variant)
		sv_go_fail(call->go, "the text is not a time in the layout \"%.*s\"",
			   SV_SLICE_ARGS(call->args[0].text));
	return value_of(call->go, time);
}

static struct sv_value modify_date(const struct sv_go_call *call)
{
	int64_t duration = 0;
	if (!sv_time_read_duration(call->args[0].text, &duration) && call->function->variant)
		sv_go_fail(call->go, "invalid duration; write one such as -1h30m");
	struct sv_time time = time_of(call->args[1]);
	time.nanoseconds += duration % SV_TIME_SECOND + SV_TIME_SECOND;
	time.seconds += duration / SV_TIME_SECOND + time.nanoseconds / SV_TIME_SECOND - 1;
	time.nanoseconds %= SV_TIME_SECOND;
	return value_of(call->go, time);
}

static struct sv_value unix_epoch(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_write_format(out, "%" PRId64, time_of(call->args[0]).seconds);
	return sv_written(out);
}

/* Sprig takes only strings and int64 here: a literal number counts as 0. */
static struct sv_value format_duration(const struct sv_go_call *call)
{
	int64_t seconds = call->args[0].kind == SV_GO_INT64 ? call->args[0].integer : 0;
	if (call->args[0].kind == SV_GO_STRING)
		sv_go_parse_integer(call->args[0].text, 10, &seconds);
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_time_write_duration(out, (int64_t)((uint64_t)seconds * SV_TIME_SECOND));
	return sv_written(out);
}

static struct sv_value round_duration(const struct sv_go_call *call)
{
	static const struct {
		const char *name;
		uint64_t seconds;
	} UNITS[] = {{"y", 31536000}, {"mo", 2592000}, {"d", 86400},
		     {"h", 3600},     {"m", 60},       {"s", 1}};
	struct sv_value given = call->args[0];
	int64_t duration = given.kind == SV_GO_INT64 ? given.integer : 0;
	if (is_time(given))
		refuse_clock(call->go, given);
	if (given.kind == SV_GO_STRING)
		sv_time_read_duration(given.text, &duration);
	uint64_t magnitude = duration < 0 ? 0 - (uint64_t)duration : (uint64_t)duration;
	for (size_t i = 0; i < SV_COUNT(UNITS); i++) {
		uint64_t unit = UNITS[i].seconds * SV_TIME_SECOND;
		if (magnitude > unit)
			return sv_string(
				sv_go_adopt(call->go, sv_format("%" PRIu64 "%s", magnitude / unit,
								UNITS[i].name)));
	}
	return sv_literal("0s");
}

/* The variant tells whether bad input fails. */
const struct sv_function sv_date_functions[] = {
	{"date", "sa", format_date},
	{"dateInZone", "sas", format_date, .alias = "date_in_zone"},
	{"htmlDate", "a", format_date},
	{"htmlDateInZone", "as", format_date},
	{"toDate", "ss", parse_date, SV_READS, false},
	{"mustToDate", "ss", parse_date, SV_READS, true},
	{"dateModify", "st", modify_date, SV_READS, false, "date_modify"},
	{"mustDateModify", "st", modify_date, SV_READS, true, "must_date_modify"},
	{"unixEpoch", "t", unix_epoch},
	{"duration", "a", format_duration},
	{"durationRound", "a", round_duration},
	{0},
};
