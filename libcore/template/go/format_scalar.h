/* One directive of Go's fmt package, applied to a single value. */
#pragma once

#include "template/go/value.h"

/* Such as %-8.3f. */
struct sv_directive {
	uint32_t verb;
	bool plus, minus, sharp, space, zero;
	bool go_syntax;   /* %#v */
	bool field_names; /* %+v */
	bool has_precision;
	size_t width;
	size_t precision;
};

/* Writes a bool, number or string; false if the verb does not suit it. */
bool sv_format_scalar(struct sv_go_writer *out, struct sv_directive directive,
		      struct sv_value value);
