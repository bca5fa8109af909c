/* The ids and keys by which reports and indexes name profiles, clusters, releases and objects. */
#pragma once

#include "fleet/selection.h"

/* "ClusterProfile/NAME" or "Profile/NAMESPACE/NAME". */
char *sv_profile_id(const char *kind, const char *namespace, const char *name);
/* Whether -p selects the profile with this id, which need not exist any more. */
bool sv_selects_profile_id(struct sv_selection *selection, const char *id);
/* A Helm release as a whole. Both texts are borrowed. */
struct sv_ref sv_release_ref(const char *namespace, const char *name);
/* As sv_ref_key(), but a Local object differs from its namesake in the managed cluster. */
char *sv_located_key(struct sv_ref ref, bool local);

/* Whether its kind is one of Sveltos' own. */
bool sv_object_is_sveltos(const json_t *object);
/* The same, or it may be one whose group is misspelt. */
bool sv_object_resembles_sveltos(const json_t *object);
bool sv_object_is_profile(const json_t *object);
bool sv_object_is_cluster(const json_t *object);
bool sv_object_is_set(const json_t *object);

/* "Sveltos" or "Capi". Labels spell the type in lower case, specs with a capital. */
const char *sv_cluster_type_peek(const char *type);
const char *sv_cluster_type_of_api_peek(const char *api_version);
/* "TYPE/NAMESPACE/NAME". A `reference` is an entry of clusterRefs or the like. */
char *sv_cluster_key(const char *type, const char *namespace, const char *name);
char *sv_cluster_key_of_ref(const json_t *reference);
/* Whether an entry of ownerReferences names an object of Sveltos' own. */
bool sv_owner_is_sveltos(const json_t *owner);
