/* Reads many named objects with requests that grow with kinds and namespaces, not objects. */
#pragma once

#include "fleet/fleet.h"

struct sv_lookup {
	struct sv_ref ref;       /* its namespace is "" for a cluster-scoped kind */
	enum sv_feature feature; /* says which label the object should carry */
	const json_t *labels;    /* others that it should carry, to narrow a list; may be NULL */
	bool stays_packed;       /* a listed object may wait as text for sv_lookup_unpack() */
	bool unlabelled;         /* it has no label of ours */
	bool metadata_only;
	const char *selector; /* in place of the feature's label, and equal for a whole call */

	/* Results: one is set. `live` is in another version if the server lacks ref's. */
	json_t *live;
	struct sv_error error;
	struct {
		json_t *text;
		const struct sv_kind *kind;
	} packed;
};

/* Turns `packed`, if that is set, into one of the other results. */
void sv_lookup_unpack(struct sv_lookup *lookup);

void sv_lookup_clear(struct sv_lookup *lookup);

/*
 * Lists by kind and label in one batch, then GETs what the lists lacked: the label may have been
 * removed. What cannot be read fails its own lookups alone. Equal refs may share one `live`.
 */
void sv_live_find(struct sv_api *api, struct sv_lookup *const *lookups, size_t count);

/* Local objects in the management cluster, for all threads: each kind is listed once. */
struct sv_locals;

struct sv_locals *sv_locals_new(const struct sv_fleet *fleet);
void sv_locals_free(struct sv_locals *locals);

/* As sv_live_find(). `management` is the calling thread's connection. */
void sv_locals_find(struct sv_locals *locals, struct sv_api *management,
		    struct sv_lookup *const *lookups, size_t count);
