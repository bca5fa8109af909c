/* What one render and its decoy tell of where a value came from. Pure. */
#pragma once

#include "doc/json.h"

/* When renders disagree, the one that is later in this list wins. */
enum sv_provenance {
	SV_LIVE_ONLY,       /* the render has no such place */
	SV_REPLACES_PUBLIC, /* the render has another, public value there */
	SV_MAY_BE_SECRET,   /* it may stand where a secret value belongs */
	SV_PUBLIC,          /* the decoy has it too */
	SV_SECRET,
};

/* One place in a render. Where `wanted` is NULL, all that is below has the `least` provenance. */
struct sv_explanation {
	const json_t *wanted;
	const json_t *decoy;
	enum sv_provenance least;
	bool earlier;  /* a render being replaced: a new value in a secret's place may be public */
	bool outdated; /* another render made the live object, whose extra lines may be secret */
};

static inline enum sv_provenance sv_provenance_max(enum sv_provenance left,
						   enum sv_provenance right)
{
	return left > right ? left : right;
}

/* The provenance of a scalar, or of a value that cannot be explained part by part. */
enum sv_provenance sv_explain_whole(const struct sv_explanation *place, const json_t *value);
/* Whether `container` can be explained part by part. */
bool sv_explains_parts(const struct sv_explanation *place, const json_t *container);

/* The provenance of the keys of `map` that the render lacks. */
enum sv_provenance sv_explain_other_keys(const struct sv_explanation *place, const json_t *map);
struct sv_explanation sv_explain_member(const struct sv_explanation *place, const char *key);
/* The place of each item of `list`, to free(). */
struct sv_explanation *sv_explain_items(const struct sv_explanation *place, const json_t *list);

/* A string's lines, without their line breaks. */
json_t *sv_lines_of(const json_t *text);
/* Raises provenances[i] to what this render says of line i of `text`. */
void sv_explain_lines(const struct sv_explanation *place, const json_t *text, const json_t *lines,
		      enum sv_provenance *provenances);
