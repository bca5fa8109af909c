#include "karmada/policy/records.h"

#include <string.h>

#include "base/text.h"
#include "doc/json_text.h"
#include "karmada/binding.h"
#include "karmada/policy/manifest.h"

static void mark_if(json_t *record, const char *key, bool holds)
{
	if (holds)
		json_object_set_new(record, key, json_true());
}

json_t *sv_work_record(const json_t *work)
{
	json_auto_t *content = sv_manifest_content(
		json_array_get(sv_at(work, "spec", "workload", "manifests"), 0));
	sv_auto_free char *text = sv_json_dump(content ? content : json_null(), SV_JSON_PLAIN);
	const json_t *applied = sv_object_condition_peek(work, "Applied");
	bool overwrites = sv_equal(sv_object_annotation(work, SV_CONFLICT_STAMP), "overwrite");
	json_t *record = json_object();
	sv_json_set_text(record, "manifest", text);
	sv_json_set_text(record, "createdAt", sv_text_at(work, "metadata", "creationTimestamp"));
	mark_if(record, "suspended", sv_true_at(work, "spec", "suspendDispatching"));
	mark_if(record, "preserved", sv_true_at(work, "spec", "preserveResourcesOnDeletion"));
	mark_if(record, "dispatched", applied != NULL);
	mark_if(record, "overwrites", overwrites);
	mark_if(record, "obstructed",
		!overwrites &&
			sv_contains(sv_text_at(applied, "message"), "Karmada will not manage"));
	return record;
}

json_t *sv_work_record_manifest(const json_t *record)
{
	const char *text = sv_text_at(record, "manifest");
	sv_auto_error ignored = {0};
	return record ? sv_json_parse_own(text, strlen(text), &ignored) : NULL;
}
