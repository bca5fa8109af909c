/* The parts that every Kubernetes object has. Absent text is "", never NULL. */
#pragma once

#include "doc/json.h"

/* Names an object; all four are borrowed. */
struct sv_ref {
	const char *api_version;
	const char *kind;
	const char *namespace;
	const char *name;
};

struct sv_ref sv_ref_of(const json_t *object);
/* From {apiVersion, kind, namespace, name}. */
struct sv_ref sv_ref_from_json(const json_t *reference);
/* {apiVersion, kind, namespace, name} as reports give it, empty keys left out. */
json_t *sv_ref_to_json(struct sv_ref ref);
/* "group/Kind/namespace/name". The version plays no part in an object's identity. */
char *sv_ref_key(struct sv_ref ref);
/* "Kind namespace/name", for messages. */
char *sv_ref_describe(struct sv_ref ref);

/* "apps" for "apps/v1", "" for "v1". */
char *sv_group_of(const char *api_version);
const char *sv_version_of_peek(const char *api_version);
char *sv_api_version(const char *group, const char *version);

#define sv_object_kind(object) sv_text_at(object, "kind")
#define sv_object_name(object) sv_text_at(object, "metadata", "name")
#define sv_object_namespace(object) sv_text_at(object, "metadata", "namespace")
#define sv_object_label(object, key) sv_text_at(object, "metadata", "labels", key)
#define sv_object_annotation(object, key) sv_text_at(object, "metadata", "annotations", key)
#define sv_object_has_annotation(object, key)                                                      \
	(sv_at(object, "metadata", "annotations", key) != NULL)
#define sv_object_is_deleting(object) (*sv_text_at(object, "metadata", "deletionTimestamp") != '\0')

#define SV_LAST_APPLIED "kubectl.kubernetes.io/last-applied-configuration"

/* Whether `object` is of this group and kind, in any version. */
bool sv_object_is(const json_t *object, const char *group, const char *kind);
/* A ConfigMap or a Secret. */
bool sv_object_is_data(const json_t *object);
bool sv_is_crd(struct sv_ref ref);
/* The entry of status.conditions with this type. */
json_t *sv_object_condition_peek(const json_t *object, const char *type);
/* Also with a missing or mistyped apiVersion: it holds secrets all the same. */
bool sv_object_is_secret(const json_t *object);
