/* How far the Secrets that a profile's spec names can reach. */
#pragma once

#include "doc/json.h"
#include "fleet/spec.h"

/* Whether a spec, or a part of one, names a Secret as a source of content or values. */
bool sv_spec_reads_secrets(const json_t *spec);
/* Whether a Secret's values can end up in the objects of a source that is no Secret. */
bool sv_spec_spreads_secrets(const json_t *spec);
/* Whether they can even if that source is no template: through patches, or Kustomize's values. */
bool sv_spec_alters_with_secrets(const json_t *spec, enum sv_feature feature);
