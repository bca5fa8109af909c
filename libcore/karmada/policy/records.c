#include "karmada/policy/records.h"

#include <string.h>

#include "doc/json_text.h"
#include "karmada/policy/manifest.h"

json_t *sv_work_record(const json_t *work)
{
	json_auto_t *content = sv_manifest_content(
		json_array_get(sv_at(work, "spec", "workload", "manifests"), 0));
	sv_auto_free char *text = sv_json_dump(content ? content : json_null(), SV_JSON_PLAIN);
	return json_pack("{so sb sb sb}", "manifest", sv_json_string(text), "suspended",
			 sv_true_at(work, "spec", "suspendDispatching"), "preserved",
			 sv_true_at(work, "spec", "preserveResourcesOnDeletion"), "dispatched",
			 sv_object_condition_peek(work, "Applied") != NULL);
}

json_t *sv_work_record_manifest(const json_t *record)
{
	const char *text = sv_text_at(record, "manifest");
	sv_auto_error ignored = {0};
	return record ? sv_json_parse_own(text, strlen(text), &ignored) : NULL;
}
