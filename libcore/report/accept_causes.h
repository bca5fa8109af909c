/* The --accept entries for `health`. Each is about one cause, not a whole binding. */
#pragma once

#include "report/accept_subject.h"
#include "report/finding.h"

/* Whether its verdict is one of health's, which no other command that takes --accept gives. */
bool sv_accept_is_for_health(const json_t *entry);

/* Whether the entry is about this cause of the binding, or about the binding as a whole. */
bool sv_accept_concerns(const struct sv_accept_subject *subject, const struct sv_finding *binding,
			const json_t *cause);
/*
 * Sets `covered[i]` for each of the binding's causes that the entry stands for: the first that fits
 * it, and those that tell of the same trouble. False when there is none.
 */
bool sv_accept_cover(const struct sv_accept_subject *subject, const struct sv_finding *binding,
		     bool *covered);
