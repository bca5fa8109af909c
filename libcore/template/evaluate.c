
#include "template/evaluator.h"
#include "template/functions/functions.h"
#include "template/go/strconv.h"

/* What follows a function or method in its command. */
struct operands {
	const struct sv_term *terms;
	size_t count;
	const struct sv_value *piped; /* the last argument, if any */
};

static struct sv_value evaluate_term(struct sv_evaluator *evaluator, const struct sv_term *term,
				     struct operands operands);

void sv_evaluator_declare(struct sv_evaluator *evaluator, struct sv_slice name,
			  struct sv_value value)
{
	sv_go_charge(evaluator->go, sizeof(struct sv_entry));
	*SV_APPEND(evaluator->variables, evaluator->variable_count) =
		(struct sv_entry){name, value};
}

struct sv_value *sv_evaluator_variable(struct sv_evaluator *evaluator, struct sv_slice name)
{
	for (size_t i = evaluator->variable_count; i > evaluator->frame; i--) {
		sv_go_charge(evaluator->go, 1 + name.length / 8);
		if (sv_slice_equal(evaluator->variables[i - 1].key, name))
			return &evaluator->variables[i - 1].value;
	}
	sv_go_fail(evaluator->go, "undefined variable \"%.*s\"", SV_SLICE_ARGS(name));
}

static struct sv_value constant_value(struct sv_go *go, struct sv_value constant)
{
	if (constant.kind == SV_GO_UINT64)
		sv_go_fail(go, "the number overflows int");
	/* The data may keep a string, and outlive the template. */
	return constant.kind == SV_GO_STRING ? sv_string(sv_go_copy(go, constant.text)) : constant;
}

/* A literal number takes the type of its parameter, if it can. */
static struct sv_value constant_for(struct sv_go *go, struct sv_value constant, char parameter)
{
	if (parameter == 'f' && constant.kind == SV_GO_INT)
		return sv_float((double)constant.integer);
	if (sv_byte_among(parameter, "diu") && constant.kind == SV_GO_FLOAT &&
	    (double)sv_go_truncate(constant.real) == constant.real)
		constant = sv_int(sv_go_truncate(constant.real));
	if (constant.kind == SV_GO_INT && parameter == 'd')
		constant.named = SV_GO_DURATION;
	if (constant.kind == SV_GO_INT && parameter == 'u' && constant.integer >= 0)
		constant.named = SV_GO_UINT32;
	return constant_value(go, constant);
}

static struct sv_value evaluate_argument(struct sv_evaluator *evaluator, const struct sv_term *term,
					 char parameter)
{
	if (term->type != SV_TERM_CONSTANT)
		return evaluate_term(evaluator, term, (struct operands){0});
	sv_go_charge(evaluator->go, SV_GO_STEP);
	return constant_for(evaluator->go, term->constant, parameter);
}

static struct sv_value evaluate_logic(struct sv_evaluator *evaluator, bool stop_at,
				      struct operands operands)
{
	struct sv_value value = SV_NIL;
	for (const struct sv_term *term = operands.terms; term; term = term->next) {
		value = evaluate_argument(evaluator, term, 'a');
		if (sv_value_truth(evaluator->go, value) == stop_at)
			return value;
	}
	return operands.piped ? *operands.piped : value;
}

static struct sv_value evaluate_call(struct sv_evaluator *evaluator, const struct sv_term *term,
				     struct sv_go_call call, struct operands operands)
{
	struct sv_go *go = evaluator->go;
	call.go = go;
	call.count = operands.count + (operands.piped != NULL);
	sv_function_check_count(go, call.function, call.count);
	if (!call.function->run)
		return evaluate_logic(evaluator, call.function->variant, operands);

	size_t mark = go->deferred_count;
	sv_go_charge(go, call.count * sizeof(struct sv_value));
	call.args = sv_alloc(call.count + 1, sizeof(struct sv_value));
	sv_go_defer(go, free, call.args);
	size_t index = 0;
	for (const struct sv_term *operand = operands.terms; operand; operand = operand->next) {
		call.args[index] = evaluate_argument(evaluator, operand,
						     sv_function_parameter(call.function, index));
		index++;
	}
	if (operands.piped)
		call.args[index] = *operands.piped;
	go->position = term->position;
	struct sv_value result = sv_function_call(&call);
	sv_go_unwind(go, mark);
	return result;
}

static void refuse_operands(struct sv_go *go, struct operands operands)
{
	if (operands.count || operands.piped)
		sv_go_fail(go, "arguments given to something that is not a function");
}

static struct sv_value field_of(struct sv_go *go, struct sv_value receiver, struct sv_slice name)
{
	if (receiver.kind == SV_GO_MAP) {
		const struct sv_value *found = sv_go_map_find(go, receiver, name);
		if (!found)
			sv_go_fail(go, "map has no entry for key \"%.*s\"", SV_SLICE_ARGS(name));
		return *found;
	}
	for (size_t i = 0; receiver.kind == SV_GO_STRUCT && i < receiver.structure->fields.count;
	     i++)
		if (sv_slice_equal(receiver.structure->fields.all[i].key, name))
			return receiver.structure->fields.all[i].value;
	sv_go_fail(go, "can't evaluate field %.*s in type %s", SV_SLICE_ARGS(name),
		   sv_value_type_peek(receiver));
}

static struct sv_value evaluate_field(struct sv_evaluator *evaluator, const struct sv_term *term,
				      struct operands operands)
{
	struct sv_value receiver = evaluate_term(evaluator, term->receiver, (struct operands){0});
	evaluator->go->position = term->position;
	const struct sv_function *method = sv_method_peek(receiver, term->name);
	if (method)
		return evaluate_call(evaluator, term,
				     (struct sv_go_call){.function = method, .self = receiver},
				     operands);
	struct sv_value field = field_of(evaluator->go, receiver, term->name);
	refuse_operands(evaluator->go, operands);
	field.boxed = field.kind == SV_GO_NIL;
	return field;
}

static struct sv_value evaluate_operand(struct sv_evaluator *evaluator, const struct sv_term *term)
{
	switch (term->type) {
	case SV_TERM_DOT:
		return evaluator->dot;
	case SV_TERM_VARIABLE:
		return *sv_evaluator_variable(evaluator, term->name);
	case SV_TERM_PIPELINE:
		return sv_evaluate(evaluator, term->pipeline);
	default:
		if (term->constant.kind == SV_GO_NIL)
			sv_go_fail(evaluator->go, "nil is not a command");
		return constant_value(evaluator->go, term->constant);
	}
}

static struct sv_value evaluate_term(struct sv_evaluator *evaluator, const struct sv_term *term,
				     struct operands operands)
{
	struct sv_value value;
	evaluator->go->position = term->position;
	sv_go_enter(evaluator->go);
	if (term->type == SV_TERM_FUNCTION) {
		struct sv_go_call call = {.function = term->function, .self = evaluator->root};
		value = evaluate_call(evaluator, term, call, operands);
	} else if (term->type == SV_TERM_FIELD) {
		value = evaluate_field(evaluator, term, operands);
	} else {
		refuse_operands(evaluator->go, operands);
		value = evaluate_operand(evaluator, term);
	}
	sv_go_leave(evaluator->go);
	return value;
}

struct sv_value sv_evaluate(struct sv_evaluator *evaluator, const struct sv_pipeline *pipeline)
{
	struct sv_value value = SV_NIL;
	for (const struct sv_stage *stage = pipeline->stages; stage; stage = stage->next) {
		struct operands operands = {stage->terms->next, stage->count - 1,
					    stage == pipeline->stages ? NULL : &value};
		value = evaluate_term(evaluator, stage->terms, operands);
		value.boxed = false;
	}
	for (size_t i = 0; i < pipeline->variable_count; i++) {
		if (pipeline->assigns)
			*sv_evaluator_variable(evaluator, pipeline->variables[i]) = value;
		else
			sv_evaluator_declare(evaluator, pipeline->variables[i], value);
	}
	return value;
}
