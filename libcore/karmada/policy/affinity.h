/* Which members a policy names, and which of them will take its resources. */
#pragma once

#include "doc/object.h"

/* Whether `object` has the labels. As in Karmada, a selector that is invalid matches nothing. */
bool sv_labels_selected(const json_t *label_selector, const json_t *object);
/* By a clusterAffinity, one of clusterAffinities or a targetCluster. NULL admits every Cluster. */
bool sv_affinity_admits(const json_t *affinity, const json_t *cluster);
/* The first of the Cluster's taints that keeps new resources out despite these, or NULL. */
const json_t *sv_untolerated_taint_peek(const json_t *cluster, const json_t *tolerations);
/* By the Cluster's status.apiEnablements. */
bool sv_member_serves(const json_t *cluster, const char *api_version, const char *kind);
