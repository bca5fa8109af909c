/*
 * Which revision a template is at, and which one a Work carries. Each digest has a "generation"
 * or, for kinds without one, a "content" hash that is equal when the Work is up to date.
 */
#pragma once

#include "doc/object.h"

/*
 * Also "uid", "deleting", its "policy", and the Unix times "editedAt" (by anyone but Karmada),
 * "writtenAt" and "deletedAt". Metadata is enough for a template that has a generation.
 */
json_t *sv_template_digest(const json_t *template);
/*
 * Also its "name", "overridden" when an override policy changed the manifest, and the Unix times
 * "editedAt", "reportedAt", "refusedAt" and "suspendedAt". A time that is unknown is absent.
 */
json_t *sv_work_digest(const json_t *work);
