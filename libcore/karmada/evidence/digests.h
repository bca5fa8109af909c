/* What is kept of the many objects of a control plane. */
#pragma once

#include "doc/object.h"

/* Equal for a template and the manifest made of it. `marks`: its labels and annotations count. */
json_t *sv_manifest_hash(const json_t *manifest, bool marks);

/* As sv_template_revision(). A kind without a generation has the hash of its "content" instead. */
json_t *sv_template_digest(const json_t *template);
/*
 * As sv_work_revision(), with that "content" and the manifest's "replicas". If it records
 * "overrides", they are there by their policies' kind, and so is the hash of the whole "manifest".
 * Those records hold values: never show them.
 */
json_t *sv_work_digest(const json_t *work);
/* Its identity and spec, and when that was "editedAt". */
json_t *sv_policy_digest(const json_t *policy);
