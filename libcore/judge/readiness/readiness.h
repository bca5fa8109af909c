/*
 * Whether a live object has reached the state that it asks for. It is judged by itself first, then
 * by what that verdict `needs`, and is dated last.
 */
#pragma once

#include "judge/readiness/state.h"

/* False for the built-in kinds that are ready as soon as they exist, which need not be read. */
bool sv_kind_has_health(const char *group, const char *kind);
/* Whether such an object only ever gives a note, so that no verdict depends on reading it. */
bool sv_kind_only_notes(const char *group, const char *kind);

struct sv_readiness sv_readiness_of(const json_t *object, int64_t now);
