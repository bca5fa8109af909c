/* The keys that begin a report's item, gap or note and say where it belongs. */
#pragma once

#include "fleet/fleet.h"

/* {cluster: "management"} */
json_t *sv_place_management(void);
/* {cluster, clusterType} */
json_t *sv_place_cluster(const struct sv_cluster *cluster);
/* ... and profile */
json_t *sv_place_summary(const struct sv_summary *summary);
/* ... and feature */
json_t *sv_place_feature(const struct sv_summary *summary, enum sv_feature feature);
/* ... and object */
json_t *sv_place_object(const struct sv_summary *summary, enum sv_feature feature,
			struct sv_ref ref);

/* "-c ... -p ...", quoted for a shell, for a command that we suggest. `profile` may be NULL. */
char *sv_place_flags(const struct sv_cluster *cluster, const struct sv_profile *profile);
/* The `reconcile` that touches only one object or release. `word` is its KIND/NAME, or NULL. */
char *sv_place_repair_command(const struct sv_summary *summary, struct sv_ref ref,
			      const char *word);
