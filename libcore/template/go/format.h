/* Go's fmt package. */
#pragma once

#include "template/go/value.h"

/* One directive, such as %-8.3f. */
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
bool sv_format_scalar(struct sv_writer *out, struct sv_directive directive, struct sv_value value);

/* As %v. */
void sv_go_print_value(struct sv_writer *out, struct sv_value value);
/* A string as it is, and anything else as %v. */
struct sv_value sv_go_to_string(struct sv_go *go, struct sv_value value);
void sv_go_print(struct sv_writer *out, const struct sv_value *values, size_t count);
void sv_go_printf(struct sv_writer *out, struct sv_slice format, const struct sv_value *values,
		  size_t count);
/* Escapes as text/template's html does or, with `strict`, as html/template does. */
void sv_go_escape_html(struct sv_writer *out, struct sv_slice text, bool strict);
