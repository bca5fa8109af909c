/* The pieces of a layout such as "2006-01-02T15:04:05Z07:00". */
#pragma once

#include "template/go/time.h"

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

struct sv_piece {
	enum sv_piece_type type;
	struct sv_slice text;
	enum sv_time_field field;
};

/* `layout` is not empty. */
struct sv_piece sv_layout_take(struct sv_slice *layout);
/* The month or weekday `number`, as long as a piece of type SV_PIECE_NAME wants it. */
struct sv_slice sv_layout_name(struct sv_piece piece, int64_t number);
