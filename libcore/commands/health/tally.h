/* How the bindings of one look stand against --skip and --min-healthy. */
#pragma once

#include "scan/scan.h"

struct sv_quorum {
	long least; /* of the bindings that count */
	bool percent;
};

/* Without --min-healthy it is all of them. */
bool sv_quorum_read(struct sv_quorum *quorum, const char *text, struct sv_error *err);

struct sv_tally {
	/* A binding counts once for each cluster, but not where it is skipped or accepted. */
	size_t total;
	size_t updated;
	size_t healthy;
	size_t failing;
	size_t lost;   /* waiting will not heal them */
	size_t needed; /* by the quorum */
	size_t tolerated;
	bool all_skipped;
	char *example; /* one that is not healthy, as a clause; the worst */
};

/*
 * Counts the findings. It excuses those that are skipped and, once the quorum is there, the rest
 * too; their gaps become notes.
 */
struct sv_tally sv_tally_settle(const struct sv_scan *scan, struct sv_quorum quorum,
				struct sv_findings *findings);
bool sv_tally_passes(const struct sv_tally *tally);
/* Too many are lost for it ever to pass. */
bool sv_tally_is_hopeless(const struct sv_tally *tally);
void sv_tally_clear(struct sv_tally *tally);
