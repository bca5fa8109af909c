/* The fleet without the proposal. It is read when first needed, by whichever thread. */
#pragma once

#include "commands/diff/proposed/changes.h"

struct sv_unproposed {
	pthread_mutex_t lock;
	struct sv_scan *scan;
	struct sv_error error;
};

/* `scan` is the one that `changes` are laid over. */
struct sv_scan *sv_unproposed_peek(struct sv_unproposed *unproposed,
				   const struct sv_changes *changes, const struct sv_scan *scan,
				   struct sv_error *err);
void sv_unproposed_clear(struct sv_unproposed *unproposed);
