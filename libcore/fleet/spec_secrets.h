/* How far the Secrets that a profile's spec names can reach. */
#pragma once

#include "doc/json.h"

/* Whether a spec, or a part of one, names a Secret as a source of content or values. */
bool sv_spec_reads_secrets(const json_t *spec);
/* Whether a Secret's values can end up in the objects of a source that is no Secret. */
bool sv_spec_spreads_secrets(const json_t *spec);
