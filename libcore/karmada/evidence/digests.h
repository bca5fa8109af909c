/* What is kept of the many objects of a control plane. */
#pragma once

#include "doc/object.h"

/* Equal for a template and the manifest made of it. `marks`: its labels and annotations count. */
json_t *sv_manifest_hash(const json_t *manifest, bool marks);

/*
 * As sv_template_revision(), with the hash of its "marks": its labels and annotations. A kind
 * without a generation also has that of its "content".
 */
json_t *sv_template_digest(const json_t *template);
/*
 * As sv_work_revision(), with those hashes and the manifest's "replicas". If it records
 * "overrides", they are there by their policies' kind, and so is the hash of the whole "manifest".
 * Those records hold values: never show them.
 */
json_t *sv_work_digest(const json_t *work);
/* Its identity and spec, and when that was "editedAt". */
json_t *sv_policy_digest(const json_t *policy);
