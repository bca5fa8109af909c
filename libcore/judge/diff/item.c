#include "judge/diff/item.h"

#include "base/text.h"
#include "desired/applied.h"
#include "desired/helm/regenerated.h"
#include "desired/helm/steps.h"
#include "doc/pointer.h"
#include "judge/diff/chart_notes.h"
#include "report/place.h"

/* Where nothing is deployed yet, each of the two plans has regenerated values of its own. */
static bool differs_by_chance(const struct sv_step *step, const struct sv_step *baseline)
{
	if (!step->wanted->regenerated || !baseline->wanted)
		return false;
	json_auto_t *kept = sv_wanted_keep_values(step->wanted, baseline->wanted->object);
	return sv_json_equal(kept, baseline->wanted->object);
}

static bool asks_the_same(const struct sv_step *step, const struct sv_step *baseline)
{
	if (step->removes != baseline->removes)
		return false;
	if (!step->whole_release)
		return step->removes || sv_diff_is_empty(step->body, baseline->body) ||
		       differs_by_chance(step, baseline);
	return sv_json_equal(step->release->values, baseline->release->values) &&
	       sv_json_equal(step->release->entry, baseline->release->entry) &&
	       sv_equal(step->release->reason, baseline->release->reason);
}

static bool is_compared(const struct sv_step *step)
{
	return step->action == SV_NO_ACTION || step->action == SV_WOULD_CREATE ||
	       step->action == SV_WOULD_UPDATE;
}

static bool is_unproposed(const struct sv_step *step, const struct sv_step *baseline)
{
	/* The two were read at different moments, so a drift may show in only one. */
	bool compared = !step->removes && is_compared(step) && is_compared(baseline);
	if (step->action != baseline->action && !compared)
		return false;
	return asks_the_same(step, baseline) ||
	       (step->after && baseline->after && sv_diff_is_empty(baseline->after, step->after));
}

const struct sv_step *sv_step_twin_peek(const struct sv_step *step, const struct sv_plan *baseline)
{
	if (!baseline || step->let_loose)
		return NULL;
	return sv_plan_step_peek(baseline, step->intent, step->feature, sv_step_ref(step),
				 step->local);
}

bool sv_step_is_listed(const struct sv_step *step, const struct sv_plan *baseline)
{
	if (step->action == SV_NO_VERDICT || !baseline)
		return step->action != SV_NO_VERDICT;
	const struct sv_step *twin = sv_step_twin_peek(step, baseline);
	/* Under a regenerated name, an object has no twin in the baseline. */
	return twin ? !is_unproposed(step, twin)
		    : step->intent->touched || !sv_wanted_has_regenerated_name(step->wanted);
}

json_t *sv_step_excluded_edits(const struct sv_step *step, const struct sv_step *twin)
{
	json_t *edits = json_array();
	const struct sv_wanted *wanted = step->wanted;
	if (!wanted || !wanted->excluded || !twin || !twin->wanted || !step->live ||
	    step->recreated || !is_compared(step) ||
	    !sv_wanted_drops_exclusions(step->intent->parts[step->feature]->desired, wanted, true))
		return edits;
	json_auto_t *steady = wanted->regenerated
				      ? sv_wanted_keep_values(wanted, twin->wanted->object)
				      : json_deep_copy(wanted->object);
	sv_json_each(entry, wanted->excluded) {
		const char *path = sv_json_text_peek(entry);
		const json_t *value = sv_pointer_peek(steady, path);
		if (value && !sv_json_equal(value, sv_pointer_peek(twin->wanted->object, path)) &&
		    !sv_json_equal(value, sv_pointer_peek(step->live, path)))
			sv_json_add_unique(edits, path);
	}
	return edits;
}

static const char *release_action_peek(const struct sv_step *step)
{
	static const char *const names[] = {
		[SV_NO_ACTION] = "none",          [SV_WOULD_CREATE] = "install",
		[SV_WOULD_UPDATE] = "values",     [SV_WOULD_DELETE] = "uninstall",
		[SV_WOULD_CONFLICT] = "conflict", [SV_WOULD_FAIL] = "values"};
	bool upgrades = (step->action == SV_WOULD_UPDATE || step->action == SV_WOULD_FAIL) &&
			step->release->action == SV_RELEASE_UPGRADE;
	return upgrades ? "upgrade" : names[step->action];
}

static void describe_release(json_t *item, const struct sv_step *step,
			     const struct sv_options *options, const struct sv_mask *mask)
{
	const struct sv_wanted_release *release = step->release;
	const struct sv_release *stored = step->action == SV_WOULD_CREATE ? NULL : release->stored;
	json_t *facts = sv_json_ensure_object_peek(item, "release");
	sv_json_set_text(facts, "action", release_action_peek(step));
	sv_json_set_text(facts, "chart",
			 sv_release_shown_peek(release, "chartName",
					       sv_or(release->chart, stored ? stored->chart : "")));
	sv_json_set_text(
		facts, "deployedVersion",
		sv_release_shown_peek(release, "chartVersion", stored ? stored->version : ""));
	sv_json_set_text(facts, "proposedVersion",
			 sv_release_shown_peek(release, "chartVersion",
					       step->removes ? "" : release->version));
	bool shown = step->action == SV_WOULD_CREATE ? options->full
						     : stored && step->action == SV_WOULD_UPDATE;
	if (!shown || !release->values)
		return;
	json_auto_t *values = sv_helm_next_config(release, stored);
	sv_auto_free char *diff =
		sv_diff_values(options, mask, stored ? stored->config : NULL, values);
	sv_json_set_text(item, "diff", diff);
}

static void describe_object(json_t *item, const struct sv_step *step,
			    const struct sv_step *baseline, const struct sv_options *options,
			    const struct sv_mask *mask)
{
	const json_t *before = step->live;
	if (baseline && baseline->action == SV_WOULD_UPDATE && baseline->after && step->after)
		before = baseline->after;
	bool whole = step->action == SV_WOULD_DELETE || (step->after && !before);
	if (step->action == SV_NO_ACTION || (whole ? !options->full : !step->after))
		return;
	sv_auto_free char *diff = sv_diff_objects(options, mask, before, step->after);
	sv_json_set_text(item, "diff", diff);
}

static void add_notes(json_t *item, const struct sv_step *step)
{
	json_auto_t *notes = step->notes ? json_deep_copy(step->notes) : json_array();
	const struct sv_wanted_release *release = step->whole_release ? NULL : step->release;
	if (sv_step_changes(step)) {
		json_array_extend(notes, step->intent->holds);
		if (step->fails_check || json_array_size(step->intent->holds))
			json_object_set_new(item, "held", json_true());
		if (step->intent->caveat)
			sv_json_add_unique(notes, step->intent->caveat);
		if (release && release->action == SV_RELEASE_NOTHING)
			sv_json_add_unique(notes, "happens with the release's next upgrade, which "
						  "kubectl sveltos reconcile can force");
	}
	if (json_array_size(notes))
		json_object_set(item, "notes", notes);
}

struct sv_finding sv_step_finding(const struct sv_step *step, const struct sv_step *baseline,
				  const struct sv_options *options, const struct sv_mask *mask)
{
	struct sv_ref ref = step->live ? sv_step_ref(step) : sv_mask_ref(mask, sv_step_ref(step));
	json_t *item = json_object();
	struct sv_finding finding = {sv_place_object(step->intent->summary, step->feature, ref),
				     step->action, item};
	finding.place.local = step->local;
	sv_json_set_text(item, "basis", step->by_server ? "server" : "local");
	sv_json_set_text(item, "message", step->message);
	if (step->recreated && step->action == SV_WOULD_UPDATE)
		json_object_set_new(item, "recreated", json_true());
	if (step->release && !step->whole_release)
		json_object_set_new(item, "source",
				    sv_ref_to_json(sv_release_ref(step->release->namespace,
								  step->release->name)));
	if (step->release && step->whole_release)
		describe_release(item, step, options, mask);
	else
		describe_object(item, step, baseline, options, mask);
	add_notes(item, step);
	if (step->release && sv_step_changes(step) && step->whole_release)
		sv_chart_note_release(item, step);
	else if (sv_step_changes(step))
		sv_chart_note_object(item, step, mask);
	if (mask->note && sv_at(item, "diff"))
		sv_details_note(item, "%s", mask->note);
	return finding;
}
