#include "cel/checker.h"

#include "cel/library.h"
#include "cel/types.h"

struct declaration {
	const struct declaration *earlier;  /* in scope */
	const struct declaration *previous; /* in or out of it */
	struct sv_slice name;
	struct sv_cel_type *type;
};

struct checker {
	struct sv_cel_typing typing;
	const struct declaration *latest; /* in scope */
	const struct declaration *all;
	const char *example; /* of a variable, for messages */
	/* cel-go refuses 1 < 1.5, but forgets that rule once it has entered a macro. */
	bool may_mix_numbers;
};

#define refuse(checker, node, ...)                                                                 \
	((checker)->typing.go->position = (node)->position,                                        \
	 sv_go_raise((checker)->typing.go, SV_INVALID, __VA_ARGS__))

static struct sv_cel_type *check(struct checker *checker, struct sv_cel_node *node);

static struct sv_cel_type *simple(struct checker *checker, enum sv_cel_kind kind)
{
	return sv_cel_type(&checker->typing, kind, NULL, NULL);
}

static const char *name_of(struct checker *checker, struct sv_cel_type *type)
{
	return sv_cel_kind_name_peek(sv_cel_type_settle(&checker->typing, type)->kind);
}

static void declare(struct checker *checker, struct sv_slice name, struct sv_cel_type *type)
{
	struct declaration *declaration = sv_go_new(checker->typing.go, struct declaration);
	*declaration = (struct declaration){checker->latest, checker->all, name, type};
	checker->latest = checker->all = declaration;
}

static struct sv_cel_type *check_variable(struct checker *checker, struct sv_cel_node *node)
{
	static const enum sv_cel_kind named_types[] = {
		SV_CEL_NULL,   SV_CEL_BOOL,  SV_CEL_INT,  SV_CEL_UINT, SV_CEL_DOUBLE,
		SV_CEL_STRING, SV_CEL_BYTES, SV_CEL_LIST, SV_CEL_MAP,  SV_CEL_TYPE};
	for (const struct declaration *each = checker->latest; each; each = each->earlier) {
		if (sv_slice_equal(each->name, node->name))
			return each->type;
		node->distance++;
	}
	for (size_t i = 0; i < SV_COUNT(named_types); i++) {
		if (sv_slice_is(node->name, sv_cel_kind_name_peek(named_types[i]))) {
			node->form = SV_CEL_CONSTANT;
			node->constant = (struct sv_cel_value){SV_CEL_TYPE, .type = named_types[i]};
			return simple(checker, SV_CEL_TYPE);
		}
	}
	refuse(checker, node, "there is no variable %.*s; the object is called %s",
	       SV_SLICE_ARGS(node->name), checker->example);
}

/*
 * The types of `first` and the nodes after it, of which the leading `conditions` must be bool. That
 * is asked last, as it may settle a type that a later node uses.
 */
static struct sv_cel_type **check_guarded(struct checker *checker, struct sv_cel_node *first,
					  size_t count, size_t conditions)
{
	struct sv_cel_type **types = sv_go_alloc(checker->typing.go, count, sizeof(void *));
	struct sv_cel_node *node = first;
	for (size_t i = 0; i < count; i++, node = node->next)
		types[i] = check(checker, node);
	struct sv_cel_type *wanted = simple(checker, SV_CEL_BOOL);
	node = first;
	for (size_t i = 0; i < conditions; i++, node = node->next)
		if (!sv_cel_types_fit(&checker->typing, &types[i], &wanted, 1))
			refuse(checker, node, "expected bool, not %s", name_of(checker, types[i]));
	return types;
}

/* The type of a node whose fields or items are wanted. If it is still open, it becomes dyn. */
static struct sv_cel_type *check_container(struct checker *checker, struct sv_cel_node *node)
{
	struct sv_cel_type *type = sv_cel_type_settle(&checker->typing, check(checker, node));
	if (type->kind != SV_CEL_UNSETTLED)
		return type;
	type->guess = simple(checker, SV_CEL_DYN);
	return type->guess;
}

static struct sv_cel_type *check_field(struct checker *checker, struct sv_cel_node *node)
{
	struct sv_cel_type *owner = check_container(checker, node->operands);
	if (owner->kind != SV_CEL_MAP && owner->kind != SV_CEL_DYN)
		refuse(checker, node, "%s has no fields", name_of(checker, owner));
	if (node->form == SV_CEL_HAS)
		return simple(checker, SV_CEL_BOOL);
	return owner->kind == SV_CEL_MAP ? owner->parts[1] : owner;
}

static struct sv_cel_type *check_collection(struct checker *checker, struct sv_cel_node *node)
{
	size_t part_count = node->form == SV_CEL_NEW_MAP ? 2 : 1;
	struct sv_cel_type *parts[2] = {0};
	size_t part = 0;
	for (struct sv_cel_node *each = node->operands; each; each = each->next) {
		parts[part] =
			sv_cel_types_join(&checker->typing, parts[part], check(checker, each));
		part = (part + 1) % part_count;
	}
	for (size_t i = 0; !node->count && i < part_count; i++)
		parts[i] = simple(checker, SV_CEL_UNSETTLED);
	return sv_cel_type(&checker->typing, part_count == 2 ? SV_CEL_MAP : SV_CEL_LIST, parts[0],
			   parts[1]);
}

/* Reads one type of a signature. `open` holds what A and B stand for. */
static struct sv_cel_type *take_type(struct checker *checker, const char **letters,
				     struct sv_cel_type **open)
{
	char letter = *(*letters)++;
	if (letter == 'A' || letter == 'B')
		return open[letter - 'A'];
	struct sv_cel_type *type = simple(checker, (enum sv_cel_kind)letter);
	if (letter == SV_CEL_LIST || letter == SV_CEL_MAP)
		type->parts[0] = take_type(checker, letters, open);
	if (letter == SV_CEL_MAP)
		type->parts[1] = take_type(checker, letters, open);
	return type;
}

/* The type of the result, or NULL if the overload does not take these operands. */
static struct sv_cel_type *try_overload(struct checker *checker,
					const struct sv_cel_overload *overload,
					struct sv_cel_type *const *given, size_t count)
{
	if (overload->mixes_numbers && !checker->may_mix_numbers)
		return NULL;
	struct sv_cel_type *open[] = {simple(checker, SV_CEL_UNSETTLED),
				      simple(checker, SV_CEL_UNSETTLED)};
	struct sv_cel_type *wanted[SV_CEL_MAX_OPERANDS] = {0};
	size_t wanted_count = 0;
	for (const char *letters = overload->operands; *letters;)
		wanted[wanted_count++] = take_type(checker, &letters, open);
	if (wanted_count != count || !sv_cel_types_fit(&checker->typing, given, wanted, count))
		return NULL;
	return sv_cel_type_settle(&checker->typing,
				  take_type(checker, &(const char *){overload->result}, open));
}

static _Noreturn void refuse_operands(struct checker *checker, const struct sv_cel_node *node,
				      struct sv_cel_type *const *given)
{
	if (!node->count || node->count > SV_CEL_MAX_OPERANDS)
		refuse(checker, node, "%.*s has the wrong number of arguments",
		       SV_SLICE_ARGS(node->name));
	refuse(checker, node, "%.*s does not take %s%s%s", SV_SLICE_ARGS(node->name),
	       name_of(checker, given[0]), node->count > 1 ? " and " : "",
	       node->count > 1 ? name_of(checker, given[1]) : "");
}

static struct sv_cel_type *resolve(struct checker *checker, struct sv_cel_node *node,
				   struct sv_cel_type *const *given)
{
	struct sv_cel_type *result = NULL;
	const struct sv_cel_overload *fitting = NULL;
	size_t fitting_count = 0;
	for (const struct sv_cel_overload **each = node->overloads; *each; each++) {
		struct sv_cel_type *type = try_overload(checker, *each, given, node->count);
		if (!type)
			continue;
		bool agrees = !result || sv_cel_types_equal(&checker->typing, type, result);
		result = agrees ? type : simple(checker, SV_CEL_DYN);
		fitting = *each;
		fitting_count++;
	}
	if (!result)
		refuse_operands(checker, node, given);
	if (fitting_count == 1 && sv_cel_binds_early(node->name)) {
		node->overloads[0] = fitting;
		node->overloads[1] = NULL;
	}
	return result;
}

static void check_constant_index(struct checker *checker, const struct sv_cel_node *index)
{
	enum sv_cel_kind kind = index->constant.kind;
	if (kind == SV_CEL_NULL || kind == SV_CEL_BYTES || kind == SV_CEL_TYPE)
		refuse(checker, index, "an index cannot be %s", sv_cel_kind_name_peek(kind));
}

static struct sv_cel_type *check_call(struct checker *checker, struct sv_cel_node *node)
{
	const struct sv_cel_overload **overloads =
		sv_cel_overloads(checker->typing.go, node->name, node->is_method);
	if (!*overloads)
		refuse(checker, node, "standard CEL has no such %s: %.*s()",
		       node->is_method ? "method" : "function", SV_SLICE_ARGS(node->name));
	struct sv_cel_type *given[SV_CEL_MAX_OPERANDS] = {0};
	/* A receiver comes last, as in cel-go: what one operand settles can bear on the other. */
	if (node->count && !node->is_method)
		given[0] = check(checker, node->operands);
	if (node->count > 1)
		given[1] = check(checker, node->operands->next);
	if (node->is_method)
		given[0] = check(checker, node->operands);
	if (sv_slice_is(node->name, "[]"))
		check_constant_index(checker, node->operands->next);
	node->overloads = overloads;
	return resolve(checker, node, given);
}

static struct sv_cel_type *check_choice(struct checker *checker, struct sv_cel_node *node)
{
	struct sv_cel_type **given = check_guarded(checker, node->operands, 3, 1) + 1;
	struct sv_cel_type *both = simple(checker, SV_CEL_UNSETTLED);
	if (!sv_cel_types_fit(&checker->typing, given, (struct sv_cel_type *[]){both, both}, 2))
		refuse(checker, node, "the branches are of different types, %s and %s",
		       name_of(checker, given[0]), name_of(checker, given[1]));
	return sv_cel_type_settle(&checker->typing, both);
}

static struct sv_cel_type *check_macro(struct checker *checker, struct sv_cel_node *node)
{
	struct sv_cel_type *range = check_container(checker, node->operands);
	if (!range->parts[0] && range->kind != SV_CEL_DYN)
		refuse(checker, node, "expected a list or a map, not %s", name_of(checker, range));
	struct sv_cel_type *item = range->parts[0] ? range->parts[0] : range;
	declare(checker, node->name, item);
	checker->may_mix_numbers = true;
	size_t count = node->count - 1, conditions = count - (node->form == SV_CEL_TRANSFORM);
	struct sv_cel_type **types =
		check_guarded(checker, node->operands->next, count, conditions);
	if (conditions < count)
		item = types[conditions];
	checker->latest = checker->latest->earlier;
	if (node->form != SV_CEL_FILTER && node->form != SV_CEL_TRANSFORM)
		return simple(checker, SV_CEL_BOOL);
	return sv_cel_type(&checker->typing, SV_CEL_LIST,
			   sv_cel_type_settle(&checker->typing, item), NULL);
}

static struct sv_cel_type *check_form(struct checker *checker, struct sv_cel_node *node)
{
	switch (node->form) {
	case SV_CEL_CONSTANT:
		return simple(checker, node->constant.kind);
	case SV_CEL_VARIABLE:
		return check_variable(checker, node);
	case SV_CEL_FIELD:
	case SV_CEL_HAS:
		return check_field(checker, node);
	case SV_CEL_CALL:
		return check_call(checker, node);
	case SV_CEL_NEW_LIST:
	case SV_CEL_NEW_MAP:
		return check_collection(checker, node);
	case SV_CEL_AND:
	case SV_CEL_OR:
		check_guarded(checker, node->operands, node->count, node->count);
		return simple(checker, SV_CEL_BOOL);
	case SV_CEL_CHOICE:
		return check_choice(checker, node);
	default:
		return check_macro(checker, node);
	}
}

static struct sv_cel_type *check(struct checker *checker, struct sv_cel_node *node)
{
	sv_cel_enter(checker->typing.go);
	struct sv_cel_type *type = check_form(checker, node);
	sv_go_leave(checker->typing.go);
	return type;
}

enum sv_cel_kind sv_cel_check(struct sv_go *go, struct sv_cel_node *root,
			      const char *const *variables)
{
	struct checker checker = {{go}, .example = variables[0]};
	for (; *variables; variables++)
		declare(&checker, sv_slice_of(*variables), simple(&checker, SV_CEL_DYN));
	enum sv_cel_kind kind = check_container(&checker, root)->kind;
	/* cel-go takes such a variable for the name of a type. */
	for (const struct declaration *each = checker.all; each; each = each->previous)
		if (sv_cel_type_settle(&checker.typing, each->type)->kind == SV_CEL_TYPE)
			sv_go_raise(go, SV_UNSUPPORTED,
				    "a macro over types cannot be evaluated here");
	return kind;
}
