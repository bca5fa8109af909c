/* What Karmada leaves on the copies that it writes into members. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "doc/object.h"

#define SV_MANAGED_LABEL "karmada.io/managed"
#define SV_MANAGED_SELECTOR SV_MANAGED_LABEL "=true"
#define SV_WORK_ID_LABEL "work.karmada.io/permanent-id"
#define SV_WORK_NAME_STAMP "work.karmada.io/name"
#define SV_WORK_NAMESPACE_STAMP "work.karmada.io/namespace"
#define SV_SENT_ANNOTATIONS_STAMP "resourcetemplate.karmada.io/managed-annotations"
#define SV_TEMPLATE_UID_STAMP "resourcetemplate.karmada.io/uid"
#define SV_TEMPLATE_GENERATION_STAMP "resourcetemplate.karmada.io/generation"

/* Without this label Karmada neither updates nor deletes it. */
bool sv_copy_is_managed(const json_t *copy);
/* Fails when its stamps are for another member. */
bool sv_copy_check_member(const json_t *copy, const char *member, struct sv_error *err);
/* The label that ties a copy to the policy that sent it. */
const char *sv_policy_id_label_peek(struct sv_ref policy);

/* Karmada names no field manager, so it is recorded under the names of its programs. */
bool sv_manager_is_karmada(const char *manager);
/* When Karmada last changed the copy, in Unix seconds; 0 if managedFields do not show it. */
int64_t sv_copy_written_at(const json_t *copy);
