/* Where an object came from, as reports give it: {kind, namespace, name, key}. */
#pragma once

#include "desired/pass/wanted.h"

/* A `reference` without a kind is a remoteURL, which is given without its credentials. */
json_t *sv_source_to_json(struct sv_ref reference);
json_t *sv_wanted_source(const struct sv_wanted *wanted);
