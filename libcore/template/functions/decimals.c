/* addf and its kin, which Sprig computes in decimal: 0.1 + 0.2 is 0.3. */
#include <math.h>
#include <openssl/bn.h>
#include <openssl/crypto.h>

#include "base/text.h"
#include "doc/number.h"
#include "template/functions/functions.h"

#define QUOTIENT_PLACES 16

/* coefficient x 10^exponent */
struct decimal {
	BIGNUM *coefficient;
	long exponent;
};

struct calculator {
	struct sv_go *go;
	BN_CTX *context;
	struct decimal total;
	struct decimal operand;
	BIGNUM *remainder;
};

static void release_context(void *context)
{
	BN_CTX_end(context);
	BN_CTX_free(context);
}

static void load(struct sv_go *go, struct decimal *decimal, double number)
{
	if (!isfinite(number))
		sv_go_fail(go, "cannot compute with NaN or infinity");
	struct sv_digits digits = sv_number_digits(number);
	BN_dec2bn(&decimal->coefficient, digits.digits);
	BN_set_negative(decimal->coefficient, digits.negative);
	decimal->exponent = digits.exponent + 1 - (long)strlen(digits.digits);
}

static void charge_for(struct sv_go *go, const struct decimal *decimal)
{
	sv_go_charge(go, SV_GO_STEP + (size_t)BN_num_bytes(decimal->coefficient));
}

/* Spells the same number with an exponent of at most `exponent`. */
static void lower_exponent(struct sv_go *go, struct decimal *decimal, long exponent)
{
	for (; decimal->exponent > exponent; decimal->exponent--) {
		charge_for(go, decimal);
		BN_mul_word(decimal->coefficient, 10);
	}
}

/* Rounds half away from zero. */
static void divide(struct calculator *calculator)
{
	struct decimal *total = &calculator->total;
	struct decimal *divisor = &calculator->operand;
	if (BN_is_zero(divisor->coefficient))
		sv_go_fail(calculator->go, "decimal division by 0");
	lower_exponent(calculator->go, total, divisor->exponent - QUOTIENT_PLACES);
	lower_exponent(calculator->go, divisor, total->exponent + QUOTIENT_PLACES);
	bool negative = BN_is_negative(total->coefficient) != BN_is_negative(divisor->coefficient);
	BN_div(total->coefficient, calculator->remainder, total->coefficient, divisor->coefficient,
	       calculator->context);
	BN_lshift1(calculator->remainder, calculator->remainder);
	if (BN_ucmp(calculator->remainder, divisor->coefficient) >= 0)
		(negative ? BN_sub_word : BN_add_word)(total->coefficient, 1);
	total->exponent = -QUOTIENT_PLACES;
}

static void apply(struct calculator *calculator, int operation, double number)
{
	struct decimal *total = &calculator->total;
	struct decimal *operand = &calculator->operand;
	load(calculator->go, operand, operation == '-' ? -number : number);
	charge_for(calculator->go, total);
	if (operation == '/') {
		divide(calculator);
	} else if (operation == '*') {
		BN_mul(total->coefficient, total->coefficient, operand->coefficient,
		       calculator->context);
		total->exponent += operand->exponent;
	} else {
		lower_exponent(calculator->go, total, operand->exponent);
		lower_exponent(calculator->go, operand, total->exponent);
		BN_add(total->coefficient, total->coefficient, operand->coefficient);
	}
}

static struct sv_value fold_decimals(const struct sv_go_call *call)
{
	BN_CTX *context = BN_CTX_new();
	BN_CTX_start(context);
	sv_go_defer(call->go, release_context, context);
	struct calculator calculator = {call->go,
					context,
					{BN_CTX_get(context)},
					{BN_CTX_get(context)},
					BN_CTX_get(context)};
	load(call->go, &calculator.total, call->count ? sv_cast_float(call->go, call->args[0]) : 0);
	if (call->function->variant == 1)
		apply(&calculator, '+', 1);
	for (size_t i = 1; i < call->count; i++)
		apply(&calculator, call->function->variant, sv_cast_float(call->go, call->args[i]));

	size_t size = (size_t)BN_num_bytes(calculator.total.coefficient);
	sv_go_charge(call->go, 32 * SV_GO_STEP + size * size / 8);
	char *digits = BN_bn2dec(calculator.total.coefficient);
	sv_auto_free char *text = sv_format("%se%ld", digits, calculator.total.exponent);
	OPENSSL_free(digits);
	return sv_float(strtod(text, NULL));
}

/* The variant is the operation, or 1 for adding one. */
const struct sv_function sv_decimal_functions[] = {
	{"addf", "a*", fold_decimals, SV_READS, '+'},
	{"add1f", "a", fold_decimals, SV_READS, 1},
	{"subf", "aa*", fold_decimals, SV_READS, '-'},
	{"mulf", "aa*", fold_decimals, SV_READS, '*'},
	{"divf", "aa*", fold_decimals, SV_READS, '/'},
	{0},
};
