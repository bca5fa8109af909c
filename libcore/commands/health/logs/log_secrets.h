/* The secret values that a container may have written to its log. */
#pragma once

#include "scan/jobs.h"

/*
 * Adds the values of the Secrets that the summary reads, deploys or has in its releases, and of
 * those that the pod is given. `api` is where the pod is. Fails if one that matters cannot be read.
 * In a member of Karmada there is no summary, and the Secrets among the templates stand for its.
 */
bool sv_log_secrets_gather(struct sv_secrets *secrets, struct sv_job *job,
			   const struct sv_summary *summary, struct sv_api *api, const json_t *pod,
			   struct sv_error *err);
