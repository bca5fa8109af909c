/* What a plain scalar means in go-yaml v2, which reads YAML 1.1 with a few twists. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum sv_scalar_type {
	SV_SCALAR_STRING,
	SV_SCALAR_NULL,
	SV_SCALAR_BOOLEAN,
	SV_SCALAR_INTEGER,
	SV_SCALAR_REAL, /* may be infinite or NaN */
};

struct sv_scalar {
	enum sv_scalar_type type;
	int64_t integer; /* also a boolean's 0 or 1 */
	double real;
};

struct sv_scalar sv_scalar_resolve(const char *text);
/* Whether Go's writer quotes this string because it looks like another type. */
bool sv_scalar_is_look_alike(const char *text);
