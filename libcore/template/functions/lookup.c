/* Finds a function by name, and checks its arguments. */
#include "template/functions/functions.h"

#include "base/text.h"

static const struct sv_function *const TABLES[] = {
	sv_builtin_functions,     sv_logic_functions,   sv_string_functions, sv_document_functions,
	sv_encoding_functions,    sv_dict_functions,    sv_list_functions,   sv_number_functions,
	sv_word_functions,        sv_decimal_functions, sv_regex_functions,  sv_path_functions,
	sv_url_functions,         sv_semver_functions,  sv_date_functions,   sv_cipher_functions,
	sv_unsupported_functions,
};

static const char *const PARAMETER_TYPES[] = {
	['b'] = "bool",
	['d'] = "time.Duration",
	['l'] = "*time.Location",
	['u'] = "uint32",
	['f'] = "float64",
	['i'] = "int",
	['s'] = "string",
	['t'] = "time.Time",
	['m'] = "map[string]interface {}",
	['v'] = "*semver.Version",
};

static bool is_named(const char *known, struct sv_slice name)
{
	return known && known[0] == sv_slice_at(name, 0) && sv_slice_is(name, known);
}

const struct sv_function *sv_function_in_peek(const struct sv_function *table, struct sv_slice name)
{
	for (; table->name; table++)
		if (is_named(table->name, name) || is_named(table->alias, name))
			return table;
	return NULL;
}

const struct sv_function *sv_function_peek(struct sv_slice name)
{
	const struct sv_function *found = NULL;
	for (size_t i = 0; !found && i < SV_COUNT(TABLES); i++)
		found = sv_function_in_peek(TABLES[i], name);
	return found;
}

const struct sv_function *sv_method_peek(struct sv_value value, struct sv_slice name)
{
	const struct sv_function *methods = sv_time_methods_peek(value);
	if (!methods && value.kind == SV_GO_OPAQUE)
		methods = value.opaque.type->methods;
	return methods ? sv_function_in_peek(methods, name) : NULL;
}

char sv_function_parameter(const struct sv_function *function, size_t index)
{
	size_t letters = strcspn(function->parameters, "*");
	return function->parameters[index < letters ? index : letters - 1];
}

void sv_function_check_count(struct sv_go *go, const struct sv_function *function, size_t count)
{
	bool variadic = sv_ends(function->parameters, "*");
	size_t fixed = strlen(function->parameters) - (variadic ? 2 : 0);
	if (variadic ? count < fixed : count != fixed)
		sv_go_fail(go, "wrong number of arguments for %s: want %s%zu, got %zu",
			   function->name, variadic ? "at least " : "", fixed, count);
}

static void check_argument(const struct sv_go_call *call, size_t index)
{
	char parameter = sv_function_parameter(call->function, index);
	struct sv_value *argument = &call->args[index];
	if (parameter == 'm' && argument->kind == SV_GO_NIL && !argument->boxed)
		*argument = sv_go_map_nil(call->go, SV_GO_NIL);
	const char *wanted = PARAMETER_TYPES[(size_t)parameter];
	const char *given = sv_value_type_peek(*argument);
	if (wanted && !sv_equal(wanted, given))
		sv_go_fail(call->go, "argument %zu has the wrong type: expected %s, got %s%s",
			   index + 1, wanted, given,
			   parameter == 'i' && argument->kind ? "; convert it with int" : "");
	if (argument->kind == SV_GO_STRING && (parameter == 's' || call->function->use == SV_READS))
		sv_go_charge(call->go, argument->text.length);
}

struct sv_value sv_function_call(const struct sv_go_call *call)
{
	call->go->function = call->function->name;
	for (size_t i = 0; i < call->count; i++)
		check_argument(call, i);
	struct sv_value result = call->function->run(call);
	call->go->function = NULL;
	return result;
}
