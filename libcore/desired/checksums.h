/* Stand-ins for the checksums of charts' own Secrets. The caller keeps other threads out. */
#pragma once

#include "doc/json.h"

struct sv_checksums {
	json_t *stand_ins; /* by the checksums that may be of such a Secret */
	json_t *public;    /* a set: those that a decoy has */
};

struct sv_checksums sv_checksums_start(void);
void sv_checksums_clear(struct sv_checksums *checksums);

/* Gives each checksum in a stored object a stand-in, which joins the set `words`. */
void sv_checksums_note(struct sv_checksums *checksums, const json_t *object, json_t *words);
void sv_checksums_note_public(struct sv_checksums *checksums, const json_t *decoy);
void sv_checksums_replace(const struct sv_checksums *checksums, json_t *leaf);
