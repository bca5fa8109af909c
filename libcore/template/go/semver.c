#include "template/go/semver.h"

#include "base/text.h"
#include "template/go/strconv.h"

#define MAX_VERSION_BYTES 256
#define MAX_CONSTRAINT_BYTES 512
#define MAX_ALTERNATIVES 32
#define SPACES " \t\n\f\r"

struct constraint {
	const char *operation;
	struct sv_semver version;
};

static bool take_identifiers(struct sv_slice *rest, const char *mark, struct sv_slice *taken)
{
	*taken = sv_slice_of("");
	if (!sv_slice_skip(rest, mark))
		return true;
	*taken = sv_slice_take(rest, sv_slice_span(*rest, SV_ALPHANUMERIC "-."));
	struct sv_slice left = *taken;
	for (bool more = true; more;) {
		struct sv_slice part;
		more = sv_slice_cut(&left, ".", &part);
		bool padded = part.length > 1 && part.data[0] == '0' &&
			      sv_slice_span(part, SV_DIGITS) == part.length;
		if (!part.length || (padded && *mark == '-'))
			return false;
	}
	return true;
}

static bool take_version(struct sv_slice *rest, const char *digits, struct sv_semver *into)
{
	*into = (struct sv_semver){.original = *rest};
	sv_slice_skip(rest, "v");
	for (size_t i = 0; i < SV_SEMVER_NUMBERS && (!i || sv_slice_skip(rest, ".")); i++) {
		struct sv_slice number = sv_slice_take(rest, sv_slice_span(*rest, digits));
		bool wildcard = number.length == 1 && sv_byte_among(number.data[0], "xX*");
		if (number.length && (wildcard || into->stated < i))
			continue;
		if (sv_go_parse_unsigned(number, 10, &into->numbers[i]) != SV_PARSED)
			return false;
		into->stated++;
	}
	return take_identifiers(rest, "-", &into->prerelease) &&
	       take_identifiers(rest, "+", &into->metadata);
}

bool sv_semver_read(struct sv_slice text, struct sv_semver *version)
{
	return text.length <= MAX_VERSION_BYTES && take_version(&text, SV_DIGITS, version) &&
	       !text.length;
}

struct sv_semver sv_semver_parse(struct sv_go *go, struct sv_slice text)
{
	struct sv_semver version;
	if (!sv_semver_read(text, &version))
		sv_go_fail(go, "invalid semantic version");
	return version;
}

static int compare_numbers(uint64_t left, uint64_t right)
{
	return (left > right) - (left < right);
}

static int compare_prereleases(struct sv_slice left, struct sv_slice right)
{
	int order = 0;
	while (!order && left.length && right.length) {
		struct sv_slice parts[2];
		uint64_t numbers[2];
		sv_slice_cut(&left, ".", &parts[0]);
		sv_slice_cut(&right, ".", &parts[1]);
		bool left_word = sv_go_parse_unsigned(parts[0], 10, &numbers[0]) != SV_PARSED;
		bool right_word = sv_go_parse_unsigned(parts[1], 10, &numbers[1]) != SV_PARSED;
		if (left_word != right_word)
			return left_word ? 1 : -1;
		order = left_word ? sv_slice_compare(parts[0], parts[1])
				  : compare_numbers(numbers[0], numbers[1]);
	}
	return order ? order : compare_numbers(left.length, right.length);
}

static int compare_first(const struct sv_semver *left, const struct sv_semver *right, size_t count)
{
	int order = 0;
	for (size_t i = 0; !order && i < count; i++)
		order = compare_numbers(left->numbers[i], right->numbers[i]);
	return order;
}

int sv_semver_compare(const struct sv_semver *left, const struct sv_semver *right)
{
	int order = compare_first(left, right, SV_SEMVER_NUMBERS);
	if (order)
		return order;
	if (!left->prerelease.length || !right->prerelease.length)
		return compare_numbers(right->prerelease.length, left->prerelease.length);
	return compare_prereleases(left->prerelease, right->prerelease);
}

/* How many leading numbers ~ holds still. A bare wildcard and 0.0.0 hold none. */
static size_t fixed_by_tilde(const struct constraint *constraint)
{
	if (constraint->version.stated == 1 || constraint->version.stated == 2)
		return constraint->version.stated;
	return compare_first(&constraint->version, &(struct sv_semver){0}, SV_SEMVER_NUMBERS) ? 2
											      : 0;
}

static size_t fixed_by_caret(const struct constraint *constraint)
{
	if (constraint->version.numbers[SV_SEMVER_MAJOR] || constraint->version.stated == 1)
		return 1;
	return constraint->version.numbers[SV_SEMVER_MINOR] || constraint->version.stated == 2 ? 2
											       : 3;
}

static bool holds(const struct constraint *constraint, const struct sv_semver *version)
{
	const char *operation = constraint->operation;
	const struct sv_semver *bound = &constraint->version;
	size_t stated = constraint->version.stated;
	int order = sv_semver_compare(version, bound);
	int loose = stated == 1 || stated == 2 ? compare_first(version, bound, stated) : order;
	if (sv_equal(operation, "<"))
		return order < 0;
	if (sv_equal(operation, ">"))
		return loose > 0;
	if (sv_one_of(operation, ">=", "=>"))
		return order >= 0;
	if (sv_one_of(operation, "<=", "=<"))
		return (stated ? loose : compare_first(version, bound, 2)) <= 0;
	if (sv_equal(operation, "!="))
		return loose ||
		       (stated == 2 && !sv_slice_equal(version->prerelease, bound->prerelease));
	if (*operation == '^')
		return order >= 0 && !compare_first(version, bound, fixed_by_caret(constraint));
	if (*operation != '~' && stated == SV_SEMVER_NUMBERS)
		return order == 0;
	return order >= 0 && !compare_first(version, bound, fixed_by_tilde(constraint));
}

static bool skip_spaces(struct sv_slice *rest)
{
	return sv_slice_take(rest, sv_slice_span(*rest, SPACES)).length > 0;
}

static const char *take_operation(struct sv_slice *rest)
{
	static const char *const OPERATIONS[] = {"!=", ">=", "=>", "<=", "=<", "~>",
						 "=",  ">",  "<",  "~",  "^"};
	for (size_t i = 0; i < SV_COUNT(OPERATIONS); i++)
		if (sv_slice_skip(rest, OPERATIONS[i]))
			return OPERATIONS[i];
	return "";
}

/* A prerelease satisfies only a group that names one. */
static bool satisfies_all(struct sv_go *go, const struct sv_semver *version, struct sv_slice rest)
{
	bool satisfied = true;
	bool admitted = !version->prerelease.length;
	bool ends_range = false;
	bool may_start_range = true;
	for (bool more = true; more;) {
		skip_spaces(&rest);
		struct constraint constraint = {.operation =
							ends_range ? "<=" : take_operation(&rest)};
		skip_spaces(&rest);
		bool valid = take_version(&rest, SV_DIGITS "xX*", &constraint.version);
		bool ended_range = ends_range;
		bool spaced = skip_spaces(&rest) || ended_range;
		ends_range = spaced && may_start_range && !*constraint.operation &&
			     sv_slice_skip(&rest, "- ");
		if (ends_range)
			constraint.operation = ">=";
		bool comma = !ends_range && sv_slice_skip(&rest, ",");
		may_start_range = comma || ended_range;
		more = ends_range || comma || rest.length;
		if (!valid || (more && !spaced && !comma))
			sv_go_fail(go, "improper constraint");
		satisfied &= holds(&constraint, version);
		admitted |= constraint.version.prerelease.length > 0;
	}
	return satisfied && admitted;
}

bool sv_semver_satisfies(struct sv_go *go, const struct sv_semver *version,
			 struct sv_slice constraints)
{
	bool satisfied = false;
	size_t alternatives = 0;
	for (bool more = true; more;) {
		if (constraints.length > MAX_CONSTRAINT_BYTES || ++alternatives > MAX_ALTERNATIVES)
			sv_go_fail(go, "the constraint is too long");
		struct sv_slice group;
		more = sv_slice_cut(&constraints, "||", &group);
		satisfied |= satisfies_all(go, version, group);
	}
	return satisfied;
}
