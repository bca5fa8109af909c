#include "template/evaluator.h"
#include "template/go/format.h"

enum flow {
	FLOW_ON,
	FLOW_BREAK,
	FLOW_CONTINUE
};

static enum flow run_list(struct sv_evaluator *evaluator, const struct sv_statement *list,
			  struct sv_value dot);

static void run_action(struct sv_evaluator *evaluator, const struct sv_pipeline *pipeline)
{
	struct sv_value value = sv_evaluate(evaluator, pipeline);
	if (pipeline->variable_count)
		return;
	struct sv_struct pointee;
	if (value.kind == SV_GO_STRUCT) {
		pointee = *value.structure;
		pointee.by_pointer = false;
		value.structure = &pointee;
	}
	if (evaluator->template->dialect == SV_TEMPLATE_REFERENCE) {
		if (value.kind == SV_GO_NIL)
			return;
		struct sv_go_writer *plain = sv_go_writer_new(evaluator->go);
		sv_go_print_value(plain, value);
		sv_go_escape_html(evaluator->out, sv_go_writer_peek(plain), true);
	} else {
		sv_go_print_value(evaluator->out,
				  value.kind == SV_GO_NIL ? sv_literal("<no value>") : value);
	}
}

static enum flow run_condition(struct sv_evaluator *evaluator, const struct sv_statement *statement)
{
	struct sv_value value = sv_evaluate(evaluator, statement->pipeline);
	if (!sv_value_truth(evaluator->go, value))
		return run_list(evaluator, statement->otherwise, evaluator->dot);
	return run_list(evaluator, statement->body,
			statement->type == SV_STATEMENT_WITH ? value : evaluator->dot);
}

static uint64_t count_rounds(struct sv_go *go, const struct sv_statement *range,
			     struct sv_value over)
{
	if (over.kind == SV_GO_NIL)
		return 0;
	if (over.kind == SV_GO_LIST)
		return over.count;
	if (over.kind == SV_GO_MAP)
		return sv_go_map_count(go, over);
	go->position = range->position;
	if (!sv_value_is_integer(over) || range->pipeline->variable_count > 1)
		sv_go_fail(go, "range can't iterate over this %s", sv_value_type_peek(over));
	return over.integer > 0 ? (uint64_t)over.integer : 0;
}

static enum flow run_round(struct sv_evaluator *evaluator, const struct sv_statement *range,
			   struct sv_value key, struct sv_value item)
{
	const struct sv_pipeline *pipeline = range->pipeline;
	size_t count = pipeline->variable_count;
	item.boxed = item.kind == SV_GO_NIL;
	for (size_t i = 0; i < count; i++)
		*sv_evaluator_variable(evaluator, pipeline->variables[i]) =
			i + 1 < count ? key : item;
	return run_list(evaluator, range->body, item);
}

static enum flow run_range(struct sv_evaluator *evaluator, const struct sv_statement *range)
{
	struct sv_value over = sv_evaluate(evaluator, range->pipeline);
	uint64_t rounds = count_rounds(evaluator->go, range, over);
	if (!rounds) {
		/* In Go, a break in the else part ends this range rather than the one around it. */
		enum flow flow = run_list(evaluator, range->otherwise, evaluator->dot);
		return flow == FLOW_BREAK ? FLOW_ON : flow;
	}
	const struct sv_entry *entries =
		over.kind == SV_GO_MAP ? sv_go_map_entries(evaluator->go, over).all : NULL;
	evaluator->go->position = range->position;
	sv_value_need_order(evaluator->go, over);
	enum flow flow = FLOW_ON;
	for (uint64_t i = 0; i < rounds && flow != FLOW_BREAK; i++) {
		struct sv_value number = {.kind = over.kind, .integer = (int64_t)i};
		if (entries)
			flow = run_round(evaluator, range, sv_string(entries[i].key),
					 entries[i].value);
		else
			flow = run_round(evaluator, range, sv_int(i),
					 over.kind == SV_GO_LIST ? over.items[i] : number);
	}
	return FLOW_ON;
}

static void run_template(struct sv_evaluator *evaluator, const struct sv_statement *body,
			 struct sv_value dot)
{
	size_t frame = evaluator->frame;
	evaluator->frame = evaluator->variable_count;
	sv_evaluator_declare(evaluator, sv_slice_of("$"), dot);
	run_list(evaluator, body, dot);
	evaluator->variable_count = evaluator->frame;
	evaluator->frame = frame;
}

static void run_invocation(struct sv_evaluator *evaluator, const struct sv_statement *statement)
{
	const struct sv_definition *definition =
		sv_definition_peek(evaluator->go, evaluator->template, statement->text);
	if (!definition)
		sv_go_fail(evaluator->go, "template \"%.*s\" not defined",
			   SV_SLICE_ARGS(statement->text));
	run_template(evaluator, definition->body,
		     statement->pipeline ? sv_evaluate(evaluator, statement->pipeline) : SV_NIL);
}

static enum flow run_statement(struct sv_evaluator *evaluator, const struct sv_statement *statement)
{
	switch (statement->type) {
	case SV_STATEMENT_TEXT:
		sv_write(evaluator->out, statement->text);
		return FLOW_ON;
	case SV_STATEMENT_ACTION:
		run_action(evaluator, statement->pipeline);
		return FLOW_ON;
	case SV_STATEMENT_TEMPLATE:
		run_invocation(evaluator, statement);
		return FLOW_ON;
	case SV_STATEMENT_BREAK:
		return FLOW_BREAK;
	case SV_STATEMENT_CONTINUE:
		return FLOW_CONTINUE;
	default:
		break;
	}
	size_t variable_count = evaluator->variable_count;
	enum flow flow = statement->type == SV_STATEMENT_RANGE
				 ? run_range(evaluator, statement)
				 : run_condition(evaluator, statement);
	evaluator->variable_count = variable_count;
	return flow;
}

static enum flow run_list(struct sv_evaluator *evaluator, const struct sv_statement *list,
			  struct sv_value dot)
{
	struct sv_go *go = evaluator->go;
	struct sv_value outer_dot = evaluator->dot;
	size_t variable_count = evaluator->variable_count;
	size_t mark = go->deferred_count;
	enum flow flow = FLOW_ON;
	sv_go_enter(go);
	evaluator->dot = dot;
	for (; list && flow == FLOW_ON; list = list->next) {
		go->position = list->position;
		sv_go_charge(go, SV_GO_STEP / 4);
		flow = run_statement(evaluator, list);
		sv_go_unwind(go, mark);
	}
	evaluator->dot = outer_dot;
	evaluator->variable_count = variable_count;
	sv_go_leave(go);
	return flow;
}

static void release_evaluator(void *pointer)
{
	struct sv_evaluator *evaluator = pointer;
	free(evaluator->variables);
	free(evaluator);
}

void sv_syntax_execute(const struct sv_template *template, struct sv_value root,
		       struct sv_go_writer *out)
{
	struct sv_evaluator *evaluator = sv_alloc(1, sizeof(*evaluator));
	*evaluator = (struct sv_evaluator){
		.go = out->go, .template = template, .out = out, .root = root};
	sv_go_defer(out->go, release_evaluator, evaluator);
	run_template(evaluator, template->body, root);
}
