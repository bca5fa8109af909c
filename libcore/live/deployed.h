/* What Sveltos looks through when it prunes: the labelled objects of the kinds it has deployed. */
#pragma once

#include "fleet/fleet.h"

/* Adds a feature's deployedGVKs to `kinds`, as {"Kind.version.group": {apiVersion, kind}}. */
void sv_deployed_add_kinds(json_t *kinds, const json_t *summary_object, enum sv_feature feature);

void sv_deployed_add_kind(json_t *kinds, struct sv_ref ref);

/* The labelled objects of one server, by owner. Threads may share it. */
struct sv_deployed;

/* `local`: the server is the management cluster, and Local objects are sought. */
struct sv_deployed *sv_deployed_new(bool local);
void sv_deployed_free(struct sv_deployed *deployed);
SV_DEFINE_CLEANUP(struct sv_deployed, sv_deployed_free)

/* Lists those of `kinds` that were not listed before: in one batch, and their metadata alone. */
void sv_deployed_read(struct sv_deployed *deployed, struct sv_api *api, const json_t *kinds);

/*
 * Copies of the objects of `kinds` that Sveltos takes for this feature's own. When `err` is set a
 * kind could not be listed, and there may be more. An unserved kind has no objects.
 */
json_t *sv_deployed_of_feature(struct sv_deployed *deployed, const json_t *kinds,
			       const struct sv_summary *summary, enum sv_feature feature,
			       struct sv_error *err);
