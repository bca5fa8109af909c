/* Sveltos hashes the values of a source's maps as Go literals, in the order of their keys. */
#pragma once

#include "desired/pass/pass.h"

enum sv_literals {
	SV_LITERAL_TEXTS,
	SV_LITERAL_BYTES,       /* the values are in base64 */
	SV_LITERAL_ANNOTATIONS, /* texts, less those that the controller's cache drops */
};

/* `map` is absent, or part of an object of the management cache. */
bool sv_literals_add(struct sv_buffer *out, struct sv_pass *pass, const json_t *map,
		     enum sv_literals form, struct sv_error *err);
