/* How reports and indexes name what has no name of its own. */
#pragma once

#include "doc/object.h"

/* "ClusterProfile/NAME" or "Profile/NAMESPACE/NAME". */
char *sv_profile_id(const char *kind, const char *namespace, const char *name);
/* A Helm release as a whole. Both texts are borrowed. */
struct sv_ref sv_release_ref(const char *namespace, const char *name);
/* As sv_ref_key(), but a Local object differs from its namesake in the managed cluster. */
char *sv_located_key(struct sv_ref ref, bool local);
