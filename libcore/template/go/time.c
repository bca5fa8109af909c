#include "template/go/time.h"

#include <inttypes.h>
#include <time.h>

#include "template/go/strconv.h"
#include "template/go/time_layout.h"

#define MAX_SECONDS (INT64_C(1) << 55)

/* Where one is the start of another, the longer comes first. */
static const struct {
	const char *text;
	enum sv_piece_type type;
	enum sv_time_field field;
} PIECES[] = {
	{"January", SV_PIECE_NAME, SV_TIME_MONTH},
	{"Jan", SV_PIECE_NAME, SV_TIME_MONTH},
	{"Monday", SV_PIECE_NAME, SV_TIME_WEEKDAY},
	{"Mon", SV_PIECE_NAME, SV_TIME_WEEKDAY},
	{"MST", SV_PIECE_ZONE},
	{"2006", SV_PIECE_NUMBER, SV_TIME_YEAR},
	{"06", SV_PIECE_SHORT_YEAR, SV_TIME_YEAR},
	{"002", SV_PIECE_NUMBER, SV_TIME_YEAR_DAY},
	{"__2", SV_PIECE_NUMBER, SV_TIME_YEAR_DAY},
	{"15", SV_PIECE_NUMBER, SV_TIME_HOUR},
	{"01", SV_PIECE_NUMBER, SV_TIME_MONTH},
	{"1", SV_PIECE_NUMBER, SV_TIME_MONTH},
	{"02", SV_PIECE_NUMBER, SV_TIME_DAY},
	{"_2", SV_PIECE_NUMBER, SV_TIME_DAY},
	{"2", SV_PIECE_NUMBER, SV_TIME_DAY},
	{"03", SV_PIECE_HOUR_OF_12, SV_TIME_HOUR},
	{"3", SV_PIECE_HOUR_OF_12, SV_TIME_HOUR},
	{"04", SV_PIECE_NUMBER, SV_TIME_MINUTE},
	{"4", SV_PIECE_NUMBER, SV_TIME_MINUTE},
	{"05", SV_PIECE_NUMBER, SV_TIME_SECONDS},
	{"5", SV_PIECE_NUMBER, SV_TIME_SECONDS},
	{"PM", SV_PIECE_HALF_OF_DAY},
	{"pm", SV_PIECE_HALF_OF_DAY},
};

static size_t offset_length(struct sv_slice layout)
{
	static const char *const FORMS[] = {"070000", "07:00:00", "0700", "07:00", "07"};
	for (size_t i = 0; sv_byte_among(layout.data[0], "-Z") && i < SV_COUNT(FORMS); i++)
		if (sv_slice_starts(sv_slice_from(layout, 1), sv_slice_of(FORMS[i])))
			return 1 + sv_slice_of(FORMS[i]).length;
	return 0;
}

static size_t fraction_length(struct sv_slice layout)
{
	if (!sv_byte_among(layout.data[0], ".,"))
		return 0;
	size_t digits =
		sv_slice_span(sv_slice_from(layout, 1), sv_slice_at(layout, 1) == '9' ? "9" : "0");
	return digits && !sv_byte_among(sv_slice_at(layout, digits + 1), SV_DIGITS) ? digits + 1
										    : 0;
}

struct sv_layout_piece sv_layout_take(struct sv_slice *layout)
{
	if (offset_length(*layout))
		return (struct sv_layout_piece){SV_PIECE_OFFSET,
						sv_slice_take(layout, offset_length(*layout))};
	if (fraction_length(*layout))
		return (struct sv_layout_piece){SV_PIECE_FRACTION,
						sv_slice_take(layout, fraction_length(*layout))};
	bool before_year = sv_slice_starts(*layout, sv_slice_of("_2006"));
	for (size_t i = 0; !before_year && i < SV_COUNT(PIECES); i++) {
		struct sv_slice text = sv_slice_of(PIECES[i].text);
		char next = sv_slice_at(*layout, text.length);
		bool within_word = PIECES[i].type == SV_PIECE_NAME && text.length == 3 &&
				   next >= 'a' && next <= 'z';
		if (!within_word && sv_slice_skip(layout, text.data))
			return (struct sv_layout_piece){PIECES[i].type, text, PIECES[i].field};
	}
	return (struct sv_layout_piece){SV_PIECE_LITERAL, sv_slice_take(layout, 1)};
}

struct sv_slice sv_layout_name(struct sv_layout_piece piece, int64_t number)
{
	static const char *const MONTHS[] = {"January",   "February", "March",    "April",
					     "May",       "June",     "July",     "August",
					     "September", "October",  "November", "December"};
	static const char *const DAYS[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
					   "Thursday", "Friday", "Saturday"};
	struct sv_slice name = sv_slice_of(piece.field == SV_TIME_MONTH ? MONTHS[(number + 11) % 12]
									: DAYS[number % 7]);
	return piece.text.length == 3 ? sv_slice_part(name, 0, 3) : name;
}

struct sv_calendar sv_time_calendar(struct sv_go *go, const struct sv_time *time)
{
	if (time->seconds < -MAX_SECONDS || time->seconds > MAX_SECONDS)
		sv_go_raise(go, SV_LIMIT, "the time is more than a billion years away");
	time_t local = time->seconds + time->offset;
	struct tm parts = {0};
	gmtime_r(&local, &parts);
	return (struct sv_calendar){{parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
				     parts.tm_hour, parts.tm_min, parts.tm_sec, parts.tm_wday,
				     parts.tm_yday + 1}};
}

int64_t sv_calendar_seconds(const struct sv_calendar *calendar)
{
	const int64_t *fields = calendar->fields;
	return timegm(&(struct tm){
		.tm_year = (int)(fields[SV_TIME_YEAR] - 1900),
		.tm_mon = (int)(fields[SV_TIME_MONTH] - 1),
		.tm_mday = (int)fields[SV_TIME_DAY],
		.tm_hour = (int)fields[SV_TIME_HOUR],
		.tm_min = (int)fields[SV_TIME_MINUTE],
		.tm_sec = (int)fields[SV_TIME_SECONDS],
	});
}

static void write_offset(struct sv_go_writer *out, struct sv_slice form, int64_t offset)
{
	if (!offset && form.data[0] == 'Z') {
		sv_write_byte(out, 'Z');
		return;
	}
	sv_write_byte(out, offset <= -60 ? '-' : '+');
	sv_slice_take(&form, 1);
	for (int64_t unit = 3600; unit && form.length; unit /= 60) {
		sv_write_text(out, sv_slice_skip(&form, ":") ? ":" : "");
		sv_write_format(out, "%02lld", llabs(offset) / unit % 60);
		sv_slice_take(&form, 2);
	}
}

/* Nines leave out trailing zeros. */
static void write_fraction(struct sv_go_writer *out, struct sv_slice form, int64_t nanoseconds)
{
	char digits[24];
	snprintf(digits, sizeof(digits), "%09" PRId64, nanoseconds);
	int count = form.length > 9 ? 9 : (int)form.length - 1;
	while (form.data[1] == '9' && count && digits[count - 1] == '0')
		count--;
	if (count)
		sv_write_format(out, "%c%.*s", form.data[0], count, digits);
}

static void write_number(struct sv_go_writer *out, struct sv_layout_piece piece, int64_t number)
{
	if (piece.type == SV_PIECE_SHORT_YEAR)
		number = llabs(number) % 100;
	if (piece.type == SV_PIECE_HOUR_OF_12)
		number = (number + 11) % 12 + 1;
	sv_write_format(out, piece.text.data[0] == '_' ? "%*" PRId64 : "%.*" PRId64,
			(int)piece.text.length, number);
}

static void write_piece(struct sv_go_writer *out, struct sv_layout_piece piece,
			const struct sv_time *time, const int64_t *fields)
{
	static const char *const HALVES[2][2] = {{"am", "pm"}, {"AM", "PM"}};
	switch (piece.type) {
	case SV_PIECE_LITERAL:
		sv_write(out, piece.text);
		break;
	case SV_PIECE_NAME:
		sv_write(out, sv_layout_name(piece, fields[piece.field]));
		break;
	case SV_PIECE_HALF_OF_DAY:
		sv_write_text(out, HALVES[piece.text.data[0] == 'P'][fields[SV_TIME_HOUR] >= 12]);
		break;
	case SV_PIECE_ZONE:
		sv_write_text(out, time->zone);
		if (!*time->zone)
			write_offset(out, sv_slice_of("-0700"), time->offset);
		break;
	case SV_PIECE_OFFSET:
		write_offset(out, piece.text, time->offset);
		break;
	case SV_PIECE_FRACTION:
		write_fraction(out, piece.text, time->nanoseconds);
		break;
	default:
		write_number(out, piece, fields[piece.field]);
	}
}

void sv_time_write(struct sv_go_writer *out, struct sv_slice layout, const struct sv_time *time)
{
	struct sv_calendar calendar = sv_time_calendar(out->go, time);
	sv_go_charge(out->go, layout.length * SV_GO_STEP);
	while (layout.length)
		write_piece(out, sv_layout_take(&layout), time, calendar.fields);
}

static uint64_t take_unit(struct sv_slice *rest)
{
	static const struct {
		const char *name;
		uint64_t nanoseconds;
	} UNITS[] = {
		{"ns", 1},
		{"us", 1000},
		{"\u00B5s", 1000},
		{"\u03BCs", 1000},
		{"ms", 1000000},
		{"s", SV_TIME_SECOND},
		{"m", 60 * SV_TIME_SECOND},
		{"h", 3600 * SV_TIME_SECOND},
	};
	for (size_t i = 0; i < SV_COUNT(UNITS); i++)
		if (sv_slice_skip(rest, UNITS[i].name))
			return UNITS[i].nanoseconds;
	return 0;
}

static bool add_duration_term(struct sv_slice *rest, uint64_t *total)
{
	struct sv_slice whole = sv_slice_take(rest, sv_slice_span(*rest, SV_DIGITS));
	struct sv_slice fraction =
		sv_slice_take(rest, sv_slice_skip(rest, ".") ? sv_slice_span(*rest, SV_DIGITS) : 0);
	uint64_t unit = take_unit(rest);
	uint64_t count = 0;
	sv_go_parse_unsigned(whole, 10, &count);
	if (!unit || !(whole.length + fraction.length) || count > INT64_MAX / unit)
		return false;
	uint64_t numerator = 0;
	double scale = 1;
	for (size_t i = 0; i < fraction.length && i < 18; i++) {
		numerator = numerator * 10 + sv_digit_value(fraction.data[i]);
		scale *= 10;
	}
	*total += count * unit + (uint64_t)((double)numerator * ((double)unit / scale));
	return *total <= INT64_MAX;
}

bool sv_time_read_duration(struct sv_slice text, int64_t *duration)
{
	bool negative = !sv_slice_skip(&text, "+") && sv_slice_skip(&text, "-");
	uint64_t total = 0;
	*duration = 0;
	if (sv_slice_is(text, "0"))
		return true;
	do {
		if (!add_duration_term(&text, &total))
			return false;
	} while (text.length);
	*duration = negative ? -(int64_t)total : (int64_t)total;
	return true;
}

void sv_time_write_duration(struct sv_go_writer *out, int64_t duration)
{
	uint64_t magnitude = duration < 0 ? 0 - (uint64_t)duration : (uint64_t)duration;
	uint64_t seconds = magnitude / SV_TIME_SECOND;
	sv_write_text(out, duration < 0 ? "-" : "");
	if (magnitude && !seconds) {
		static const char *const UNITS[] = {"ns", "\u00B5s", "ms"};
		size_t unit = (size_t)(magnitude >= 1000) + (magnitude >= 1000000);
		for (size_t finer = unit; finer < SV_COUNT(UNITS); finer++)
			magnitude *= 1000;
		sv_write_format(out, "%" PRIu64, magnitude / SV_TIME_SECOND);
		write_fraction(out, sv_slice_of(".999999"), (int64_t)(magnitude % SV_TIME_SECOND));
		sv_write_text(out, UNITS[unit]);
		return;
	}
	if (seconds >= 3600)
		sv_write_format(out, "%" PRIu64 "h", seconds / 3600);
	if (seconds >= 60)
		sv_write_format(out, "%" PRIu64 "m", seconds / 60 % 60);
	sv_write_format(out, "%" PRIu64, seconds % 60);
	write_fraction(out, sv_slice_of(".999999999"), (int64_t)(magnitude % SV_TIME_SECOND));
	sv_write_byte(out, 's');
}
