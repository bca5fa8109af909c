/*
 * The `command` of a cause. Those here only read: whether to resume a cluster or to move a release
 * is the operator's decision.
 */
#pragma once

#include "report/place.h"

/* The format's arguments must be quoted already. */
void sv_cause_suggest(json_t *cause, const char *format, ...) SV_PRINTF(2);
/* One of this plugin's, such as "diff", for the summary alone. */
void sv_suggest_own(json_t *cause, const char *command, const struct sv_summary *summary);
/* The same for a whole cluster. */
void sv_suggest_for_cluster(json_t *cause, const char *command, const struct sv_cluster *cluster);
/* `kubectl VERB KIND.GROUP NAME -n NAMESPACE`, for an object of the server that was asked. */
void sv_suggest_kubectl(json_t *cause, const char *verb, struct sv_ref ref);
/* The log of the controller that serves the summary or, if none is seen, the summary's events. */
void sv_suggest_controller_log(json_t *cause, const struct sv_fleet *fleet,
			       const struct sv_summary *summary);
/* A table of the profiles of this one's kind and namespace, with what each depends on. */
void sv_suggest_dependencies(json_t *cause, const struct sv_profile *profile);
