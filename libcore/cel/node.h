/* A rule's syntax tree. */
#pragma once

#include "cel/value.h"

enum sv_cel_form {
	SV_CEL_CONSTANT,
	SV_CEL_VARIABLE,
	SV_CEL_FIELD,
	SV_CEL_HAS,
	SV_CEL_CALL, /* of a function, a method or an operator that needs all its operands */
	SV_CEL_NEW_LIST,
	SV_CEL_NEW_MAP, /* its operands are each key followed by its value */
	SV_CEL_AND,
	SV_CEL_OR,
	SV_CEL_CHOICE,
	/* The macros, whose operands are the range and then what is evaluated for each item. */
	SV_CEL_ALL,
	SV_CEL_EXISTS,
	SV_CEL_EXISTS_ONE,
	SV_CEL_FILTER,
	SV_CEL_TRANSFORM, /* map(), with or without a filter */
};

struct sv_cel_node {
	enum sv_cel_form form;
	size_t position;
	struct sv_slice name; /* of the variable, field or function, or a macro's variable */
	bool is_method;
	struct sv_cel_value constant;
	struct sv_cel_node *operands; /* the first */
	struct sv_cel_node *next;
	size_t count; /* of operands */

	/* From the checker. */
	size_t distance; /* a variable's: how many were declared after it */
	const struct sv_cel_overload **overloads; /* a call's; ends with NULL */
};
