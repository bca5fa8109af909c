/* How reports and indexes name what has no name of its own. */
#pragma once

#include "fleet/filter.h"

/* "ClusterProfile/NAME" or "Profile/NAMESPACE/NAME". */
char *sv_profile_id(const char *kind, const char *namespace, const char *name);
/* Whether -p selects the profile with this id, which need not exist any more. */
bool sv_profile_id_is_selected(struct sv_filter *filter, const char *id);
/* A Helm release as a whole. Both texts are borrowed. */
struct sv_ref sv_release_ref(const char *namespace, const char *name);
/* As sv_ref_key(), but a Local object differs from its namesake in the managed cluster. */
char *sv_located_key(struct sv_ref ref, bool local);
