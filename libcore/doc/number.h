/* Doubles, as Go prints them. */
#pragma once

#include "doc/json.h"

#define SV_NUMBER_TEXT_SIZE 40

/* The fewest digits that read back as the same double: it is D.DDD x 10^exponent. */
struct sv_digits {
	char digits[18];
	int exponent;
	bool negative;
};

/* `value` is finite. */
struct sv_digits sv_number_digits(double value);
/* As encoding/json: 1, 0.1, 1e-7, 1e+21. */
void sv_number_format_json(char text[SV_NUMBER_TEXT_SIZE], double value);
/* As strconv's shortest 'g': 0.1, 1e-07, 1.0000005e+06. */
void sv_number_format_general(char text[SV_NUMBER_TEXT_SIZE], double value);

/* What Go reads back after writing `value` as JSON: an integer if whole and within int64. */
json_t *sv_number_to_json(double value);
/* Does that to every real in a tree, in place. */
void sv_number_restore_integers(json_t *container);
