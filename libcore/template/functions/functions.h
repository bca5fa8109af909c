/* The functions that templates call, in one table per subject. */
#pragma once

#include "template/go/value.h"

struct sv_go_call {
	struct sv_go *go;
	const struct sv_function *function;
	struct sv_value self; /* a method's receiver; for a function, the template's root */
	struct sv_value *args;
	size_t count;
};

/* Whether a function's work grows with the length of its arguments. */
enum sv_argument_use {
	SV_READS,
	SV_SELECTS, /* passes them on unread, or ignores them */
};

/* The outcomes of a comparison, as bits: a function's variant is the set that it accepts. */
enum sv_order {
	SV_LESS = 1,
	SV_EQUAL = 2,
	SV_GREATER = 4,
};

struct sv_function {
	const char *name;
	/*
	 * A letter each: any, bool, duration, float64, int, location, map, string, time, uint32 or
	 * version. A star repeats the last one, from zero times up.
	 */
	const char *parameters;
	/* NULL for `and` and `or`, which evaluate only the arguments that they need. */
	struct sv_value (*run)(const struct sv_go_call *call);
	enum sv_argument_use use;
	int variant; /* tells apart the functions that share `run` */
	const char *alias;
};

/* Each table ends with {0}. */
extern const struct sv_function sv_builtin_functions[], sv_logic_functions[], sv_string_functions[],
	sv_word_functions[], sv_number_functions[], sv_decimal_functions[], sv_list_functions[],
	sv_dict_functions[], sv_encoding_functions[], sv_document_functions[], sv_regex_functions[],
	sv_path_functions[], sv_url_functions[], sv_semver_functions[], sv_date_functions[],
	sv_cipher_functions[], sv_unsupported_functions[], sv_resource_functions[];

/* Searches all but the resource functions. NULL if there is none of that name. */
const struct sv_function *sv_function_peek(struct sv_slice name);
const struct sv_function *sv_function_in_peek(const struct sv_function *table,
					      struct sv_slice name);
/* NULL if the value has no such method. */
const struct sv_function *sv_method_peek(struct sv_value value, struct sv_slice name);
/* The table for a value of package time, or NULL. */
const struct sv_function *sv_time_methods_peek(struct sv_value value);
char sv_function_parameter(const struct sv_function *function, size_t index);
void sv_function_check_count(struct sv_go *go, const struct sv_function *function, size_t count);
/* Checks the types of the arguments, whose count is right, and runs the function. */
struct sv_value sv_function_call(const struct sv_go_call *call);

/* Sprig's lenient conversions: what is no number is 0. */
int64_t sv_cast_integer(struct sv_value value);
double sv_cast_float(struct sv_go *go, struct sv_value value);
/* Sprig's toStrings. */
struct sv_value sv_cast_strings(struct sv_go *go, struct sv_value value);
/* Sveltos' toYaml. */
struct sv_value sv_cast_yaml(struct sv_go *go, struct sv_value value);
/* Go's QueryEscape and its kin: letters, digits and the bytes of `kept` stay. */
void sv_url_escape(struct sv_go_writer *out, struct sv_slice text, const char *kept);
