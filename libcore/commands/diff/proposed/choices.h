/* The clusters that sets would choose once a proposal has changed a set or a cluster. */
#pragma once

#include "commands/diff/proposed/changes.h"

/* The set that an entry of the profile's setRefs names. */
struct sv_ref sv_set_ref(const struct sv_profile *profile, const json_t *name);
/* Lays each set's new choice over the scan, whose fleet is loaded and not yet matched. */
bool sv_choices_lay(const struct sv_changes *changes, struct sv_scan *scan,
		    struct sv_findings *findings, struct sv_error *err);
