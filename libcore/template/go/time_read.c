#include <string.h>
#include <strings.h>

#include "template/go/strconv.h"
#include "template/go/time.h"
#include "template/go/time_layout.h"

#define UNSTATED (-1)

struct time_reader {
	struct sv_slice layout;
	struct sv_slice rest;
	struct sv_calendar calendar;
	struct sv_time time;
	char half_of_day; /* 'a', 'p' or none */
	bool has_offset;
	bool is_utc; /* by a Z, which overrules an abbreviation */
};

static bool take_digits(struct sv_slice *rest, size_t least, size_t most, int64_t *number)
{
	size_t count = sv_slice_span(*rest, SV_DIGITS);
	return count >= least &&
	       !sv_go_parse_integer(sv_slice_take(rest, count < most ? count : most), 10, number);
}

static bool at_fraction(struct sv_slice rest)
{
	return sv_byte_among(sv_slice_at(rest, 0), ".,") &&
	       sv_byte_among(sv_slice_at(rest, 1), SV_DIGITS);
}

/* `wanted` is the number of digits, or 0 for as many as there are, even none. */
static bool read_fraction(struct time_reader *reader, size_t wanted)
{
	if (!at_fraction(reader->rest))
		return !wanted;
	sv_slice_take(&reader->rest, 1);
	size_t count = sv_slice_span(reader->rest, SV_DIGITS);
	if (count < wanted)
		return false;
	struct sv_slice digits = sv_slice_take(&reader->rest, wanted ? wanted : count);
	reader->time.nanoseconds = 0;
	for (size_t i = 0; i < 9; i++)
		reader->time.nanoseconds = reader->time.nanoseconds * 10 +
					   (i < digits.length ? sv_digit_value(digits.data[i]) : 0);
	return true;
}

static bool layout_has_fraction_next(struct sv_slice layout)
{
	enum sv_piece_type type = SV_PIECE_LITERAL;
	while (layout.length && type == SV_PIECE_LITERAL)
		type = sv_layout_take(&layout).type;
	return type == SV_PIECE_FRACTION;
}

static bool read_number(struct time_reader *reader, struct sv_layout_piece piece)
{
	static const int64_t MOST[SV_TIME_FIELDS] = {9999, 12, 99, 23, 59, 59, 0, 366};
	size_t width = piece.text.length;
	for (size_t i = 0; piece.text.data[i] == '_'; i++)
		sv_slice_skip(&reader->rest, " ");
	int64_t *number = &reader->calendar.fields[piece.field];
	bool fixed = piece.text.data[0] == '0' || piece.field == SV_TIME_YEAR;
	if (!take_digits(&reader->rest, fixed ? width : 1, width < 2 ? 2 : width, number) ||
	    *number > (piece.type == SV_PIECE_HOUR_OF_12 ? 12 : MOST[piece.field]))
		return false;
	if (piece.type == SV_PIECE_SHORT_YEAR)
		*number += *number >= 69 ? 1900 : 2000;
	if (piece.field == SV_TIME_SECONDS && !layout_has_fraction_next(reader->layout))
		read_fraction(reader, 0);
	return true;
}

static bool read_name(struct time_reader *reader, struct sv_layout_piece piece)
{
	for (int64_t number = 1; number <= 12; number++) {
		struct sv_slice name = sv_layout_name(piece, number);
		if (reader->rest.length >= name.length &&
		    strncasecmp(reader->rest.data, name.data, name.length) == 0) {
			reader->calendar.fields[piece.field] = number;
			sv_slice_take(&reader->rest, name.length);
			return true;
		}
	}
	return false;
}

static bool read_offset(struct time_reader *reader, struct sv_slice form)
{
	struct sv_slice *rest = &reader->rest;
	reader->has_offset = true;
	reader->time.offset = 0;
	if (sv_slice_take(&form, 1).data[0] == 'Z' && sv_slice_skip(rest, "Z")) {
		reader->is_utc = true;
		return true;
	}
	int64_t sign = sv_slice_skip(rest, "-") ? -1 : 1;
	if (sign > 0 && !sv_slice_skip(rest, "+"))
		return false;
	for (int64_t unit = 3600; form.length; unit /= 60) {
		int64_t count = 0;
		if ((sv_slice_skip(&form, ":") && !sv_slice_skip(rest, ":")) ||
		    !take_digits(rest, 2, 2, &count) || count > (unit == 3600 ? 24 : 60))
			return false;
		sv_slice_take(&form, 2);
		reader->time.offset += sign * count * unit;
	}
	return true;
}

/* The length of an abbreviation, of GMT+3 or of +03; 0 for anything else. */
static size_t zone_length(struct sv_slice text)
{
	static const char *const IRREGULAR[] = {"ChST", "MeST", "WITA"};
	for (size_t i = 0; i < SV_COUNT(IRREGULAR); i++)
		if (sv_slice_starts(text, sv_slice_of(IRREGULAR[i])))
			return 4;
	struct sv_slice rest = text;
	bool greenwich = sv_slice_skip(&rest, "GMT");
	int64_t hours = 0;
	if ((sv_slice_skip(&rest, "+") || sv_slice_skip(&rest, "-")) &&
	    take_digits(&rest, 1, 3, &hours) && hours <= 23)
		return text.length - rest.length;
	size_t capitals = sv_slice_span(text, SV_UPPERCASE);
	if (greenwich || capitals == 3 || sv_slice_starts(text, sv_slice_of("UTC")))
		return 3;
	return (capitals == 4 || capitals == 5) && text.data[capitals - 1] == 'T' ? capitals : 0;
}

static bool read_zone(struct time_reader *reader)
{
	struct sv_slice name = sv_slice_take(&reader->rest, zone_length(reader->rest));
	snprintf(reader->time.zone, sizeof(reader->time.zone), "%.*s", SV_SLICE_ARGS(name));
	return name.length >= 3;
}

static bool read_half_of_day(struct time_reader *reader, bool capitals)
{
	if (sv_slice_skip(&reader->rest, capitals ? "PM" : "pm"))
		reader->half_of_day = 'p';
	else if (sv_slice_skip(&reader->rest, capitals ? "AM" : "am"))
		reader->half_of_day = 'a';
	else
		return false;
	return true;
}

/* A run of spaces matches any other. */
static bool read_literal(struct time_reader *reader, char byte)
{
	if (byte != ' ')
		return reader->rest.length && sv_slice_take(&reader->rest, 1).data[0] == byte;
	sv_slice_take(&reader->layout, sv_slice_span(reader->layout, " "));
	return !reader->rest.length ||
	       sv_slice_take(&reader->rest, sv_slice_span(reader->rest, " ")).length > 0;
}

static bool read_piece(struct time_reader *reader, struct sv_layout_piece piece)
{
	switch (piece.type) {
	case SV_PIECE_LITERAL:
		return read_literal(reader, piece.text.data[0]);
	case SV_PIECE_NAME:
		return read_name(reader, piece);
	case SV_PIECE_HALF_OF_DAY:
		return read_half_of_day(reader, piece.text.data[0] == 'P');
	case SV_PIECE_ZONE:
		return read_zone(reader);
	case SV_PIECE_OFFSET:
		return read_offset(reader, piece.text);
	case SV_PIECE_FRACTION:
		return read_fraction(reader, piece.text.data[1] == '0' ? piece.text.length - 1 : 0);
	default:
		return read_number(reader, piece);
	}
}

/* False for a date that does not exist, or whose parts contradict each other. */
static bool settle_date(struct sv_go *go, struct time_reader *reader)
{
	const int64_t *stated = reader->calendar.fields;
	struct sv_calendar date = reader->calendar;
	int64_t *hour = &date.fields[SV_TIME_HOUR];
	if (reader->half_of_day && *hour <= 12)
		*hour = *hour % 12 + (reader->half_of_day == 'p' ? 12 : 0);
	bool by_year_day = stated[SV_TIME_YEAR_DAY] != UNSTATED;
	if (by_year_day || stated[SV_TIME_MONTH] == UNSTATED)
		date.fields[SV_TIME_MONTH] = 1;
	if (by_year_day || stated[SV_TIME_DAY] == UNSTATED)
		date.fields[SV_TIME_DAY] = by_year_day ? stated[SV_TIME_YEAR_DAY] : 1;
	reader->time.seconds = sv_calendar_seconds(&date);
	date = sv_time_calendar(go, &(struct sv_time){.seconds = reader->time.seconds});
	for (enum sv_time_field field = SV_TIME_YEAR; field <= SV_TIME_DAY; field++)
		if (stated[field] != UNSTATED && stated[field] != date.fields[field])
			return false;
	return true;
}

static void settle_zone(struct time_reader *reader)
{
	struct sv_time *time = &reader->time;
	struct sv_slice hours = sv_slice_of(time->zone);
	if (reader->is_utc || sv_slice_is(hours, "UTC"))
		time->offset = 0;
	time->seconds -= time->offset;
	if (reader->is_utc || (!*time->zone && !time->offset))
		memcpy(time->zone, "UTC", sizeof("UTC"));
	/* Go takes the clock of GMT+3 for UTC, and only shows it shifted. */
	if (!reader->has_offset && sv_slice_skip(&hours, "GMT") &&
	    !sv_go_parse_integer(hours, 10, &time->offset))
		time->offset *= 3600;
}

bool sv_time_read(struct sv_go *go, struct sv_slice layout, struct sv_slice text,
		  struct sv_time *time)
{
	struct time_reader reader = {
		.layout = layout,
		.rest = text,
		.calendar = {{[SV_TIME_MONTH] = UNSTATED,
			      [SV_TIME_DAY] = UNSTATED,
			      [SV_TIME_YEAR_DAY] = UNSTATED}},
	};
	while (reader.layout.length) {
		sv_go_charge(go, SV_GO_STEP + reader.rest.length / 8);
		if (!read_piece(&reader, sv_layout_take(&reader.layout)))
			return false;
	}
	if (reader.rest.length || !settle_date(go, &reader))
		return false;
	settle_zone(&reader);
	*time = reader.time;
	return true;
}
