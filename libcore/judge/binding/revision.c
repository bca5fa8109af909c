/* Whether a member has the template as it now stands. */
#include "base/clock.h"
#include "base/text.h"
#include "judge/binding/target.h"
#include "judge/health/suggest.h"
#include "karmada/binding.h"
#include "karmada/policy/claim.h"

/* Karmada's own status for the apps kinds omits the template's generation when that is 0. */
static bool reports_revision(const struct sv_binding_target *target)
{
	return sv_at(target->status, "resourceTemplateGeneration") ||
	       (sv_target_is_kind(target, "apps", NULL) && sv_at(target->status, "generation"));
}

/* Whether the template's latest change is known to be somebody's, and newer than the Work. */
static bool edit_awaits_work(const struct sv_binding_target *target)
{
	return sv_integer_at(target->evidence->template, "editedAt") >
	       sv_integer_at(target->work, "editedAt");
}

/*
 * A policy's claim is an annotation, so making or dropping it raises a Deployment's generation.
 * Karmada does not deliver that under Lazy activation, nor without a policy.
 */
static bool only_claim_changed(const struct sv_binding_target *target)
{
	const struct sv_binding_evidence *evidence = target->evidence;
	json_int_t in_work = sv_integer_at(target->work, "generation");
	if (!in_work || edit_awaits_work(target) || target->activation == SV_ACTIVATION_PROMPT ||
	    !sv_target_is_kind(target, "apps", "Deployment"))
		return false;
	const char *claim = sv_claim_recorded(evidence->outline).name;
	if (!*claim)
		return sv_binding_was_made_by_policy(evidence->binding) &&
		       sv_integer_at(evidence->template, "generation") == in_work + 1;
	json_int_t delivered_at = sv_integer_at(target->work, "editedAt");
	return !sv_equal(claim, sv_claim_recorded(evidence->binding).name) && delivered_at &&
	       sv_integer_at(evidence->template, "writtenAt") >= delivered_at;
}

/* Takes over `message`. `in_work`: the Work has the revision, and only the member lacks it. */
static json_t *outdated(const struct sv_binding_target *target, bool in_work, char *message)
{
	sv_auto_free char *text = message;
	const struct sv_binding_evidence *evidence = target->evidence;
	int64_t since = sv_later(sv_target_asked_at(target),
				 sv_integer_at(evidence->template, "writtenAt"));
	json_t *cause = NULL;
	if (!in_work && target->activation == SV_ACTIVATION_NEVER) {
		cause = sv_health_cause_peek(target->health, SV_SUSPENDED, "NoPolicy", "%s", text);
		sv_cause_since(cause, since);
		sv_cause_advise(cause, "give it a policy that selects it");
	} else {
		/* Removing a field leaves no time, so an edit that is not seen may be fresh. */
		bool dated = in_work || !target->work || edit_awaits_work(target);
		cause = sv_health_await_peek(target->health, &target->context->facts, since,
					     dated && !evidence->works_unread, "Outdated", "%s",
					     text);
		sv_cause_advise(cause, "%s", in_work ? SV_CHECK_EXECUTOR : SV_CHECK_CONTROLLER);
	}
	if (!in_work)
		sv_suggest_kubectl(cause, "describe", sv_ref_of(evidence->binding));
	return cause;
}

static json_t *behind(const struct sv_binding_target *target, const char *holder, json_int_t held)
{
	json_int_t wanted = sv_integer_at(target->evidence->template, "generation");
	json_int_t in_work = sv_integer_at(target->work, "generation");
	if (held >= wanted)
		return NULL;
	if (held >= in_work && only_claim_changed(target)) {
		if (target->activation == SV_ACTIVATION_UNKNOWN)
			sv_health_note(target->health,
				       "its policy has changed, which Karmada does not deliver by "
				       "itself, as under Lazy activation");
		return NULL;
	}
	return outdated(target, in_work >= wanted,
			sv_format("%s generation %lld of the template, which is at %lld", holder,
				  (long long)held, (long long)wanted));
}

/* The hash that the Work of an overridden template should have, or NULL if that is not certain. */
static json_t *predicted_content(const struct sv_binding_target *target,
				 const struct sv_override_check *overrides)
{
	if (overrides->state != SV_OVERRIDES_ARRIVED)
		return NULL;
	json_auto_t *content = sv_overridden_content(target->evidence, target->cluster);
	/* Karmada may spell a file that it has edited otherwise than we do. */
	bool doubtful = sv_overrides_mention(target->work, "fieldOverrider") &&
			!json_equal(content, sv_at(target->work, "content")) &&
			!edit_awaits_work(target);
	return doubtful ? NULL : json_incref(content);
}

/* For a kind that has no generation. */
static json_t *check_content(const struct sv_binding_target *target,
			     const struct sv_override_check *overrides)
{
	const json_t *held = sv_at(target->work, "content");
	json_t *plain = sv_at(target->evidence->template, "content");
	if (json_equal(plain, held) || overrides->state == SV_OVERRIDES_PENDING)
		return NULL;
	bool overridden = plain && sv_at(target->work, "overrides");
	json_auto_t *wanted =
		overridden ? predicted_content(target, overrides) : json_incref(plain);
	if (!wanted)
		sv_health_unchecked(target->health, "the revision in %s: %s", target->cluster,
				    overridden ? "an override changes a kind that has no generation"
					       : "its Work records no generation");
	if (!wanted || json_equal(wanted, held))
		return NULL;
	return outdated(target, false, sv_copy("its Work differs from the template"));
}

static json_t *check_spec(const struct sv_binding_target *target,
			  const struct sv_override_check *overrides)
{
	json_t *cause = NULL;
	if (reports_revision(target))
		cause = behind(target, "it runs",
			       sv_integer_at(target->status, "resourceTemplateGeneration"));
	if (cause || target->evidence->works_unread)
		return cause;
	if (sv_at(target->work, "generation"))
		return behind(target, "its Work holds", sv_integer_at(target->work, "generation"));
	if (reports_revision(target))
		return NULL;
	if (!target->work)
		return outdated(target, false, sv_copy("its Work is gone, so the status is old"));
	return check_content(target, overrides);
}

static bool overrides_touch_marks(const json_t *work)
{
	return sv_overrides_mention(work, "labelsOverrider") ||
	       sv_overrides_mention(work, "annotationsOverrider") ||
	       sv_overrides_mention(work, "\"/metadata");
}

/*
 * An edit of labels or annotations raises no generation. Overrides, webhooks and failovers give a
 * Work more of them, so a difference counts only if the edit may be the newer of the two.
 */
static json_t *check_marks(const struct sv_binding_target *target)
{
	const json_t *template = target->evidence->template;
	int64_t edited = sv_integer_at(template, "editedAt");
	int64_t built = sv_integer_at(target->work, "editedAt");
	if (!built || edited < built ||
	    json_equal(sv_at(template, "marks"), sv_at(target->work, "marks")))
		return NULL;
	bool fresh = sv_edit_is_fresh(&target->context->facts, edited);
	/* An override can undo the edit, and then the Work is never written. */
	bool awaited = overrides_touch_marks(target->work) ? edited > built && fresh
							   : edited > built || fresh;
	if (!awaited)
		return NULL;
	return outdated(target, false,
			sv_copy("its Work lacks an edit of the template's labels or annotations"));
}

json_t *sv_target_check_revision(const struct sv_binding_target *target,
				 const struct sv_override_check *overrides)
{
	if (!target->evidence->template)
		return NULL;
	json_t *cause = check_spec(target, overrides);
	return cause ? cause : check_marks(target);
}
