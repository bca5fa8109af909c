#include "report/redact/pods.h"

#include "base/text.h"
#include "doc/masking/secrets.h"
#include "doc/object.h"
#include "fleet/names.h"

static void mask_texts(json_t *value)
{
	sv_json_each(item, value)
		mask_texts(item);
	sv_json_each_member(key, member, value)
		mask_texts(member);
	json_string_set(value, SV_MASK);
}

static void mask_values(json_t *spec)
{
	sv_json_each(item, spec)
		mask_values(item);
	sv_json_each_member(key, member, spec) {
		if (sv_one_of(key, "args", "command", "httpGet", "options", "value",
			      "volumeAttributes"))
			mask_texts(member);
		else
			mask_values(member);
	}
}

/* A container may have the end of its log for its last message. */
static void mask_last_messages(json_t *status)
{
	sv_json_each_member(key, containers, status) {
		sv_json_each(container, containers) {
			mask_texts(sv_at(container, "state", "terminated", "message"));
			mask_texts(sv_at(container, "lastState", "terminated", "message"));
		}
	}
}

void sv_redact_made_pod(json_t *object)
{
	if (!sv_object_is(object, "", "Pod"))
		return;
	mask_last_messages(sv_at(object, "status"));
	if (!json_array_size(sv_at(object, "metadata", "ownerReferences")) ||
	    *sv_object_label(object, SV_KEY("reason")))
		return;
	mask_texts(sv_at(object, "metadata", "annotations"));
	mask_values(sv_at(object, "spec"));
}
