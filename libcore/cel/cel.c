#include "cel/cel.h"

#include "base/text.h"
#include "cel/checker.h"
#include "cel/evaluate.h"
#include "cel/parser.h"

#define MAX_RULE_BYTES 65536

struct sv_cel {
	struct sv_go memory;
	const char *const *variables; /* while it compiles */
	size_t variable_count;
	struct sv_cel_node *root;
	enum sv_cel_kind kind;
};

static void compile(struct sv_go *go, void *context)
{
	struct sv_cel *rule = context;
	if (go->source.length > MAX_RULE_BYTES)
		sv_go_raise(go, SV_LIMIT, "the rule is longer than %d bytes", MAX_RULE_BYTES);
	go->source = sv_go_copy(go, go->source);
	rule->root = sv_cel_parse(go);
	rule->kind = sv_cel_check(go, rule->root, rule->variables);
}

static void locate(const struct sv_go *go, struct sv_error *err)
{
	struct sv_slice before = sv_slice_part(go->source, 0, go->position);
	size_t line_end = sv_slice_find_last(before, '\n');
	if (line_end == SV_NOWHERE)
		sv_error_wrap(err, "column %zu", before.length + 1);
	else
		sv_error_wrap(err, "line %zu, column %zu",
			      sv_count_newlines(before.data, before.length) + 1,
			      before.length - line_end);
}

struct sv_cel *sv_cel_compile(const char *text, const char *const *variables, struct sv_error *err)
{
	struct sv_cel *rule = sv_alloc(1, sizeof(*rule));
	rule->memory.source = sv_slice_of(text);
	rule->variables = variables;
	while (variables[rule->variable_count])
		rule->variable_count++;
	if (sv_go_try(&rule->memory, compile, rule, err))
		return rule;
	if (err->code != SV_LIMIT)
		locate(&rule->memory, err);
	sv_cel_free(rule);
	return NULL;
}

void sv_cel_free(struct sv_cel *rule)
{
	if (rule)
		sv_go_clear(&rule->memory);
	free(rule);
}

bool sv_cel_may_be_bool(const struct sv_cel *rule)
{
	return rule->kind == SV_CEL_BOOL || rule->kind == SV_CEL_DYN;
}

bool sv_cel_may_be_string(const struct sv_cel *rule)
{
	return rule->kind == SV_CEL_STRING || rule->kind == SV_CEL_DYN;
}

struct request {
	const struct sv_cel *rule;
	const json_t *const *values;
	enum sv_cel_kind wanted;
	bool has_schema;
	bool holds;
	char *text;
};

static void answer(struct sv_go *go, void *context)
{
	struct request *request = context;
	struct sv_cel_run run = {go, request->has_schema};
	struct sv_cel_value result = sv_cel_evaluate(&run, request->rule->root, request->values,
						     request->rule->variable_count);
	if (result.kind == SV_CEL_ERROR)
		sv_go_fail(go, "%.*s", SV_SLICE_ARGS(result.text));
	if (result.kind != request->wanted)
		sv_go_fail(go, "it gives %s, not %s", sv_cel_kind_name_peek(result.kind),
			   sv_cel_kind_name_peek(request->wanted));
	if (result.kind == SV_CEL_BOOL)
		request->holds = result.truth;
	else
		request->text = sv_copy_bytes(result.text.data, result.text.length);
}

static bool ask(struct request *request, struct sv_error *err)
{
	sv_auto(sv_go_clear) struct sv_go go = {0};
	return sv_go_try(&go, answer, request, err);
}

bool sv_cel_test(const struct sv_cel *rule, const json_t *const *values, bool *holds,
		 struct sv_error *err)
{
	struct request request = {rule, values, SV_CEL_BOOL};
	bool answered = ask(&request, err);
	*holds = request.holds;
	return answered;
}

char *sv_cel_text(const struct sv_cel *rule, const json_t *const *values, struct sv_error *err)
{
	struct request request = {rule, values, SV_CEL_STRING};
	return ask(&request, err) ? request.text : NULL;
}

bool sv_cel_refuses(const char *text, const json_t *self, const json_t *old)
{
	sv_auto_error err = {0};
	/* The server skips a rule that mentions an old value when there is none. */
	sv_auto(sv_cel_freep) struct sv_cel *rule =
		sv_cel_compile(text, SV_WORDS("self", old ? "oldSelf" : NULL), &err);
	struct request request = {rule, (const json_t *[]){self, old}, SV_CEL_BOOL,
				  .has_schema = true};
	return rule && (ask(&request, &err) ? !request.holds : err.code == SV_RENDER_FAILED);
}
