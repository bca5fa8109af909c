/*
 * Which revision a template is at, which one a Work carries, and when each was written: the parts
 * of their digests that owe nothing to the policies. Times are Unix times, absent when unknown.
 */
#pragma once

#include "doc/object.h"

/*
 * Its "generation", "uid", "deleting", and the times "editedAt" (by anyone but Karmada),
 * "writtenAt" and "deletedAt". Its metadata is enough.
 */
json_t *sv_template_revision(const json_t *template);
/* The template with just its labels and its policy's stamps. NULL without a digest. */
json_t *sv_template_outline(struct sv_ref template, const json_t *digest);
/*
 * Its "name", the template's "generation", the packed "spec" of a custom kind, the member's
 * generation as last "reported", whether it is "suspended", and the times "editedAt", "reportedAt",
 * "refusedAt" and "suspendedAt".
 */
json_t *sv_work_revision(const json_t *work);
/* The Cluster's name, labels and spec, its "ready" condition, and when it was "editedAt". */
json_t *sv_member_digest(const json_t *cluster);

/* Whether a binding shows the kind's status as its operator writes it. */
bool sv_kind_is_custom(struct sv_ref template);
/* Whether it is a built-in workload whose status, in a binding, depends on its pods. */
bool sv_kind_has_pods(struct sv_ref template);
/* The generation of the member's copy that a status speaks of, or 0. */
json_int_t sv_status_generation(const json_t *status);

/* A tree as a JSON string, a tenth of its size, and back. Anything else unpacks to NULL. */
json_t *sv_digest_pack(const json_t *tree);
json_t *sv_digest_unpack(const json_t *text);
