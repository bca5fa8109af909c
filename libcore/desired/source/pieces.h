/* The texts that valuesFrom and patchesFrom name. */
#pragma once

#include "desired/pass/pass.h"

/* One value of a source in valuesFrom or patchesFrom. */
struct sv_piece {
	const char *source; /* for messages */
	const char *key;
	const char *text;
	bool templated;
	bool secret;
	const json_t *object; /* that it is from, or NULL */
};

struct sv_pieces {
	struct sv_piece *all; /* in spec order, keys sorted */
	size_t count;
};

bool sv_source_pieces(struct sv_pass *pass, const json_t *entries, struct sv_pieces *pieces,
		      struct sv_error *err);
/* The piece as a YAML map, rendered first if it is templated. */
json_t *sv_piece_parse(struct sv_pass *pass, const struct sv_piece *piece, struct sv_error *err);
