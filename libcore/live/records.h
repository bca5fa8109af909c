/* What ClusterConfigurations record as deployed. */
#pragma once

#include "fleet/fleet.h"

/* Shared by all threads. */
struct sv_records;

/* Sends nothing yet. The first few clusters asked for cost a GET each; then one list serves all. */
struct sv_records *sv_records_new(const struct sv_fleet *fleet, struct sv_management_cache *cache);
void sv_records_free(struct sv_records *records);

/* One cluster's record, the caller's own; empty when it has no ClusterConfiguration. */
json_t *sv_records_of_cluster(struct sv_records *records, const struct sv_cluster *cluster,
			      struct sv_error *err);

/*
 * The record in a ClusterConfiguration: {PROFILE ID: {FEATURE: {"objects": {KEY: {apiVersion, kind,
 * namespace, name, time, local: true}}, "charts": [as in the ClusterConfiguration]}}}.
 */
json_t *sv_record_read(const json_t *cluster_configuration);
/* The feature's {objects, charts}, or NULL when no deploy has written one. */
const json_t *sv_record_feature_peek(const json_t *record, const struct sv_summary *summary,
				     enum sv_feature feature);
/* An object listed here was applied, even by a deploy that then failed. */
bool sv_record_lists(const json_t *feature_record, struct sv_ref ref, bool local);
/*
 * Whether a feature's record is all that it deployed. After an error it is partial, and DryRun
 * leaves an old one. `summary_object` is from sv_summary_object().
 */
bool sv_record_is_whole(const json_t *feature_record, const struct sv_summary *summary,
			const json_t *summary_object, enum sv_feature feature);
