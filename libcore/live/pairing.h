/* What one cluster's summaries want, paired with what is live. One thread owns a pairing. */
#pragma once

#include "fleet/cluster_client.h"
#include "live/part.h"

/* Whether the live hash stamp stands for the wanted object. */
bool sv_pair_is_stamped(const struct sv_pair *pair);

/*
 * Whether it is an absent Job that Kubernetes removes once it has finished. If it was deployed,
 * that is how it is meant to be.
 */
bool sv_pair_may_have_expired(const struct sv_pair *pair);

struct sv_pairing {
	/* In the order of the summaries, for each feature that has entries or a status. */
	struct sv_part *parts;
	size_t part_count;
	struct sv_credential_view *views;
	size_t view_count;
};

struct sv_pairing_options {
	enum sv_helm_mode helm;
	/* Which wanted objects to pair. NULL: all. */
	bool (*pairs)(void *context, const struct sv_part *part, const struct sv_wanted *wanted);
	void *context;
	/* For a caller that takes one part at a time: its pairs are unread until unpacked. */
	bool packed;
	bool stamps_only;        /* of live objects, the metadata will do */
	bool with_subchart_crds; /* as in struct sv_target */
	struct sv_renderer *renderer;
	struct sv_locals *locals;
};

#define sv_auto_pairing sv_auto(sv_pairing_clear) struct sv_pairing

/*
 * Renders the summaries, which are all of the client's cluster, and reads their objects in one
 * batch for each credential. Failures stay with the part, problem or pair that they concern.
 */
struct sv_pairing sv_pairing_read(struct sv_cluster_client *client,
				  const struct sv_summary *const *summaries, size_t count,
				  const struct sv_pairing_options *options);
void sv_pairing_clear(struct sv_pairing *pairing);

void sv_part_unpack(struct sv_part *part);
/* Frees the part's pairs and their live objects early, to save memory. */
void sv_part_drop_pairs(struct sv_part *part);

/* NULL when the feature has neither entries nor a status. */
const struct sv_part *sv_pairing_part_peek(const struct sv_pairing *pairing,
					   const struct sv_summary *summary,
					   enum sv_feature feature);
/* The releases on a connection that one of the summaries has. */
struct sv_releases *sv_pairing_releases_peek(struct sv_pairing *pairing, struct sv_api *api);
/* Whether all that it wants is known. True of NULL. */
bool sv_part_is_whole(const struct sv_part *part);
