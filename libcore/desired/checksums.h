/*
 * A chart that is given a Secret may store a checksum of it, which would confirm a guess. A
 * snapshot renders the charts anyway, so it can keep the checksums that a decoy has too.
 * Thread-safe.
 */
#pragma once

#include "desired/pass/wanted.h"
#include "doc/masking/secrets.h"

struct sv_checksums *sv_checksums_new(void);
void sv_checksums_free(struct sv_checksums *checksums);
SV_DEFINE_CLEANUP(struct sv_checksums, sv_checksums_free)

/* Notes those that its releases have stored, and those that their decoys have. */
void sv_checksums_gather(struct sv_checksums *checksums, const struct sv_desired *desired);
/* Once all is gathered: adds the stored ones that no decoy had. */
void sv_checksums_add_secret(const struct sv_checksums *checksums, struct sv_secrets *secrets);
