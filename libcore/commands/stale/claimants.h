/* What in a Karmada control plane may still want a copy that has no Work. Thread-safe. */
#pragma once

#include "scan/scan.h"

struct sv_claimants;

/* Reads nothing yet: a fleet without such copies pays nothing. */
struct sv_claimants *sv_claimants_new(const struct sv_scan *scan);
void sv_claimants_free(struct sv_claimants *claimants);

/*
 * The copy's binding, trimmed, whatever the run selects. Unless `health` calls it Healthy, it has
 * the reason as "trouble". NULL when there is none or, with `err` set, when that is not known.
 */
json_t *sv_claimants_binding(struct sv_claimants *claimants, struct sv_ref copy,
			     struct sv_error *err);
/* Whether its template exists, and is not being deleted. Sets `err` if that is not known. */
bool sv_claimants_have_template(struct sv_claimants *claimants, struct sv_ref copy,
				struct sv_error *err);
