#include "cel/types.h"

/* What a guess was before, to take back a match that fails half way. */
struct sv_cel_revision {
	struct sv_cel_revision *earlier;
	struct sv_cel_type *type;
	struct sv_cel_type *guess;
};

static size_t part_count(const struct sv_cel_type *type)
{
	return type->parts[1] ? 2 : type->parts[0] != NULL;
}

struct sv_cel_type *sv_cel_type(struct sv_cel_typing *typing, enum sv_cel_kind kind,
				struct sv_cel_type *first, struct sv_cel_type *second)
{
	struct sv_cel_type *type = sv_go_new(typing->go, struct sv_cel_type);
	*type = (struct sv_cel_type){kind, {first, second}};
	return type;
}

struct sv_cel_type *sv_cel_type_settle(struct sv_cel_typing *typing, struct sv_cel_type *type)
{
	if (!type || (!type->guess && !type->parts[0]))
		return type;
	sv_cel_enter(typing->go);
	type = type->guess
		       ? sv_cel_type_settle(typing, type->guess)
		       : sv_cel_type(typing, type->kind, sv_cel_type_settle(typing, type->parts[0]),
				     sv_cel_type_settle(typing, type->parts[1]));
	sv_go_leave(typing->go);
	return type;
}

bool sv_cel_types_equal(struct sv_cel_typing *typing, const struct sv_cel_type *left,
			const struct sv_cel_type *right)
{
	sv_cel_enter(typing->go);
	bool equal = left->kind == right->kind && (left == right || left->kind != SV_CEL_UNSETTLED);
	for (size_t i = 0; i < part_count(left); i++)
		equal = equal && sv_cel_types_equal(typing, left->parts[i], right->parts[i]);
	sv_go_leave(typing->go);
	return equal;
}

static bool contains(struct sv_cel_typing *typing, const struct sv_cel_type *whole,
		     const struct sv_cel_type *part)
{
	sv_cel_enter(typing->go);
	bool found = whole == part || (whole->guess && contains(typing, whole->guess, part));
	for (size_t i = 0; i < part_count(whole); i++)
		found = found || contains(typing, whole->parts[i], part);
	sv_go_leave(typing->go);
	return found;
}

static bool covers(struct sv_cel_typing *typing, const struct sv_cel_type *wide,
		   const struct sv_cel_type *narrow)
{
	if (wide->kind == SV_CEL_DYN || wide->kind == SV_CEL_UNSETTLED)
		return true;
	sv_cel_enter(typing->go);
	bool covered = wide->kind == narrow->kind;
	for (size_t i = 0; i < part_count(wide); i++)
		covered = covered && covers(typing, wide->parts[i], narrow->parts[i]);
	sv_go_leave(typing->go);
	return covered;
}

static struct sv_cel_type *wider(struct sv_cel_typing *typing, struct sv_cel_type *left,
				 struct sv_cel_type *right)
{
	return covers(typing, left, right) ? left : right;
}

/* No type may be guessed to contain itself. */
static bool revise(struct sv_cel_typing *typing, struct sv_cel_type *type,
		   struct sv_cel_type *guess)
{
	if (contains(typing, guess, type))
		return false;
	struct sv_cel_revision *revision = sv_go_new(typing->go, struct sv_cel_revision);
	*revision = (struct sv_cel_revision){typing->revisions, type, type->guess};
	typing->revisions = revision;
	type->guess = guess;
	return true;
}

static bool fits(struct sv_cel_typing *typing, struct sv_cel_type *given,
		 struct sv_cel_type *wanted);

static bool accommodates(struct sv_cel_typing *typing, struct sv_cel_type *unsettled,
			 struct sv_cel_type *other)
{
	if (!unsettled->guess)
		return revise(typing, unsettled, other);
	struct sv_cel_type *guess = unsettled->guess;
	if (!fits(typing, other, guess))
		return false;
	revise(typing, unsettled, wider(typing, other, guess));
	return true;
}

/* As protocol buffers, times may be null. */
static bool is_nullable(const struct sv_cel_type *type)
{
	return type->kind == SV_CEL_NULL || type->kind == SV_CEL_TIMESTAMP ||
	       type->kind == SV_CEL_DURATION;
}

static bool settled_fits(struct sv_cel_typing *typing, struct sv_cel_type *given,
			 struct sv_cel_type *wanted)
{
	if (given->kind == SV_CEL_DYN || wanted->kind == SV_CEL_DYN)
		return true;
	if (given->kind == SV_CEL_NULL || wanted->kind == SV_CEL_NULL)
		return is_nullable(given) && is_nullable(wanted);
	bool fit = given->kind == wanted->kind;
	for (size_t i = 0; i < part_count(given); i++)
		fit = fit && fits(typing, given->parts[i], wanted->parts[i]);
	return fit;
}

static bool fits(struct sv_cel_typing *typing, struct sv_cel_type *given,
		 struct sv_cel_type *wanted)
{
	sv_cel_enter(typing->go);
	bool fit = given == wanted ||
		   (wanted->kind == SV_CEL_UNSETTLED && accommodates(typing, wanted, given));
	if (!fit && !wanted->guess)
		fit = given->kind == SV_CEL_UNSETTLED ? accommodates(typing, given, wanted)
						      : settled_fits(typing, given, wanted);
	sv_go_leave(typing->go);
	return fit;
}

bool sv_cel_types_fit(struct sv_cel_typing *typing, struct sv_cel_type *const *given,
		      struct sv_cel_type *const *wanted, size_t count)
{
	bool fit = true;
	typing->revisions = NULL;
	for (size_t i = 0; fit && i < count; i++)
		fit = fits(typing, given[i], wanted[i]);
	for (struct sv_cel_revision *each = typing->revisions; !fit && each; each = each->earlier)
		each->type->guess = each->guess;
	return fit;
}

struct sv_cel_type *sv_cel_types_join(struct sv_cel_typing *typing, struct sv_cel_type *earlier,
				      struct sv_cel_type *later)
{
	if (!earlier)
		return later;
	return sv_cel_types_fit(typing, &earlier, &later, 1)
		       ? wider(typing, earlier, later)
		       : sv_cel_type(typing, SV_CEL_DYN, NULL, NULL);
}
