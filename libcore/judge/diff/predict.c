#include "judge/diff/predict.h"

#include "base/text.h"
#include "controller/compat/stamps.h"
#include "controller/stamps.h"
#include "controller/status.h"
#include "desired/applied.h"
#include "doc/managed_fields.h"
#include "doc/masking/secret_data.h"
#include "doc/pointer.h"
#include "judge/compare/compare.h"
#include "judge/diff/text.h"
#include "judge/diff/upgrade.h"
#include "judge/diff/withdraw.h"
#include "patch/defaults.h"

static bool drops_exclusions(const struct sv_step *step)
{
	return sv_wanted_drops_exclusions(step->intent->parts[step->feature]->desired, step->wanted,
					  step->live != NULL);
}

/* The pull-mode applier stamps what it is shipped, in ways that only its objects show. */
static void keep_applier_stamps(json_t *metadata, const json_t *live, const char *map)
{
	const json_t *present = sv_at(live, "metadata", map);
	sv_json_each_member(key, value, present)
		if (sv_starts(key, SV_KEY("")))
			sv_json_copy_member(sv_json_ensure_object_peek(metadata, map), present,
					    key);
}

json_t *sv_predict_body(const struct sv_step *step)
{
	json_t *body = sv_wanted_as_applied(step->intent->parts[step->feature]->desired,
					    step->wanted, drops_exclusions(step));
	json_t *metadata = sv_at(body, "metadata");
	json_object_del(metadata, "managedFields");
	json_object_del(metadata, "resourceVersion");
	if (!step->release) {
		/* Stamps alone are no change, so an object that has some keeps their form. */
		if (!sv_object_has_annotation(step->live, SV_KEY("hash")))
			sv_wanted_restamp(step->intent->parts[step->feature]->desired, step->wanted,
					  body);
		sv_compat_stamp_alike(metadata, step->live);
		/* Several clusters may share a Local object, and the last writer stamps it. */
		if (step->local)
			sv_json_copy_member(sv_at(metadata, "annotations"),
					    sv_at(step->live, "metadata", "annotations"),
					    SV_KEY("clustersummary"));
	} else if (step->release->pulled) {
		keep_applier_stamps(metadata, step->live, "labels");
		keep_applier_stamps(metadata, step->live, "annotations");
	}
	return body;
}

static bool source_has_changed(const struct sv_step *step)
{
	if (!step->release)
		return !sv_wanted_has_hash(step->wanted,
					   sv_object_annotation(step->live, SV_KEY("hash")));
	if (step->release->pulled)
		return step->release->action != SV_RELEASE_NOTHING;
	return !sv_json_equal(step->wanted->object, step->stored) ||
	       step->release->stored->state != SV_RELEASE_DEPLOYED;
}

static bool is_excluded(const json_t *excluded, const char *map, const char *key)
{
	sv_auto_buffer pointer = {0};
	sv_buffer_format(&pointer, "/metadata/%s", map);
	sv_pointer_add(&pointer, key);
	sv_json_each(path, excluded)
		if (sv_pointer_within(pointer.data, sv_json_text_peek(path)))
			return true;
	return false;
}

/* An apply removes the keys that it alone owned and no longer sets. */
static bool is_withdrawn(const struct sv_step *step, const char *map, const char *key)
{
	bool owned = false;
	sv_json_each(entry, sv_at(step->live, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		const json_t *node = sv_fields_member_peek(writer.fields, "metadata");
		if (!sv_fields_member_peek(sv_fields_member_peek(node, map), key))
			continue;
		bool ours = sv_equal(writer.manager, sv_wanted_manager_peek(step->wanted)) ||
			    (sv_equal(writer.manager, SV_MANAGER_APPLY) &&
			     sv_step_gets_chart_extras(step));
		if (!writer.applies || !ours)
			return false;
		owned = true;
	}
	return owned;
}

/* The labels or annotations that change, which no hash covers: {key: the new value, or null}. */
static json_t *restamping(const struct sv_step *step, const json_t *excluded, const char *map)
{
	json_t *edits = json_object();
	const json_t *sent = sv_at(step->body, "metadata", map);
	const json_t *live = sv_at(step->live, "metadata", map);
	sv_json_each_member(key, value, sent)
		if (json_is_string(value) && !json_equal(value, sv_at(live, key)))
			sv_json_copy_member(edits, sent, key);
	sv_json_each_member(key, value, live)
		if (!sv_at(sent, key) && !is_excluded(excluded, map, key) &&
		    is_withdrawn(step, map, key))
			json_object_set_new(edits, key, json_null());
	return edits;
}

static void restamp(json_t *object, const char *map, const json_t *edits)
{
	json_t *metadata = sv_at(object, "metadata");
	sv_json_each_member(key, value, edits) {
		if (json_is_null(value))
			json_object_del(sv_at(metadata, map), key);
		else
			sv_json_copy_member(sv_json_ensure_object_peek(metadata, map), edits, key);
	}
	if (!json_object_size(sv_at(metadata, map)))
		json_object_del(metadata, map);
}

/* Turns removals into resets where the server has a default. `keep` holds the values. */
static void fall_to_defaults(struct sv_comparison *comparison, const json_t *live, json_t *keep)
{
	for (size_t i = 0; i < comparison->count; i++) {
		struct sv_difference *difference = &comparison->all[i];
		json_t *value = difference->change == SV_ADDED
					? sv_default_at(live, difference->path)
					: NULL;
		if (!value)
			continue;
		json_array_append_new(keep, value);
		difference->change = SV_CHANGED;
		difference->wanted = value;
	}
}

static bool has_undone(const struct sv_comparison *comparison)
{
	for (size_t i = 0; i < comparison->count; i++)
		if (sv_difference_is_undone(&comparison->all[i]))
			return true;
	return false;
}

/* Leaving a path out of an apply resets it, unless someone else has written it since. */
static bool may_reset_exclusions(const struct sv_step *step, struct sv_compare_rules rules)
{
	if (!rules.excluded)
		return false;
	rules.excluded = NULL;
	rules.source_changed = true;
	sv_auto_comparison comparison = sv_compare(step->body, step->live, &rules);
	return has_undone(&comparison);
}

static struct sv_compare_rules rules_for(const struct sv_step *step)
{
	return (struct sv_compare_rules){
		.helm = step->release != NULL,
		.deployed_at = sv_feature_applied_at(step->intent->record, step->feature),
		.excluded = drops_exclusions(step) ? step->wanted->excluded : NULL,
		.source_changed = source_has_changed(step),
	};
}

static bool is_really_upgraded(const struct sv_step *step)
{
	return step->release->action != SV_RELEASE_NOTHING || step->release->values_replaced;
}

/* A controller's additions come back, so they count only where an upgrade is due anyway. */
static void drop_additions(const struct sv_step *step, struct sv_comparison *comparison)
{
	for (size_t i = 0; i < comparison->count; i++)
		if (comparison->all[i].standing == SV_STANDING_DRIFT || is_really_upgraded(step))
			comparison->all[i].survives = false;
}

static void predict_update(struct sv_step *step)
{
	struct sv_compare_rules rules = rules_for(step);
	json_auto_t *whole =
		rules.excluded ? sv_wanted_as_applied(step->intent->parts[step->feature]->desired,
						      step->wanted, false)
			       : json_incref(step->body);
	sv_auto_comparison comparison = sv_compare(whole, step->live, &rules);
	bool replaced = sv_step_method(step) == SV_UPGRADE_REPLACES;
	if (replaced)
		drop_additions(step, &comparison);
	json_auto_t *labels = restamping(step, rules.excluded, "labels");
	json_auto_t *annotations = restamping(step, rules.excluded, "annotations");
	bool differs = has_undone(&comparison) || json_object_size(labels) ||
		       json_object_size(annotations);
	step->needs_dry_run = differs || rules.source_changed || comparison.truncated ||
			      sv_comparison_count(&comparison, SV_STANDING_DOUBTFUL) ||
			      may_reset_exclusions(step, rules) ||
			      (replaced && is_really_upgraded(step));
	if (comparison.truncated)
		sv_step_note(step,
			     "it differs in so many fields that a local diff shows only some");
	if (!differs)
		return;
	json_auto_t *defaults = json_array();
	fall_to_defaults(&comparison, step->live, defaults);
	json_t *after = sv_comparison_predict(&comparison, step->live);
	restamp(after, "labels", labels);
	restamp(after, "annotations", annotations);
	sv_predict_take(step, after);
}

/* Only a second apply, on the subresource, writes a status. */
static void predict_status(struct sv_step *step, json_t *after)
{
	json_auto_t *status = json_deep_copy(sv_at(step->body, "status"));
	if (status && sv_json_has_text(step->wanted->origin->subresources, "status"))
		json_object_update_recursive(sv_json_ensure_object_peek(after, "status"), status);
}

/*
 * Whether the chart has dropped fields that go, though Helm's own apply would leave them: Helm 3
 * wrote them by Update, or the apply of the extras owns them too.
 */
static bool drops_unapplied_fields(const struct sv_step *step)
{
	return step->stored && !sv_json_equal(step->stored, step->wanted->object) &&
	       (!sv_object_written_by(step->live, SV_MANAGER_BINARY, true) ||
		sv_step_method(step) != SV_UPGRADE_APPLIES || sv_step_gets_chart_extras(step));
}

static void withdraw_dropped(const struct sv_step *step, json_t *after)
{
	json_auto_t *earlier = json_deep_copy(step->stored);
	/* A patch that drops a key of stringData leaves it in data, where the server put it. */
	if (sv_step_method(step) == SV_UPGRADE_PATCHES)
		json_object_del(earlier, "stringData");
	sv_withdraw_dropped(after, earlier, step->wanted->object);
}

static void withdraw_extras(const struct sv_step *step, json_t *after)
{
	static const char *const maps[] = {"labels", "annotations"};
	for (size_t i = 0; i < SV_COUNT(maps); i++) {
		json_auto_t *edits = restamping(step, rules_for(step).excluded, maps[i]);
		restamp(after, maps[i], edits);
	}
}

void sv_predict_take(struct sv_step *step, json_t *after)
{
	predict_status(step, after);
	bool is_whole = step->by_server && sv_step_method(step) != SV_UPGRADE_APPLIES;
	if (drops_unapplied_fields(step) && !is_whole && !sv_step_ignores_live(step))
		withdraw_dropped(step, after);
	if (sv_step_gets_chart_extras(step))
		withdraw_extras(step, after);
	if (!step->by_server)
		sv_default_new_ports(after, step->live);
	json_decref(step->after);
	step->after = after;
	step->action = sv_diff_is_empty(step->live, after) ? SV_NO_ACTION : SV_WOULD_UPDATE;
}

static void predict_two_way(struct sv_step *step)
{
	struct sv_compare_rules rules = rules_for(step);
	sv_predict_take(step, sv_upgrade_result(step));
	step->needs_dry_run = step->action == SV_WOULD_UPDATE;
	sv_auto_comparison comparison = sv_compare(step->body, step->live, &rules);
	if (!step->needs_dry_run && has_undone(&comparison))
		sv_step_conclude(
			step, SV_NO_ACTION,
			"it differs from the chart, but up to Sveltos v1.6 an upgrade sends a "
			"custom kind only what the chart has changed");
}

/* The live object was read in another version, so it may differ in nothing else. */
static void predict_version(struct sv_step *step)
{
	json_t *after = json_deep_copy(step->after ? step->after : step->live);
	sv_json_copy_member(after, step->body, "apiVersion");
	json_decref(step->after);
	step->after = after;
	step->action = SV_WOULD_UPDATE;
	step->needs_dry_run = true;
}

void sv_predict(struct sv_step *step)
{
	if (!step->live) {
		step->action = SV_WOULD_CREATE;
		step->needs_dry_run = true;
		step->after = json_deep_copy(step->body);
		sv_secret_fold_string_data(step->after);
		return;
	}
	if (sv_step_ignores_live(step)) {
		predict_two_way(step);
	} else {
		predict_update(step);
		if (!step->after &&
		    (step->wanted->origin->subresources || drops_unapplied_fields(step)))
			sv_predict_take(step, json_deep_copy(step->live));
	}
	if (step->wanted->unserved)
		predict_version(step);
}
