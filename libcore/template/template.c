#include "template/template.h"

#include "base/text.h"
#include "template/go/convert.h"
#include "template/syntax.h"

#define MAX_FIELDS 4
/* What further trials may take, once the first three are made. */
#define TRIALS_WORK (SV_GO_MAX_WORK / 10)
#define TRIALS_MEMORY (SV_GO_MAX_MEMORY / 16)

struct sv_template_data {
	struct sv_go go;
	const json_t *json;
	struct sv_value root; /* nil until the first execution */
};

/* The structs that Sveltos hands to its templates. */
static const struct root_type {
	const char *name;
	struct {
		const char *name;
		struct sv_value zero;
	} fields[MAX_FIELDS];
} ROOT_TYPES[] = {
	[SV_TEMPLATE_CONTENT] = {"*controllers.currentClusterObjects",
				 {{"Cluster", {.kind = SV_GO_MAP}},
				  {"KubeadmControlPlane", {.kind = SV_GO_MAP}},
				  {"InfrastructureProvider", {.kind = SV_GO_MAP}},
				  {"MgmtResources", {.kind = SV_GO_MAP, .element = SV_GO_MAP}}}},
	[SV_TEMPLATE_REFERENCE] = {"struct { Cluster map[string]interface {}; ClusterNamespace "
				   "string; ClusterName string }",
				   {{"Cluster", {.kind = SV_GO_MAP}},
				    {"ClusterNamespace", {.kind = SV_GO_STRING}},
				    {"ClusterName", {.kind = SV_GO_STRING}}}},
};

bool sv_template_has_actions(const char *text)
{
	return sv_contains(text, "{{");
}

struct parse_request {
	struct sv_template *template;
	const char *name;
	struct sv_slice text;
};

static void parse(struct sv_go *go, void *context)
{
	const struct parse_request *parsing = context;
	go->name = sv_go_copy(go, sv_slice_of(parsing->name)).data;
	go->source = sv_go_copy(go, parsing->text);
	sv_syntax_parse(parsing->template);
}

struct sv_template *sv_template_parse(const char *name, const char *text, size_t length,
				      enum sv_template_dialect dialect, struct sv_error *err)
{
	struct sv_template *template = sv_alloc(1, sizeof(*template));
	template->dialect = dialect;
	struct parse_request parsing = {template, name, {text, length}};
	if (sv_go_try(&template->go, parse, &parsing, err))
		return template;
	sv_template_free(template);
	return NULL;
}

void sv_template_free(struct sv_template *template)
{
	if (!template)
		return;
	sv_go_clear(&template->go);
	free(template->definitions);
	free(template);
}

struct sv_template_data *sv_template_data_new(const json_t *root)
{
	struct sv_template_data *data = sv_alloc(1, sizeof(*data));
	data->json = root;
	return data;
}

void sv_template_data_free(struct sv_template_data *data)
{
	if (data)
		sv_go_clear(&data->go);
	free(data);
}

static struct sv_value struct_of(struct sv_go *go, const struct root_type *type,
				 struct sv_value members)
{
	struct sv_entry *fields = sv_go_alloc(go, MAX_FIELDS, sizeof(*fields));
	size_t count = 0;
	for (; count < MAX_FIELDS && type->fields[count].name; count++) {
		struct sv_value zero = type->fields[count].zero;
		struct sv_entry *field = &fields[count];
		field->key = sv_slice_of(type->fields[count].name);
		const struct sv_value *given =
			members.kind == SV_GO_MAP ? sv_go_map_find(go, members, field->key) : NULL;
		if (given && given->kind == zero.kind)
			field->value = *given;
		else
			field->value = zero.kind == SV_GO_MAP ? sv_go_map_nil(go, zero.element)
							      : sv_literal("");
		field->value.element = zero.element;
	}
	struct sv_struct *structure = sv_go_new(go, struct sv_struct);
	*structure = (struct sv_struct){type->name, type->name[0] == '*', {fields, count}};
	return (struct sv_value){.kind = SV_GO_STRUCT, .structure = structure};
}

struct execution {
	const struct sv_template *template;
	struct sv_template_data *data;
	struct sv_buffer *out;
};

static void execute(struct sv_go *go, void *context)
{
	const struct execution *execution = context;
	struct sv_template_data *data = execution->data;
	if (data->root.kind == SV_GO_NIL)
		data->root = sv_value_view(go, data->json);
	const struct root_type *type = &ROOT_TYPES[execution->template->dialect];
	struct sv_go_writer *out = sv_go_writer_new(go);
	sv_syntax_execute(execution->template,
			  type->name ? struct_of(go, type, data->root) : data->root, out);
	sv_buffer_add_bytes(execution->out, sv_buffer_peek(&out->bytes), out->bytes.length);
}

static void fail_in_doubt(struct sv_go *go, void *context)
{
	const struct sv_go_doubt *doubt = context;
	go->position = doubt->position;
	go->function = doubt->function;
	sv_go_raise(go, SV_UNSUPPORTED, "%s", doubt->reason);
}

/* Leaves the data as it was before the first trial, whose output is `first`, or NULL if it failed.
 */
static bool trials_agree(struct execution execution, const struct sv_buffer *first)
{
	struct sv_go *go = &execution.data->go;
	size_t work = 0;
	size_t memory_limit = go->allocated + TRIALS_MEMORY;
	bool agree = true;
	sv_go_map_undo(go);
	while (agree &&
	       sv_trials_next(&go->trials, work > TRIALS_WORK || go->allocated > memory_limit ||
						   go->allocated > SV_GO_MAX_MEMORY / 2)) {
		sv_auto_buffer other = {0};
		sv_auto_error err = {0};
		execution.out = &other;
		agree = sv_go_try(go, execute, &execution, &err)
				? first &&
					  sv_outputs_agree((struct sv_slice){sv_buffer_peek(first),
									     first->length},
							   (struct sv_slice){sv_buffer_peek(&other),
									     other.length})
				: !first;
		work += go->work + other.length * SV_GO_STEP / 4;
		sv_go_map_undo(go);
	}
	return agree;
}

bool sv_template_execute(const struct sv_template *template, struct sv_template_data *data,
			 struct sv_buffer *out, struct sv_error *err)
{
	struct sv_go *go = &data->go;
	go->name = template->go.name;
	go->source = template->go.source;
	go->trials = (struct sv_trials){0};
	size_t start = out->length;
	struct execution execution = {template, data, out};
	bool rendered = sv_go_try(go, execute, &execution, err);
	if (!go->doubt.reason || (!rendered && err->code != SV_RENDER_FAILED))
		return rendered;

	struct sv_go_doubt doubt = go->doubt;
	sv_auto_buffer first = {0};
	sv_buffer_add_bytes(&first, sv_buffer_peek(out) + start, out->length - start);
	if (rendered)
		sv_buffer_set_length(out, start);
	if (!trials_agree(execution, rendered ? &first : NULL))
		return sv_go_try(go, fail_in_doubt, &doubt, err);
	go->trials = (struct sv_trials){0};
	return sv_go_try(go, execute, &execution, err);
}
