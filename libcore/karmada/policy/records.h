/* What Karmada has made of its policies so far, from which a forecast starts. */
#pragma once

#include "doc/json.h"

/* Templates are known by their sv_ref_key() throughout. */
struct sv_karmada_records {
	json_t *members;      /* Clusters by name */
	json_t *bindings;     /* by template */
	json_t *works;        /* sv_work_record() by template, then by member */
	json_t *interpreters; /* as sv_kind_is_interpreted() takes them */
};

/*
 * What is needed of a Work: "createdAt"; whether it is "suspended", "preserved", was ever
 * "dispatched", "overwrites", or is "obstructed" by an object that is not Karmada's; and the
 * manifest, as text, which is a tenth of the size.
 */
json_t *sv_work_record(const json_t *work);
/* Its sv_manifest_content(). NULL for NULL. */
json_t *sv_work_record_manifest(const json_t *record);
