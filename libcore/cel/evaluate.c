#include "cel/evaluate.h"

#include "base/text.h"
#include "cel/library.h"
#include "cel/relations.h"

/* The latest variable, and through it all that are in scope. */
struct scope {
	struct sv_cel_run *run;
	const struct scope *earlier;
	struct sv_cel_value value; /* an error, for a variable that was given none */
};

static struct sv_cel_value evaluate(const struct scope *scope, const struct sv_cel_node *node);

static bool failed(struct sv_cel_value value)
{
	return value.kind == SV_CEL_ERROR;
}

static struct sv_cel_value no_such_key(struct sv_cel_run *run, struct sv_slice key)
{
	char *text = sv_format("no such key: %.*s", SV_SLICE_ARGS(key));
	return (struct sv_cel_value){SV_CEL_ERROR, .text = sv_go_adopt(run->go, text)};
}

static struct sv_cel_value read_variable(const struct scope *scope, const struct sv_cel_node *node)
{
	for (size_t i = 0; i < node->distance; i++)
		scope = scope->earlier;
	return failed(scope->value) ? no_such_key(scope->run, node->name) : scope->value;
}

static struct sv_cel_value read_field(const struct scope *scope, const struct sv_cel_node *node)
{
	struct sv_cel_value owner = evaluate(scope, node->operands), field = {0};
	if (failed(owner))
		return owner;
	if (owner.kind == SV_CEL_LIST)
		return sv_cel_error("a list has no fields");
	/* In a schema's names, two underscores start an escape. */
	if (sv_slice_find(node->name, sv_slice_of("__")) != SV_NOWHERE)
		sv_cel_need_plain_types(scope->run);
	bool found = owner.kind == SV_CEL_MAP &&
		     sv_cel_look_up(scope->run, owner, sv_cel_string(node->name), &field);
	if (node->form == SV_CEL_HAS)
		return sv_cel_bool(found);
	return found ? field : no_such_key(scope->run, node->name);
}

static struct sv_cel_value call_function(const struct scope *scope, const struct sv_cel_node *node)
{
	struct sv_cel_call call = {scope->run, node->name};
	for (const struct sv_cel_node *each = node->operands; each; each = each->next) {
		struct sv_cel_value operand = evaluate(scope, each);
		if (failed(operand))
			return operand;
		if (operand.kind == SV_CEL_STRING || operand.kind == SV_CEL_BYTES)
			sv_go_charge(scope->run->go, operand.text.length);
		call.operands[call.count++] = operand;
	}
	return sv_cel_dispatch(node->overloads, &call);
}

/* Of other keys, and of one that repeats, cel-go makes what CEL does not define. */
static void vet_keys(struct sv_cel_run *run, struct sv_cel_value map)
{
	size_t count = map.count;
	for (map.count = 0; map.count < count; map.count++) {
		struct sv_cel_value key = map.items[2 * map.count];
		if (key.kind != SV_CEL_BOOL && key.kind != SV_CEL_INT && key.kind != SV_CEL_UINT &&
		    key.kind != SV_CEL_STRING)
			sv_go_raise(run->go, SV_UNSUPPORTED, "a map has a key of type %s",
				    sv_cel_kind_name_peek(key.kind));
		if (sv_cel_look_up(run, map, key, &(struct sv_cel_value){0}))
			sv_go_raise(run->go, SV_UNSUPPORTED, "a map repeats a key");
	}
}

static struct sv_cel_value build(const struct scope *scope, const struct sv_cel_node *node)
{
	struct sv_cel_value *items = sv_go_alloc(scope->run->go, node->count, sizeof(*items));
	size_t count = 0;
	for (const struct sv_cel_node *each = node->operands; each; each = each->next, count++) {
		items[count] = evaluate(scope, each);
		if (failed(items[count]))
			return items[count];
	}
	if (node->form == SV_CEL_NEW_LIST)
		return (struct sv_cel_value){SV_CEL_LIST, .count = count, .items = items};
	struct sv_cel_value map = {SV_CEL_MAP, .count = count / 2, .items = items};
	vet_keys(scope->run, map);
	return map;
}

/* A bool or an error. */
static struct sv_cel_value test(const struct scope *scope, const struct sv_cel_node *node)
{
	struct sv_cel_value value = evaluate(scope, node);
	if (failed(value) || value.kind == SV_CEL_BOOL)
		return value;
	return sv_cel_mismatch(scope->run, sv_slice_of("a condition"), &value, 1);
}

/* Whether `next` decides an && or an ||. That outweighs an error on either side of it. */
static bool decides(struct sv_cel_value *result, struct sv_cel_value next, bool decisive)
{
	bool decided = !failed(next) && next.truth == decisive;
	if (decided || !failed(*result))
		*result = next;
	return decided;
}

static struct sv_cel_value chain(const struct scope *scope, const struct sv_cel_node *node)
{
	struct sv_cel_value result = {SV_CEL_BOOL};
	const struct sv_cel_node *each = node->operands;
	while (each && !decides(&result, test(scope, each), node->form == SV_CEL_OR))
		each = each->next;
	return result;
}

static struct sv_cel_value choose(const struct scope *scope, const struct sv_cel_node *node)
{
	struct sv_cel_value condition = test(scope, node->operands);
	const struct sv_cel_node *then = node->operands->next;
	return failed(condition) ? condition : evaluate(scope, condition.truth ? then : then->next);
}

static struct sv_cel_value quantify(const struct scope *scope, const struct sv_cel_node *node,
				    struct sv_cel_value range)
{
	bool decisive = node->form == SV_CEL_EXISTS;
	struct sv_cel_value result = sv_cel_bool(!decisive);
	for (size_t i = 0; i < range.count; i++) {
		const struct scope inner = {scope->run, scope, sv_cel_item(range, i)};
		if (decides(&result, test(&inner, node->operands->next), decisive))
			break;
	}
	return result;
}

/* filter(), map() and exists_one(), in which any error is the result. */
static struct sv_cel_value collect(const struct scope *scope, const struct sv_cel_node *node,
				   struct sv_cel_value range)
{
	const struct sv_cel_node *filter = node->operands->next, *transform = filter->next;
	if (node->form == SV_CEL_TRANSFORM && !transform) {
		transform = filter;
		filter = NULL;
	}
	struct sv_cel_value *items = sv_go_alloc(scope->run->go, range.count, sizeof(*items));
	size_t count = 0;
	for (size_t i = 0; i < range.count; i++) {
		const struct scope inner = {scope->run, scope, sv_cel_item(range, i)};
		struct sv_cel_value kept = filter ? test(&inner, filter) : sv_cel_bool(true);
		if (failed(kept))
			return kept;
		if (!kept.truth)
			continue;
		items[count] = transform ? evaluate(&inner, transform) : inner.value;
		if (failed(items[count++]))
			return items[count - 1];
	}
	if (node->form == SV_CEL_EXISTS_ONE)
		return sv_cel_bool(count == 1);
	return (struct sv_cel_value){SV_CEL_LIST, range.shuffled, .count = count, .items = items};
}

static struct sv_cel_value iterate(const struct scope *scope, const struct sv_cel_node *node)
{
	struct sv_cel_value range = evaluate(scope, node->operands);
	if (failed(range))
		return range;
	if (range.kind == SV_CEL_MAP)
		range = sv_cel_keys(scope->run, range);
	if (range.kind != SV_CEL_LIST)
		return sv_cel_mismatch(scope->run, sv_slice_of("a macro"), &range, 1);
	return node->form == SV_CEL_ALL || node->form == SV_CEL_EXISTS
		       ? quantify(scope, node, range)
		       : collect(scope, node, range);
}

/* The checker has bounded the depth. */
static struct sv_cel_value evaluate(const struct scope *scope, const struct sv_cel_node *node)
{
	sv_go_charge(scope->run->go, SV_GO_STEP + node->name.length);
	switch (node->form) {
	case SV_CEL_CONSTANT:
		return node->constant;
	case SV_CEL_VARIABLE:
		return read_variable(scope, node);
	case SV_CEL_FIELD:
	case SV_CEL_HAS:
		return read_field(scope, node);
	case SV_CEL_CALL:
		return call_function(scope, node);
	case SV_CEL_NEW_LIST:
	case SV_CEL_NEW_MAP:
		return build(scope, node);
	case SV_CEL_AND:
	case SV_CEL_OR:
		return chain(scope, node);
	case SV_CEL_CHOICE:
		return choose(scope, node);
	default:
		return iterate(scope, node);
	}
}

struct sv_cel_value sv_cel_evaluate(struct sv_cel_run *run, const struct sv_cel_node *root,
				    const json_t *const *values, size_t count)
{
	struct scope *scopes = sv_go_alloc(run->go, count + 1, sizeof(*scopes));
	scopes[0].run = run;
	for (size_t i = 0; i < count; i++)
		scopes[i + 1] = (struct scope){run, &scopes[i],
					       values[i] ? sv_cel_from_json(values[i])
							 : (struct sv_cel_value){SV_CEL_ERROR}};
	return evaluate(&scopes[count], root);
}
