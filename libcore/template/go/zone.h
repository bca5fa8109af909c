/* Named time zones, from the system's database. libc has one zone for all threads, so it is no use.
 */
#pragma once

#include "template/go/time.h"

#define SV_ZONE_MAX_BYTES ((size_t)1 << 20)

/* Gives `time` the offset and abbreviation that a TZif file has for it. False for any other bytes.
 */
bool sv_zone_apply(struct sv_slice file, struct sv_time *time);

/*
 * The time in a zone such as Europe/Paris; in UTC if there is no such zone, as with Sprig. Fails
 * with SV_UNSUPPORTED when this machine's database is too small to tell.
 */
struct sv_time sv_time_in_zone(struct sv_go *go, struct sv_time time, struct sv_slice name);
