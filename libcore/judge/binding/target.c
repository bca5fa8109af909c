#include "judge/binding/target.h"

#include "base/clock.h"
#include "base/text.h"
#include "judge/readiness/times.h"
#include "karmada/binding.h"

bool sv_target_is_kind(const struct sv_binding_target *target, const char *group, const char *kind)
{
	sv_auto_free char *own = sv_group_of(target->template.api_version);
	return sv_equal(own, group) && (!kind || sv_equal(target->template.kind, kind));
}

int64_t sv_target_asked_at(const struct sv_binding_target *target)
{
	int64_t edited = sv_later(sv_binding_edited_at(target->evidence->binding),
				  sv_integer_at(target->work, "editedAt"));
	return edited ? sv_later(edited, sv_condition_since(sv_at(target->member, "ready"))) : 0;
}

/* A Work's status is written only when its member's changes. The binding's is, for any member. */
int64_t sv_target_changed_at(const struct sv_binding_target *target)
{
	return sv_later(sv_target_asked_at(target),
			sv_time_or(sv_integer_at(target->work, "reportedAt"),
				   sv_binding_last_word(target->evidence->binding)));
}

json_t *sv_target_blame_peek(const struct sv_binding_target *target, enum sv_verdict verdict,
			     const char *reason, const char *lead, const json_t *condition)
{
	sv_auto_free char *text = sv_condition_text(condition);
	json_t *cause = sv_health_cause_peek(target->health, verdict, reason, "%s%s", lead, text);
	sv_cause_since(cause, sv_condition_since(condition));
	return cause;
}
