/* Go's fmt package. */
#pragma once

#include "template/go/value.h"

/* As %v. */
void sv_go_print_value(struct sv_go_writer *out, struct sv_value value);
/* A string as it is, and anything else as %v. */
struct sv_value sv_go_to_string(struct sv_go *go, struct sv_value value);
void sv_go_printf(struct sv_go_writer *out, struct sv_slice format, const struct sv_value *values,
		  size_t count);
/* Escapes as text/template's html does or, with `strict`, as html/template does. */
void sv_go_escape_html(struct sv_go_writer *out, struct sv_slice text, bool strict);
