/* What a wait keeps in view of Sveltos between its rounds. */
#pragma once

#include "kube/lists.h"
#include "run/run.h"

struct sv_vigil;

struct sv_vigil *sv_vigil_new(struct sv_run *run);
void sv_vigil_free(struct sv_vigil *vigil);
SV_DEFINE_CLEANUP(struct sv_vigil, sv_vigil_free)

/* Before a round: finds the versions to watch from, and when specs were last written. */
void sv_vigil_mark(struct sv_vigil *vigil);
/* Once the fleet is loaded: the summaries whose status predates their spec, by sv_ref_key(). */
const json_t *sv_vigil_unsettled_peek(struct sv_vigil *vigil);

/* Giving a list's `each` a newer object sets the flag if that matters. */
const struct sv_lists *sv_vigil_lists_peek(const struct sv_vigil *vigil);
const bool *sv_vigil_changed_peek(const struct sv_vigil *vigil);
