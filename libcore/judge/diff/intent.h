/* What each profile means to do on one cluster: deploy, or take back what it deployed. */
#pragma once

#include "fleet/match.h"
#include "live/pairing.h"

enum sv_aim {
	SV_AIM_DEPLOY,
	SV_AIM_WITHDRAW,
	SV_AIM_LEAVE, /* it stops matching under LeavePolicies */
	SV_AIM_NONE,  /* Sveltos will not act on it; `news` says why */
};

struct sv_intent {
	enum sv_aim aim;
	const struct sv_summary *present; /* NULL when the profile is new to the cluster */
	struct sv_summary *summary;       /* with the spec that would be deployed */
	json_t *last_spec;                /* owns that spec where it is not the profile's */
	json_t *record;                   /* sv_summary_object() of `present`, or NULL */
	char *news;                       /* that it starts or stops matching, or NULL */
	json_t *holds;                    /* sentences: what holds its changes back for now */
	const char *caveat;               /* why its changes may start no deploy, or NULL */
	struct sv_error doubt;            /* why it is not known whether the profile matches */
	bool local_only;                  /* the cluster is going, so only Local objects go too */
	bool touched;                     /* by the proposed files or deletions */
	unsigned stops;                   /* of enum sv_hold: pauses and modes that keep it idle */
	bool lifted;      /* the proposal ends what held it back; see gate/lifts.h */
	bool only_lifted; /* nothing else makes it `touched` */
	/* Each is NULL until it is rendered, and for a feature without entries or status. */
	const struct sv_part *parts[SV_FEATURE_COUNT];
};

struct sv_intents {
	struct sv_intent *all; /* sorted by profile */
	size_t count;
};

struct sv_intents sv_intents_find(const struct sv_fleet *fleet, const struct sv_matcher *matcher,
				  const struct sv_cluster *cluster);
void sv_intents_clear(struct sv_intents *intents);
/* The one of the same profile as `intent`, which is of the proposal's other side. Or NULL. */
const struct sv_intent *sv_intents_twin_peek(const struct sv_intents *intents,
					     const struct sv_intent *intent);
/* The one that an entry of the dependent's dependsOn names, or NULL. */
struct sv_intent *sv_intents_dependency_peek(const struct sv_intents *intents,
					     const struct sv_intent *dependent, const char *name);

/* Whether all that the feature wants is known, so that anything else is unwanted. */
bool sv_intent_is_complete(const struct sv_intent *intent, enum sv_feature feature);
/* Whether the names of all its releases are known, whatever became of their charts. */
bool sv_intent_knows_releases(const struct sv_intent *intent);
/* Whether Sveltos would delete the objects of the feature that it no longer wants. */
bool sv_intent_prunes(const struct sv_intent *intent, enum sv_feature feature);
bool sv_intent_is_dry_run(const struct sv_intent *intent);
/* These two are what its ClusterSummary records now. */
bool sv_intent_is_provisioned(const struct sv_intent *intent);
bool sv_intent_is_failing(const struct sv_intent *intent);
