/* The artifact that Flux's source controller would make of a local directory. */
#pragma once

#include "desired/files/tree.h"

#define SV_CHECKOUT_MAX_FILES 1000000
/* Files times ignore patterns. */
#define SV_CHECKOUT_MAX_TESTS ((size_t)100000000)

struct sv_checkout {
	const char *kind;   /* of the Flux source */
	const json_t *spec; /* NULL when the source does not exist yet */
	/* Its own files: a directory, or else an artifact whose included parts are replaced. */
	const char *directory;
	const struct sv_tree *artifact;
	const struct sv_tree *const *included; /* one for each entry of spec.include */
};

bool sv_checkout_pack(const struct sv_checkout *checkout, struct sv_tree *tree,
		      struct sv_error *err);
