/* From one template's steps to items, gaps and notes. */
#include "base/text.h"
#include "commands/diff/karmada/plane_preview.h"
#include "commands/diff/proposed/location.h"
#include "commands/diff/review/protect.h"
#include "commands/diff/review/reach.h"
#include "doc/prose/phrases.h"
#include "judge/diff/member_item.h"
#include "judge/gate/blame.h"
#include "judge/stale/leftover.h"
#include "karmada/policy/schedule.h"

#define MEMBERS_NAMED 5

struct subject {
	struct sv_plane_preview *preview;
	const char *key;
	struct sv_ref ref;
	const struct sv_template_plan *before;
	const struct sv_template_plan *after;
	bool touched;     /* by the proposal */
	bool selected;    /* by -n and KIND/NAME */
	bool fails;       /* one of its items fails the gate */
	json_t *may_gain; /* the members on which the scheduler is yet to decide */
	json_t *may_lose;
	json_t *keepers; /* by the cause, those that lose the Work and keep the object */
};

static bool is_in_review(const struct subject *subject)
{
	return subject->touched || !sv_review_has_proposal(subject->preview->review);
}

static void locate_at(const struct subject *subject, json_t *details, const json_t *object)
{
	if (object && !sv_at(details, "location"))
		sv_locate(details, subject->preview->review->changes, sv_ref_of(object), "", 0);
}

static void locate(const struct subject *subject, json_t *details)
{
	const json_t *policies = subject->preview->after.policies.by_id;
	const json_t *overrides = sv_at(details, "overrides");
	/* The last is the one that failed, if any did. */
	for (size_t i = json_array_size(overrides); i--;)
		locate_at(subject, details,
			  sv_at(policies, sv_json_text_peek(json_array_get(overrides, i))));
	locate_at(subject, details, subject->after->template);
	locate_at(subject, details, subject->after->policy);
	const struct sv_template_plan *dependent =
		subject->after->dependent ? subject->after->dependent : subject->before->dependent;
	if (dependent) {
		locate_at(subject, details, dependent->template);
		locate_at(subject, details, dependent->policy);
	}
}

static void review_deletion(const struct subject *subject, struct sv_place place)
{
	struct sv_plane_preview *preview = subject->preview;
	sv_protect_loss(preview->review, place);
	if (!sv_is_container(place.object))
		return;
	sv_auto_free char *what = sv_ref_describe(place.object);
	sv_findings_topic_note(preview->findings, place, SV_TOPIC_CONTENTS,
			       "deleting %s destroys all that belongs to it in the member, "
			       "Karmada's or not; members are not read",
			       what);
	json_auto_t *unlisted = json_pack("[{ss}]", "reason", sv_code_reason_peek(SV_UNSUPPORTED));
	sv_protect_contents(preview->review, place, NULL, unlisted, preview->findings);
}

static void count_change(struct subject *subject, enum sv_verdict action)
{
	struct sv_plane_preview *preview = subject->preview;
	const struct sv_options *options = &preview->scan->options;
	subject->fails |= sv_finding_fails(options->fail_on, sv_verdict_name_peek(action));
	if (subject->touched)
		sv_change_count_add(subject->selected ? preview->shown : preview->elsewhere,
				    options, action);
}

static void publish_item(const struct subject *subject, const struct sv_member_step *step,
			 struct sv_place place)
{
	struct sv_plane_preview *preview = subject->preview;
	const struct sv_options *options = &preview->scan->options;
	sv_findings_count(preview->findings, "objects", 1);
	if (step->action == SV_NO_ACTION && !options->all)
		return;
	const struct sv_proposed *proposed =
		sv_proposed_peek(preview->review->changes, subject->ref);
	json_t *details = sv_member_step_details(step, options);
	sv_json_set_text(details, "basis", proposed && proposed->tried ? "server" : "local");
	if (subject->touched && step->action != SV_NO_ACTION)
		locate(subject, details);
	sv_findings_add(preview->findings, (struct sv_finding){place, step->action, details});
}

static void publish_doubt(const struct subject *subject, const struct sv_member_step *step,
			  struct sv_place place)
{
	sv_auto_free char *what = sv_ref_describe(subject->ref);
	place.object = (struct sv_ref){0};
	if (step->unread)
		sv_plane_preview_gap_unread(subject->preview, step->unread);
	else
		sv_findings_gap_format(subject->preview->findings, place, step->doubt.code,
				       "%s: %s", what, step->doubt.text);
}

static void publish_member(struct subject *subject, const struct sv_cluster *member)
{
	struct sv_plane_preview *preview = subject->preview;
	sv_auto(sv_member_step_clear) struct sv_member_step step =
		sv_member_step_judge(&preview->forecasts, subject->key, member);
	struct sv_place place = sv_place_cluster(member);
	place.profile = step.policy;
	place.object = subject->ref;
	bool changes = sv_member_step_changes(&step);
	bool unknown = step.unread || step.doubt.code;
	if (changes)
		count_change(subject, step.action);
	if (is_in_review(subject) && (changes || unknown || step.undecided))
		sv_review_add_reached(preview->review, member);
	if (is_in_review(subject) && step.action == SV_WOULD_DELETE)
		review_deletion(subject, place);
	if (step.undecided)
		json_array_append_new(step.work ? subject->may_lose : subject->may_gain,
				      sv_json_string(member->name));
	if (step.stays)
		json_array_append_new(sv_json_ensure_array_peek(subject->keepers, step.stays),
				      sv_json_string(member->name));
	if (subject->selected && unknown)
		publish_doubt(subject, &step, place);
	if (subject->selected && step.action != SV_NO_VERDICT)
		publish_item(subject, &step, place);
}

static void remark(const struct subject *subject, bool is_gap, const char *text)
{
	const json_t *policy = sv_template_plan_policy_peek(
		subject->after->template ? subject->after : subject->before);
	sv_auto_free char *id = policy ? sv_policy_id(sv_ref_of(policy)) : NULL;
	sv_auto_free char *what = sv_ref_describe(subject->ref);
	struct sv_place place = {is_gap ? SV_MANAGEMENT.cluster : NULL, .profile = id};
	if (is_gap)
		sv_findings_gap_format(subject->preview->findings, place, SV_UNSUPPORTED, "%s: %s",
				       what, text);
	else
		sv_findings_note(subject->preview->findings, place, "%s: %s", what, text);
}

/* It is a gap if the gate might otherwise pass what it is meant to stop. */
static void publish_undecided(const struct subject *subject, const json_t *members,
			      enum sv_verdict action)
{
	const struct sv_plane_preview *preview = subject->preview;
	bool loses = action == SV_WOULD_DELETE;
	bool is_protected = loses && sv_protect_covers(preview->review, subject->ref);
	if (!json_array_size(members) || (!subject->selected && !is_protected))
		return;
	bool stops = sv_finding_fails(preview->scan->options.fail_on, sv_verdict_name_peek(action));
	sv_auto_free char *some = sv_phrase_some(members, MEMBERS_NAMED, ", ");
	sv_auto_free char *text =
		sv_format("%s may or may not %s it, since %s", some, loses ? "lose" : "get",
			  sv_forecasts_open_peek(&preview->forecasts, subject->key));
	remark(subject, is_protected || (stops && (loses || !subject->fails)), text);
}

/* What could not be scheduled without the proposal either is for `health` to report. */
static void publish_fault(struct subject *subject)
{
	const json_t *recorded = sv_at(subject->preview->records.bindings, subject->key);
	sv_auto_free char *text = sv_format("it cannot be scheduled: %s", subject->after->fault);
	if (subject->touched &&
	    (subject->before->fault || sv_binding_fails_to_schedule(recorded))) {
		remark(subject, false, text);
		return;
	}
	count_change(subject, SV_WOULD_FAIL);
	struct sv_finding error = sv_management_error(subject->ref, text);
	locate_at(subject, error.details, subject->after->policy);
	locate_at(subject, error.details, subject->after->template);
	sv_findings_add(subject->preview->findings, error);
}

static void publish_remarks(struct subject *subject)
{
	if (subject->after->fault)
		publish_fault(subject);
	if (subject->after->unknown_dependencies)
		remark(subject, true, subject->after->unknown_dependencies);
	sv_json_each_member(cause, members, subject->keepers) {
		sv_auto_free char *some = sv_phrase_some(members, MEMBERS_NAMED, ", ");
		sv_auto_free char *text = sv_format("it stays in %s, %s", some, cause);
		remark(subject, false, text);
	}
}

/* KIND/NAME may also name its policy. */
static bool is_selected(const struct subject *subject)
{
	struct sv_selection *selection = subject->preview->scan->selection;
	bool selected = sv_selects_object(selection, subject->ref);
	const json_t *policies[] = {sv_template_plan_policy_peek(subject->before),
				    sv_template_plan_policy_peek(subject->after)};
	for (size_t i = 0; selection->objects.count && i < SV_COUNT(policies); i++)
		selected |= policies[i] && sv_selects_object(selection, sv_ref_of(policies[i]));
	return selected;
}

static void add_keys(json_t *set, const json_t *object)
{
	sv_json_each_member(key, value, object)
		json_object_set_new(set, key, json_true());
}

void sv_plane_preview_publish(struct sv_plane_preview *preview, const char *key)
{
	const struct sv_forecasts *forecasts = &preview->forecasts;
	json_auto_t *may_gain = json_array();
	json_auto_t *may_lose = json_array();
	json_auto_t *keepers = json_object();
	struct subject subject = {preview,
				  key,
				  sv_ref_from_json(sv_at(preview->names, key)),
				  sv_forecast_peek(&forecasts->at_once.before, key),
				  sv_forecast_peek(&forecasts->at_once.after, key),
				  sv_forecasts_differ(forecasts, key),
				  .may_gain = may_gain,
				  .may_lose = may_lose,
				  .keepers = keepers};
	subject.selected = is_selected(&subject);
	if (!subject.touched && forecasts->only_proposed)
		return;
	json_auto_t *concerned = json_object();
	add_keys(concerned, sv_at(preview->records.works, key));
	add_keys(concerned, subject.after->targets);
	add_keys(concerned, sv_forecast_peek(&forecasts->eventually.after, key)->targets);
	json_auto_t *names = sv_json_sorted_keys(concerned);
	sv_json_each(name, names) {
		const struct sv_cluster *member =
			sv_members_find_peek(&preview->scan->members, json_string_value(name));
		if (member && member->selected)
			publish_member(&subject, member);
	}
	if (subject.selected)
		publish_remarks(&subject);
	publish_undecided(&subject, may_gain, SV_WOULD_CREATE);
	publish_undecided(&subject, may_lose, SV_WOULD_DELETE);
}
