/* The fleet without the proposal. It is read when first needed, by whichever thread. */
#pragma once

#include "commands/diff/proposed/changes.h"
#include "judge/diff/intent.h"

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

/*
 * The intents of the scan's own cluster of that name; none without a scan or such a cluster. With
 * `as_ready`, which must outlive them, they are those of a ready copy that is made there.
 */
struct sv_intents sv_intents_in(struct sv_scan *scan, const struct sv_cluster *cluster,
				struct sv_cluster *as_ready);
