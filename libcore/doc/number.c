#include "doc/number.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Up to here every whole double prints as its exact value. */
#define EXACT_INTEGERS 0x1p53

/*
 * Whether the digits in `text` parse as `size`. Doubles lie further apart above a power of two, so
 * there the last digit is raised by one if that makes them do so.
 */
static bool reads_back(char *text, double size)
{
	double nearest = strtod(text, NULL);
	char *last_digit = strchr(text, 'e') - 1;
	if (nearest >= size || *last_digit == '9' || frexp(size, &(int){0}) != 0.5)
		return nearest == size;
	++*last_digit;
	if (strtod(text, NULL) == size)
		return true;
	--*last_digit;
	return false;
}

struct sv_digits sv_number_digits(double value)
{
	struct sv_digits result = {.negative = signbit(value) != 0};
	double size = fabs(value);
	char text[SV_NUMBER_TEXT_SIZE];
	/* Any shorter form of a normal double is its 15-digit form less the trailing zeros. */
	for (int digits = size < DBL_MIN ? 1 : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
		snprintf(text, sizeof(text), "%.*e", digits - 1, size);
		if (reads_back(text, size))
			break;
	}
	size_t count = 0;
	const char *at = text;
	for (; *at != 'e'; at++)
		if (*at >= '0' && *at <= '9')
			result.digits[count++] = *at;
	while (count > 1 && result.digits[count - 1] == '0')
		result.digits[--count] = '\0';
	result.exponent = (int)strtol(at + 1, NULL, 10);
	return result;
}

static void format_positional(char *text, const struct sv_digits *number)
{
	int count = (int)strlen(number->digits);
	int last_place = number->exponent - count + 1;
	if (number->negative)
		*text++ = '-';
	for (int place = number->exponent > 0 ? number->exponent : 0;
	     place >= 0 || place >= last_place; place--) {
		if (place == -1)
			*text++ = '.';
		int index = number->exponent - place;
		*text++ = (char)(index >= 0 && index < count ? number->digits[index] : '0');
	}
	*text = '\0';
}

static void format_scientific(char *text, const struct sv_digits *number, int exponent_digits)
{
	snprintf(text, SV_NUMBER_TEXT_SIZE, "%s%c%s%se%+.*d", number->negative ? "-" : "",
		 number->digits[0], number->digits[1] ? "." : "", number->digits + 1,
		 exponent_digits, number->exponent);
}

void sv_number_format_json(char text[SV_NUMBER_TEXT_SIZE], double value)
{
	struct sv_digits number = sv_number_digits(value);
	if (number.exponent < -6 || number.exponent >= 21)
		format_scientific(text, &number, 1);
	else
		format_positional(text, &number);
}

void sv_number_format_general(char text[SV_NUMBER_TEXT_SIZE], double value)
{
	struct sv_digits number = sv_number_digits(value);
	if (number.exponent < -4 || number.exponent >= 6)
		format_scientific(text, &number, 2);
	else
		format_positional(text, &number);
}

json_t *sv_number_to_json(double value)
{
	if (value != trunc(value) || fabs(value) > 0x1p63)
		return json_real(value);
	if (fabs(value) <= EXACT_INTEGERS)
		return json_integer((json_int_t)value);
	char text[SV_NUMBER_TEXT_SIZE];
	sv_number_format_json(text, value);
	errno = 0;
	long long integer = strtoll(text, NULL, 10);
	return errno ? json_real(value) : json_integer(integer);
}

void sv_number_restore_integers(json_t *container)
{
	for (size_t i = 0; i < json_array_size(container); i++) {
		json_t *item = json_array_get(container, i);
		if (json_is_real(item))
			json_array_set_new(container, i, sv_number_to_json(json_real_value(item)));
		else
			sv_number_restore_integers(item);
	}
	for (void *at = json_object_iter(container); at;
	     at = json_object_iter_next(container, at)) {
		json_t *item = json_object_iter_value(at);
		if (json_is_real(item))
			json_object_iter_set_new(container, at,
						 sv_number_to_json(json_real_value(item)));
		else
			sv_number_restore_integers(item);
	}
}
