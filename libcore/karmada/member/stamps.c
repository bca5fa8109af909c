#include "karmada/member/stamps.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/managed_fields.h"
#include "karmada/binding.h"

bool sv_copy_is_managed(const json_t *copy)
{
	return sv_equal(sv_object_label(copy, SV_MANAGED_LABEL), "true");
}

bool sv_copy_check_member(const json_t *copy, const char *member, struct sv_error *err)
{
	sv_auto_free char *own = sv_work_namespace(member);
	const char *stamped = sv_or(sv_object_annotation(copy, SV_WORK_NAMESPACE_STAMP), own);
	return sv_equal(stamped, own) || sv_fail(err, SV_NO_ACCESS,
						 "it holds copies of the Works in %s; check that "
						 "its way in leads to this member, "
						 "and that no other control plane manages it",
						 stamped);
}

const char *sv_policy_id_label_peek(struct sv_ref policy)
{
	return *policy.namespace ? "propagationpolicy.karmada.io/permanent-id"
				 : "clusterpropagationpolicy.karmada.io/permanent-id";
}

bool sv_manager_is_karmada(const char *manager)
{
	return sv_one_of(manager, "karmada-controller-manager", "karmada-agent",
			 "controller-manager", "agent");
}

int64_t sv_copy_written_at(const json_t *copy)
{
	int64_t latest = 0;
	sv_json_each(entry, sv_at(copy, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		if (sv_manager_is_karmada(writer.manager) && !*writer.subresource)
			latest = sv_later(latest, sv_time_of(writer.time));
	}
	return latest;
}
