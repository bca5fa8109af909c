#include "doc/yaml_scalar.h"

#include <errno.h>
#include <math.h>

#include "base/clock.h"
#include "base/text.h"

static const char *skip_sign(const char *text)
{
	return text + (*text == '+' || *text == '-');
}

/* Go's integer literals: 0x1F, 0o17, 0b11, 0644. */
static bool resolve_integer(const char *text, struct sv_scalar *scalar)
{
	const char *digits = skip_sign(text);
	int base = *digits == '0' ? 8 : 10;
	if (*digits == '0' && digits[1] && strchr("xXoObB", digits[1])) {
		base = strchr("xX", digits[1]) ? 16 : strchr("oO", digits[1]) ? 8 : 2;
		digits += 2;
	}
	size_t count = strspn(digits, base == 16  ? SV_DIGITS "abcdefABCDEF"
				      : base == 2 ? "01"
						  : SV_DIGITS);
	char *end = NULL;
	errno = 0;
	uint64_t size = strtoull(digits, &end, base);
	bool negative = *text == '-';
	if (count == 0 || digits[count] || *end || errno)
		return false;
	if (size <= (uint64_t)INT64_MAX + negative)
		*scalar = (struct sv_scalar){SV_SCALAR_INTEGER, (int64_t)(negative ? -size : size)};
	else if (skip_sign(text) == text)
		*scalar = (struct sv_scalar){SV_SCALAR_REAL, .real = (double)size};
	return scalar->type != SV_SCALAR_STRING;
}

static struct sv_scalar resolve_number(const char *text)
{
	struct sv_scalar scalar = {SV_SCALAR_STRING};
	size_t length = strspn(text, SV_DIGITS "abcdefABCDEFxXoO+-._");
	if (text[length])
		return scalar;
	sv_auto_free char *bare = sv_alloc(length + 1, 1);
	size_t count = 0;
	for (size_t i = 0; i < length; i++) {
		if (text[i] != '_')
			bare[count++] = text[i];
		else if (*text == '.' &&
			 !(strspn(text + i - 1, SV_DIGITS) && strspn(text + i + 1, SV_DIGITS)))
			return scalar;
	}
	if (resolve_integer(bare, &scalar) || bare[strspn(bare, SV_DIGITS "+-.eE")])
		return scalar;
	char *end = NULL;
	scalar.real = strtod(bare, &end);
	if (end != bare && !*end && isfinite(scalar.real))
		scalar.type = SV_SCALAR_REAL;
	return scalar;
}

struct sv_scalar sv_scalar_resolve(const char *text)
{
	if (!strchr("yYnNtTfFoO~+-." SV_DIGITS, *text))
		return (struct sv_scalar){SV_SCALAR_STRING};
	if (sv_one_of(skip_sign(text), ".inf", ".Inf", ".INF"))
		return (struct sv_scalar){SV_SCALAR_REAL,
					  .real = *text == '-' ? -INFINITY : INFINITY};
	if (sv_one_of(text, ".nan", ".NaN", ".NAN"))
		return (struct sv_scalar){SV_SCALAR_REAL, .real = NAN};
	if (*text && strchr("+-." SV_DIGITS, *text))
		return resolve_number(text);
	if (sv_one_of(text, "", "~", "null", "Null", "NULL"))
		return (struct sv_scalar){SV_SCALAR_NULL};
	if (sv_one_of(text, "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On",
		      "ON"))
		return (struct sv_scalar){SV_SCALAR_BOOLEAN, 1};
	if (sv_one_of(text, "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off",
		      "OFF"))
		return (struct sv_scalar){SV_SCALAR_BOOLEAN, 0};
	return (struct sv_scalar){SV_SCALAR_STRING};
}

/* Takes one of `separators`, then a number of one or two digits. */
static bool take_field(const char **text, const char *separators, int *field)
{
	size_t digits = **text && strchr(separators, **text) ? strspn(*text + 1, SV_DIGITS) : 0;
	if (digits != 1 && digits != 2)
		return false;
	*field = (int)strtol(*text + 1, NULL, 10);
	*text += 1 + digits;
	return true;
}

static bool is_timestamp(const char *text)
{
	if (strspn(text, SV_DIGITS) != 4)
		return false;
	const char *rest = text + 4;
	int month = 0, day = 0, hour = 0, minute = 0, second = 0;
	if (!take_field(&rest, "-", &month) || !take_field(&rest, "-", &day))
		return false;
	bool has_zone = *rest == 'T' || *rest == 't';
	if (*rest && !(take_field(&rest, "Tt ", &hour) && take_field(&rest, ":", &minute) &&
		       take_field(&rest, ":", &second)))
		return false;
	sv_auto_free char *regular =
		sv_format("%.4s-%02d-%02dT%02d:%02d:%02d%s%s", text, month, day, hour, minute,
			  second, rest, has_zone ? "" : "Z");
	return sv_time_parse(regular, &(int64_t){0});
}

/* 1:30 is a number to other YAML 1.1 readers. */
static bool is_base_60(const char *text)
{
	text = skip_sign(text);
	if (!strspn(text, SV_DIGITS))
		return false;
	text += strspn(text, SV_DIGITS "_");
	int field = 0;
	do {
		if (!take_field(&text, ":", &field) || field >= 60)
			return false;
	} while (*text == ':');
	if (*text == '.')
		text += 1 + strspn(text + 1, SV_DIGITS "_");
	return !*text;
}

bool sv_scalar_is_look_alike(const char *text)
{
	return sv_scalar_resolve(text).type != SV_SCALAR_STRING || is_timestamp(text) ||
	       is_base_60(text);
}
