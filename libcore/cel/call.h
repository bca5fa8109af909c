/* What a function of CEL's library is given. */
#pragma once

#include "cel/value.h"

#define SV_CEL_MAX_OPERANDS 2

struct sv_cel_call {
	struct sv_cel_run *run;
	struct sv_slice name;
	size_t count;
	/* A method's receiver is the first. None is an error, and all fit the signature. */
	struct sv_cel_value operands[SV_CEL_MAX_OPERANDS];
};

typedef struct sv_cel_value sv_cel_function(const struct sv_cel_call *call);
