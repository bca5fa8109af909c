#include "desired/proposal/variables.h"

#include <string.h>

#include "base/text.h"

/* The end of the variable that starts at `at`, or NULL. */
static const char *skip_variable(const char *at)
{
	if (!sv_starts(at, "${"))
		return NULL;
	at += strcspn(at, "}\n");
	return *at == '}' ? at + 1 : NULL;
}

bool sv_variables_may_give(const char *written, const char *live)
{
	/* After a mismatch, the line's latest variable takes one more byte. */
	const char *after_variable = NULL, *after_value = NULL;
	while (*written || *live) {
		const char *end = skip_variable(written);
		if (end) {
			written = after_variable = end;
			after_value = live;
		} else if (*written == *live) {
			after_variable = *live == '\n' ? NULL : after_variable;
			written++;
			live++;
		} else if (after_variable && *after_value && *after_value != '\n') {
			written = after_variable;
			live = ++after_value;
		} else {
			return false;
		}
	}
	return true;
}
