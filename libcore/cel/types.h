/* The types that the checker gives to expressions, and when two of them go together. */
#pragma once

#include "cel/value.h"

struct sv_cel_type {
	enum sv_cel_kind kind;
	struct sv_cel_type *parts[2]; /* a list's items; a map's keys and values */
	struct sv_cel_type *guess;    /* what an unsettled type is taken for so far, or NULL */
};

/* Starts as {go}. */
struct sv_cel_typing {
	struct sv_go *go;
	struct sv_cel_revision *revisions;
};

struct sv_cel_type *sv_cel_type(struct sv_cel_typing *typing, enum sv_cel_kind kind,
				struct sv_cel_type *first, struct sv_cel_type *second);
/* With each guess in place of the type that it is for. */
struct sv_cel_type *sv_cel_type_settle(struct sv_cel_typing *typing, struct sv_cel_type *type);
bool sv_cel_types_equal(struct sv_cel_typing *typing, const struct sv_cel_type *left,
			const struct sv_cel_type *right);
/* Whether each given type fits the wanted one. Only if all do are the guesses revised. */
bool sv_cel_types_fit(struct sv_cel_typing *typing, struct sv_cel_type *const *given,
		      struct sv_cel_type *const *wanted, size_t count);
/* The type of a list that has items of both. `earlier` may be NULL. */
struct sv_cel_type *sv_cel_types_join(struct sv_cel_typing *typing, struct sv_cel_type *earlier,
				      struct sv_cel_type *later);
