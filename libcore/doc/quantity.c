#include "doc/quantity.h"

#include <math.h>

#include "base/text.h"
#include "doc/json_text.h"

#define MAX_EXPONENT_DIGITS 4
/* The API server rounds up to whole nanos. */
#define SMALLEST_EXPONENT (-9)

/* digits x 10^exponent */
struct quantity {
	unsigned __int128 digits;
	long exponent;
	bool negative;
};

static bool apply_suffix(struct quantity *quantity, const char *suffix)
{
	static const char decimal[] = "num kMGTPE";
	static const char binary[] = "KMGTPE";
	if (!*suffix)
		return true;
	const char *found = strchr(decimal, *suffix);
	if (found && *suffix != ' ' && !suffix[1]) {
		quantity->exponent += SMALLEST_EXPONENT + 3 * (found - decimal);
		return true;
	}
	found = strchr(binary, *suffix);
	if (found && sv_equal(suffix + 1, "i"))
		return !__builtin_mul_overflow(
			quantity->digits, 1ULL << (10 * (found - binary + 1)), &quantity->digits);
	const char *power = suffix + 1 + (suffix[1] == '+' || suffix[1] == '-');
	size_t length = strspn(power, SV_DIGITS);
	if (!strchr("eE", *suffix) || !length || length > MAX_EXPONENT_DIGITS || power[length])
		return false;
	quantity->exponent += strtol(suffix + 1, NULL, 10);
	return true;
}

static void normalize(struct quantity *quantity)
{
	bool inexact = false;
	for (; quantity->exponent < SMALLEST_EXPONENT; quantity->exponent++, quantity->digits /= 10)
		inexact |= quantity->digits % 10 != 0;
	quantity->digits += inexact;
	if (!quantity->digits)
		*quantity = (struct quantity){0};
	for (; quantity->digits && quantity->digits % 10 == 0; quantity->digits /= 10)
		quantity->exponent++;
}

static bool parse(const json_t *value, struct quantity *quantity)
{
	sv_auto_free char *spelt = json_is_number(value) ? sv_json_dump(value, SV_JSON_GO)
							 : sv_trim(sv_json_text_peek(value));
	*quantity = (struct quantity){.negative = *spelt == '-'};
	const char *at = spelt + (*spelt == '-' || *spelt == '+');
	bool in_fraction = false;
	size_t count = 0;
	for (; (*at >= '0' && *at <= '9') || (*at == '.' && !in_fraction); at++) {
		if (*at == '.') {
			in_fraction = true;
			continue;
		}
		if (quantity->digits >> 120)
			return false;
		quantity->digits = quantity->digits * 10 + (unsigned)(*at - '0');
		quantity->exponent -= in_fraction;
		count++;
	}
	if (!count || !apply_suffix(quantity, at))
		return false;
	normalize(quantity);
	return true;
}

bool sv_quantity_equal(const json_t *left, const json_t *right)
{
	struct quantity first;
	struct quantity second;
	return parse(left, &first) && parse(right, &second) && first.digits == second.digits &&
	       first.exponent == second.exponent && first.negative == second.negative;
}

bool sv_quantity_less(const json_t *left, const json_t *right)
{
	struct quantity first;
	struct quantity second;
	return parse(left, &first) && parse(right, &second) && !first.negative &&
	       !second.negative && !sv_quantity_equal(left, right) &&
	       (double)first.digits * pow(10, (double)(first.exponent - second.exponent)) <
		       (double)second.digits;
}
