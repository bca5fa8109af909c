/* Dates and durations, as far as they do not depend on the clock. */
#include <inttypes.h>

#include "base/text.h"
#include "template/functions/functions.h"
#include "template/go/strconv.h"
#include "template/go/zone.h"

#define HTML_LAYOUT "2006-01-02"

_Noreturn static void refuse_clock(struct sv_go *go, struct sv_value given)
{
	sv_go_raise(
		go, SV_UNSUPPORTED,
		"given a %s, this function reads the controller's clock, so what Sveltos renders "
		"cannot be known",
		sv_value_type_peek(given));
}

/* The arguments are the layout, unless it is HTML's, the time, and perhaps a zone. */
static struct sv_value format_date(const struct sv_go_call *call)
{
	size_t at = call->function->parameters[0] == 's';
	struct sv_value given = call->args[at];
	const struct sv_time *exact = sv_time_peek(given);
	if (!exact && (given.named || (given.kind != SV_GO_INT && given.kind != SV_GO_INT64)))
		refuse_clock(call->go, given);
	struct sv_time time =
		sv_time_in_zone(call->go, exact ? *exact : (struct sv_time){given.integer},
				at + 1 < call->count ? call->args[at + 1].text : sv_slice_of(""));
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_time_write(out, at ? call->args[0].text : sv_slice_of(HTML_LAYOUT), &time);
	return sv_written(out);
}

static struct sv_value parse_date(const struct sv_go_call *call)
{
	struct sv_time time = {SV_TIME_ZERO, .zone = "UTC"};
	if (!sv_time_read(call->go, call->args[0].text, call->args[1].text, &time) &&
	    call->function->variant)
		sv_go_fail(call->go, "the text is not a time in the layout \"%.*s\"",
			   SV_SLICE_ARGS(call->args[0].text));
	return sv_time_value(call->go, time);
}

static struct sv_value modify_date(const struct sv_go_call *call)
{
	int64_t duration = 0;
	if (!sv_time_read_duration(call->args[0].text, &duration) && call->function->variant)
		sv_go_fail(call->go, "invalid duration; write one such as -1h30m");
	return sv_time_value(call->go, sv_time_add(*sv_time_peek(call->args[1]), duration));
}

static struct sv_value unix_epoch(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	sv_write_format(out, "%" PRId64, sv_time_peek(call->args[0])->seconds);
	return sv_written(out);
}

/* Sprig takes only strings and int64 here: a literal number counts as 0. */
static int64_t int64_or_zero(struct sv_value value)
{
	return value.kind == SV_GO_INT64 && !value.named ? value.integer : 0;
}

static struct sv_value format_duration(const struct sv_go_call *call)
{
	int64_t seconds = int64_or_zero(call->args[0]);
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
	int64_t duration = int64_or_zero(given);
	if (sv_time_peek(given))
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
