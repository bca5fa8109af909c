/*
 * What the renders of a run have shown about the releases that Helm stored. A snapshot goes by it
 * to tell which of their values are public. Thread-safe while it gathers.
 */
#pragma once

#include "desired/pass/wanted.h"

struct sv_insights *sv_insights_new(void);
void sv_insights_free(struct sv_insights *insights);
SV_DEFINE_CLEANUP(struct sv_insights, sv_insights_free)

/* `collected` gains what the charts have made of their own Secrets. */
void sv_insights_gather(struct sv_insights *insights, struct sv_secrets *collected,
			const struct sv_desired *desired);

struct sv_insight {
	bool given_secrets;  /* by its spec */
	bool is_explained;   /* rendered as it is stored, it looked up no Secret but its own */
	bool has_all_crds;   /* its chart was fetched, and no subchart has any */
	const json_t *words; /* of all renders that no Secret fed; see struct sv_vocabulary */
};

/* Once all is gathered. */
struct sv_insight sv_insight_into(const struct sv_insights *insights,
				  const struct sv_release *stored);
/*
 * A checksum of a chart's own Secret would confirm a guess at it, and most workloads have one. So
 * it gets a stand-in, the same wherever it occurs, and the workload can still be judged.
 */
void sv_insights_replace_checksums(const struct sv_insights *insights, json_t *leaf);
