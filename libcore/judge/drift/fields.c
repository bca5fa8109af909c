/* Writes a verdict's message, fields and notes into the report's item, masked. */
#include "judge/drift/drift.h"

#define NOTES_ON_FIELDS 10

static const char *const change_names[] = {
	[SV_CHANGED] = "changed",
	[SV_REMOVED] = "removed",
	[SV_ADDED] = "added",
};

/* The two objects that were compared, as they may be shown. */
struct shown {
	json_t *wanted;
	json_t *live;
};

static void shown_clear(struct shown *shown)
{
	json_decref(shown->wanted);
	json_decref(shown->live);
}

static struct shown shown_of(const struct sv_drift_verdict *verdict,
			     const struct sv_drift_view *view)
{
	if (!verdict->comparison.count)
		return (struct shown){0};
	const json_t *folded = verdict->comparison.folded;
	json_auto_t *live = json_deep_copy(view->live);
	json_object_del(sv_at(live, "metadata"), "managedFields");
	return (struct shown){sv_mask_object(view->mask, folded ? folded : verdict->wanted),
			      sv_mask_object(view->mask, live)};
}

static json_t *copy_or_mask(const json_t *value)
{
	return value ? json_deep_copy(value) : json_string(SV_MASK);
}

static json_t *names_in(const json_t *list)
{
	if (!json_is_array(list))
		return json_string(SV_MASK);
	json_t *names = json_array();
	sv_json_each(item, list)
		json_array_append_new(names, copy_or_mask(sv_at(item, "name")));
	return names;
}

static json_t *describe_field(const struct sv_difference *difference, const struct shown *shown)
{
	sv_auto_location location = sv_steps_locate(difference->steps, shown->wanted, shown->live);
	json_t *field = json_object();
	sv_json_set_text(field, "path", location.path);
	sv_json_set_text(field, "label", location.label);
	sv_json_set_text(field, "change", change_names[difference->change]);
	json_t *(*show)(const json_t *) =
		sv_difference_is_order(difference) ? names_in : copy_or_mask;
	if (sv_difference_is_order(difference))
		json_object_set_new(field, "reordered", json_true());
	if (difference->wanted)
		json_object_set_new(field, "wanted", show(location.wanted));
	if (difference->live)
		json_object_set_new(field, "live", show(location.live));
	sv_json_set_text(field, "manager", difference->manager);
	sv_json_set_text(field, "time", difference->time);
	return field;
}

static json_t *note_on(const struct sv_difference *difference, const struct sv_drift_view *view,
		       const struct shown *shown)
{
	sv_auto_location location = sv_steps_locate(difference->steps, shown->wanted, shown->live);
	const char *label = location.label;
	const char *manager = difference->manager;
	if (difference->standing == SV_STANDING_NOTE)
		return sv_json_format("%s %s %s", manager,
				      difference->change == SV_ADDED ? "added" : "filled in",
				      label);
	if (difference->standing == SV_STANDING_DOUBTFUL)
		return sv_json_format("%s is not in the source; it may be a default", label);
	if (difference->standing != SV_STANDING_DRIFT || !difference->by_scale)
		return NULL;
	if (view->scaling_advice)
		return sv_json_format("%s was scaled; if an autoscaler should decide it, %s", label,
				      view->scaling_advice);
	return sv_json_format("%s was scaled; if an autoscaler should decide it, add %s to "
			      "the profile's driftExclusions",
			      label, location.path);
}

static void add_notes(json_t *item, const struct sv_drift_verdict *verdict,
		      const struct sv_drift_view *view, const struct shown *shown)
{
	json_auto_t *notes = verdict->notes ? json_deep_copy(verdict->notes) : json_array();
	size_t count = 0;
	for (size_t i = 0; i < verdict->comparison.count; i++) {
		json_auto_t *note = note_on(&verdict->comparison.all[i], view, shown);
		if (note && ++count <= NOTES_ON_FIELDS)
			json_array_append(notes, note);
	}
	if (count > NOTES_ON_FIELDS)
		json_array_append_new(notes,
				      sv_json_format("and %zu more", count - NOTES_ON_FIELDS));
	if (json_array_size(notes))
		json_object_set(item, "notes", notes);
}

/* The list of the item that gets the field: "fields" if it is a reason for the verdict. */
static const char *list_for(const struct sv_difference *difference, enum sv_verdict verdict,
			    bool all)
{
	bool drift = difference->standing == SV_STANDING_DRIFT;
	if (!drift && difference->standing != SV_STANDING_EXCLUDED &&
	    difference->standing != SV_STANDING_IGNORED)
		return NULL;
	if (verdict == SV_EXCLUDED || (drift && verdict == SV_MODIFIED))
		return "fields";
	/* Without a writer, it may be the change to the source. */
	bool edit = drift || *difference->manager || verdict != SV_PENDING;
	return all && edit ? "ignored" : NULL;
}

static void add_fields(json_t *item, const struct sv_drift_verdict *verdict,
		       const struct sv_drift_view *view, const struct shown *shown)
{
	if (verdict->verdict != SV_MODIFIED && verdict->verdict != SV_EXCLUDED &&
	    verdict->verdict != SV_PENDING)
		return;
	for (size_t i = 0; i < verdict->comparison.count; i++) {
		const struct sv_difference *difference = &verdict->comparison.all[i];
		const char *list = list_for(difference, verdict->verdict, view->all);
		if (!list)
			continue;
		json_t *field = describe_field(difference, shown);
		if (difference->survives ||
		    (view->spares_excluded && difference->standing == SV_STANDING_EXCLUDED))
			json_object_set_new(field, "survivesRedeploy", json_true());
		json_array_append_new(sv_json_ensure_array_peek(item, list), field);
	}
}

static void add_message(json_t *item, const struct sv_drift_verdict *verdict)
{
	size_t count = sv_comparison_count(&verdict->comparison, SV_STANDING_DRIFT);
	if (count && verdict->verdict == SV_MODIFIED)
		json_object_set_new(item, "message",
				    sv_json_format("%zu %s from what was deployed", count,
						   count == 1 ? "field differs" : "fields differ"));
	else
		sv_json_set_text(item, "message", verdict->message);
}

void sv_drift_describe(json_t *item, const struct sv_drift_verdict *verdict,
		       const struct sv_drift_view *view)
{
	sv_auto(shown_clear) struct shown shown = shown_of(verdict, view);
	add_message(item, verdict);
	add_fields(item, verdict, view, &shown);
	add_notes(item, verdict, view, &shown);
	if (view->mask->note && sv_at(item, "fields"))
		sv_details_note(item, "%s", view->mask->note);
}
