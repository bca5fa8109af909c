/* Sveltos' own bookkeeping objects, and the owner that each depends on. */
#pragma once

#include "fleet/fleet.h"
#include "judge/stale/leftover.h"

struct sv_record_kind {
	const char *api_version;
	const char *kind;
	bool needs_spec;
};

/* Those kept in the management cluster. Ends with {0}. */
extern const struct sv_record_kind sv_record_kinds[];

/* Texts are borrowed from the record, and "" when it does not say. */
struct sv_record_links {
	struct sv_ref owner;
	const char *cluster_type;
	const char *cluster_name; /* in `cluster_namespace` */
	const char *cluster_namespace;
};

struct sv_record_links sv_record_links(const json_t *record);
/*
 * Whether a record in the management cluster may be an agent's own: one about this very cluster,
 * kept for whichever Sveltos manages it. Its owner may then be in a parent management cluster.
 */
bool sv_record_may_be_agents(const json_t *record, const struct sv_fleet *fleet);

/* The item for a record whose owner is proved gone. */
struct sv_leftover *sv_judge_record(struct sv_place place, const json_t *record);
/* The item for a managed cluster's copy of a Classifier whose original is proved gone. */
struct sv_leftover *sv_judge_classifier(const struct sv_cluster *cluster, const json_t *copy);
