/* CEL's standard functions and operators, with their signatures. */
#pragma once

#include "cel/call.h"

/*
 * A type is written as the letter of its kind, followed by the types of a list's items or of a
 * map's keys and values. A and B stand for any type, the same one throughout a signature.
 */
struct sv_cel_overload {
	const char *names; /* parted by spaces; a method's starts with a dot */
	const char *operands;
	const char *result;
	sv_cel_function *function;
	bool mixes_numbers; /* the checker does not always allow it */
};

/* Those of this name, followed by NULL. */
const struct sv_cel_overload **sv_cel_overloads(struct sv_go *go, struct sv_slice name,
						bool is_method);
/*
 * Whether a call is held to the one overload that the checker found, even by a guess. In cel-go
 * that makes int(a['b']) fail on a string, while int(a.b) reads it.
 */
bool sv_cel_binds_early(struct sv_slice name);
/* Calls the first that takes the operands. */
struct sv_cel_value sv_cel_dispatch(const struct sv_cel_overload *const *overloads,
				    const struct sv_cel_call *call);
