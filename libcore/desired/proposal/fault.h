/* What is wrong with a proposed object. Faults are kept in JSON arrays, as {pointer, message}. */
#pragma once

#include "doc/json.h"

/* A bit set. A fault with neither of the first two means nothing to `render`. */
enum sv_fault_trait {
	SV_FAULT_STOPS = 1 << 0,     /* the object cannot be rendered */
	SV_FAULT_UNKNOWN = 1 << 1,   /* the field is not in the schema, and can be left out */
	SV_FAULT_CHOICE = 1 << 2,    /* the value is not among the schema's */
	SV_FAULT_OF_SCHEMA = 1 << 3, /* another schema may not find it */
	SV_FAULT_STRAY = 1 << 4,     /* an unknown field of metadata or a source */
	SV_FAULT_LACK = 1 << 5,      /* a field that someone adds may mend it */
};

/* Yields the new fault, to which a "warning" may be added: what `render` says of it. */
json_t *sv_fault_add_peek(json_t *faults, unsigned traits, const char *pointer, const char *format,
			  ...) SV_PRINTF(4);
/* Whether it has any of these. */
bool sv_fault_is(const json_t *fault, unsigned traits);
