/* Writes a verdict as the report's item. */
#include "base/text.h"
#include "doc/mask.h"
#include "fleet/place.h"
#include "judge/drift/drift.h"

#define NOTES_ON_FIELDS 10

static const char *const change_names[] = {
	[SV_CHANGED] = "changed",
	[SV_REMOVED] = "removed",
	[SV_ADDED] = "added",
};

static bool is_hidden(const struct sv_drift_options *options, const struct sv_pair *pair,
		      const struct sv_difference *difference)
{
	if (options->show_secrets)
		return false;
	if (sv_object_is(pair->wanted->object, "", "Secret") && sv_mask_covers(difference->path))
		return true;
	if (!pair->wanted->origin->secret || difference->change != SV_CHANGED)
		return false;
	/* What replaced a secret value is most likely the next one, which nobody registered. */
	json_auto_t *scrubbed = json_pack("[o]", json_deep_copy(difference->wanted));
	sv_secrets_scrub(options->secrets, scrubbed);
	return !sv_json_equal(json_array_get(scrubbed, 0), difference->wanted);
}

/* A Secret's keys stay, so that the reader learns which ones came or went. */
static json_t *shown_value(const json_t *value, bool hidden)
{
	if (!hidden)
		return json_deep_copy(value);
	if (!json_is_object(value))
		return json_string(SV_MASK);
	json_t *masked = json_object();
	sv_json_each_member(key, member, value)
		json_object_set_new(masked, key, json_string(SV_MASK));
	return masked;
}

static json_t *describe_field(const struct sv_difference *difference, bool hidden)
{
	json_t *field = json_object();
	sv_json_set_text(field, "path", difference->path);
	sv_json_set_text(field, "label", difference->label);
	sv_json_set_text(field, "change", change_names[difference->change]);
	if (difference->wanted)
		json_object_set_new(field, "wanted", shown_value(difference->wanted, hidden));
	if (difference->live)
		json_object_set_new(field, "live", shown_value(difference->live, hidden));
	sv_json_set_text(field, "manager", difference->manager);
	sv_json_set_text(field, "time", difference->time);
	if (difference->survives)
		json_object_set_new(field, "survivesRedeploy", json_true());
	return field;
}

static json_t *note_on(const struct sv_difference *difference)
{
	const char *label = difference->label;
	const char *manager = difference->manager;
	if (difference->standing == SV_STANDING_NOTE)
		return sv_json_format("%s %s %s", manager,
				      difference->change == SV_ADDED ? "added" : "filled in",
				      label);
	if (difference->standing == SV_STANDING_DOUBTFUL)
		return sv_json_format("%s is not in the source; it may be a default", label);
	if (difference->standing == SV_STANDING_DRIFT && difference->by_scale)
		return sv_json_format("%s was scaled; if an autoscaler should decide it, add %s to "
				      "the profile's driftExclusions",
				      label, difference->path);
	return NULL;
}

static void add_notes(json_t *item, const struct sv_drift_verdict *verdict)
{
	json_auto_t *notes = verdict->notes ? json_deep_copy(verdict->notes) : json_array();
	size_t count = 0;
	for (size_t i = 0; i < verdict->comparison.count; i++) {
		json_auto_t *note = note_on(&verdict->comparison.all[i]);
		if (note && ++count <= NOTES_ON_FIELDS)
			json_array_append(notes, note);
	}
	if (count > NOTES_ON_FIELDS)
		json_array_append_new(notes,
				      sv_json_format("and %zu more", count - NOTES_ON_FIELDS));
	if (json_array_size(notes))
		json_object_set(item, "notes", notes);
}

static void add_fields(json_t *item, const struct sv_drift_case *facts, const struct sv_pair *pair,
		       const struct sv_drift_verdict *verdict)
{
	bool excluded = sv_equal(verdict->verdict, "Excluded");
	if (!excluded && !sv_equal(verdict->verdict, "Modified"))
		return;
	for (size_t i = 0; i < verdict->comparison.count; i++) {
		const struct sv_difference *difference = &verdict->comparison.all[i];
		if (difference->standing == SV_STANDING_DRIFT ||
		    (excluded && (difference->standing == SV_STANDING_EXCLUDED ||
				  difference->standing == SV_STANDING_IGNORED)))
			json_array_append_new(
				sv_json_ensure_array_peek(item, "fields"),
				describe_field(difference,
					       is_hidden(facts->options, pair, difference)));
	}
}

static void add_message(json_t *item, const struct sv_drift_verdict *verdict)
{
	size_t count = sv_comparison_count(&verdict->comparison, SV_STANDING_DRIFT);
	if (count && sv_equal(verdict->verdict, "Modified"))
		json_object_set_new(item, "message",
				    sv_json_format("%zu %s from what was deployed", count,
						   count == 1 ? "field differs" : "fields differ"));
	else
		sv_json_set_text(item, "message", verdict->message);
}

json_t *sv_drift_item(const struct sv_drift_case *facts, struct sv_ref ref,
		      const struct sv_pair *pair, const struct sv_drift_verdict *verdict)
{
	json_t *item = sv_place_object(facts->part->summary, facts->part->feature, ref);
	if (pair && pair->wanted->local)
		sv_json_set_text(item, "deploymentType", "Local");
	sv_json_set_text(item, "verdict", verdict->verdict);
	if (verdict->also_pending)
		sv_json_set_text(item, "also", "Pending");
	add_message(item, verdict);
	if (pair) {
		const struct sv_origin *origin = pair->wanted->origin;
		/* A remoteURL has no kind, and its address may hold a token. */
		if (*origin->kind)
			json_object_set_new(
				item, "source",
				sv_ref_to_json((struct sv_ref){"", origin->kind, origin->namespace,
							       origin->name}));
		add_fields(item, facts, pair, verdict);
	}
	add_notes(item, verdict);
	if (sv_drift_is_repairable(verdict))
		json_object_set_new(item, "repair", sv_drift_repair(facts, pair, verdict));
	return item;
}
