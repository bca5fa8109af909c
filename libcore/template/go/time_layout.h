/* The pieces of a layout such as "2006-01-02T15:04:05Z07:00". */
#pragma once

#include "template/go/slice.h"

enum sv_time_field {
	SV_TIME_YEAR,
	SV_TIME_MONTH,
	SV_TIME_DAY,
	SV_TIME_HOUR,
	SV_TIME_MINUTE,
	SV_TIME_SECONDS,
	SV_TIME_WEEKDAY,
	SV_TIME_YEAR_DAY,
	SV_TIME_FIELDS,
};

enum sv_piece_type {
	SV_PIECE_LITERAL, /* one byte */
	SV_PIECE_NUMBER,
	SV_PIECE_SHORT_YEAR,
	SV_PIECE_HOUR_OF_12,
	SV_PIECE_NAME,
	SV_PIECE_HALF_OF_DAY,
	SV_PIECE_ZONE,
	SV_PIECE_OFFSET,
	SV_PIECE_FRACTION,
};

struct sv_layout_piece {
	enum sv_piece_type type;
	struct sv_slice text;
	enum sv_time_field field;
};

/* `layout` is not empty. */
struct sv_layout_piece sv_layout_take(struct sv_slice *layout);
/* The month or weekday `number`, as long as a piece of type SV_PIECE_NAME wants it. */
struct sv_slice sv_layout_name(struct sv_layout_piece piece, int64_t number);
