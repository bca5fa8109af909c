/*
 * CEL, as cel-go's standard environment has it: no extensions, optional values or protocol buffers.
 * Every variable is of type dyn. A compiled rule is only read, so threads can share it.
 *
 * The code of an error is SV_INVALID for a rule that cel-go does not compile, SV_RENDER_FAILED for
 * one that fails as it runs, and otherwise SV_UNSUPPORTED or SV_LIMIT, which say nothing about the
 * rule. An error quotes the rule at most, never the value of a variable.
 */
#pragma once

#include "base/error.h"
#include "doc/json.h"

struct sv_cel;

/* `variables` ends with NULL, as SV_WORDS() does. */
struct sv_cel *sv_cel_compile(const char *text, const char *const *variables, struct sv_error *err);
void sv_cel_free(struct sv_cel *rule);
SV_DEFINE_CLEANUP(struct sv_cel, sv_cel_free)

/* Whether the rule's type lets it give a bool, or a string. */
bool sv_cel_may_be_bool(const struct sv_cel *rule);
bool sv_cel_may_be_string(const struct sv_cel *rule);

/* `values` has one for each variable, in order. To read one that is NULL is an error. */
bool sv_cel_test(const struct sv_cel *rule, const json_t *const *values, bool *holds,
		 struct sv_error *err);
char *sv_cel_text(const struct sv_cel *rule, const json_t *const *values, struct sv_error *err);

/*
 * Whether the API server would refuse `self` by this rule of a CRD. `old` is NULL for a new value.
 * False where that depends on the server's own functions, or on the types of the schema.
 */
bool sv_cel_refuses(const char *text, const json_t *self, const json_t *old);
