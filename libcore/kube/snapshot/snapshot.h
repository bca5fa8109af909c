/* A saved fleet, in the layout of docs/snapshot.md. Threads may share one. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "kube/transport/transport.h"

struct sv_snapshot;

/* Reads the index only. */
struct sv_snapshot *sv_snapshot_open(const char *directory, struct sv_error *err);
void sv_snapshot_close(struct sv_snapshot *snapshot);

/* What ages are measured from: when it was taken, or now if it does not say. */
int64_t sv_snapshot_time(const struct sv_snapshot *snapshot);

/*
 * One cluster of it. `member` is "management" or "clusters/TYPE/NS/NAME". Fails with the gap that
 * was saved for it, or SV_NOT_IN_SNAPSHOT.
 */
struct sv_endpoint *sv_snapshot_endpoint(const struct sv_snapshot *snapshot, const char *member,
					 struct sv_error *err);

/* Where a member's objects are kept. NULL when its name would lead out of `directory`. */
char *sv_snapshot_member_path(const char *directory, const char *member);
