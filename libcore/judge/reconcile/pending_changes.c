#include "judge/reconcile/pending_changes.h"

#include "base/text.h"
#include "fleet/identity.h"
#include "judge/reconcile/repair.h"

/* The releases that the pass upgrades, as keys; NULL when that is all of them. */
static json_t *upgraded_releases(const json_t *details, const struct sv_pending_changes *pending)
{
	if (pending->summary->cluster->pull)
		return NULL;
	json_t *upgraded = json_object();
	sv_json_each(id, sv_at(details, "releases"))
		json_object_set_new(upgraded, sv_json_text_peek(id), json_true());
	sv_each_finding(change, pending->changes) {
		sv_auto_free char *id = sv_finding_release(change);
		if (id && !sv_one_of(sv_text_at(change->details, "release", "action"), "", "none"))
			json_object_set_new(upgraded, id, json_true());
	}
	/* `diff` may have failed on the very release that has something pending. */
	sv_each_finding(finding, pending->drift) {
		sv_auto_free char *id = sv_finding_release(finding);
		if (id && pending->incomplete && finding->verdict == SV_PENDING)
			json_object_set_new(upgraded, id, json_true());
	}
	return upgraded;
}

/* `diff` takes every release as upgraded by force, but Sveltos leaves an unchanged one alone. */
static bool is_left_alone(const struct sv_finding *finding, const json_t *upgraded)
{
	sv_auto_free char *id = sv_finding_release(finding);
	return id && upgraded && !sv_at(upgraded, id);
}

static json_t *describe_place(struct sv_place place)
{
	return sv_place_to_json(
		(struct sv_place){.feature = place.feature, place.object, place.local});
}

static void add_changes(json_t *details, struct sv_finding_list changes, const json_t *upgraded)
{
	json_auto_t *repaired = json_object();
	sv_json_each(cause, sv_at(details, "causes")) {
		sv_auto_free char *key = sv_located_key(sv_ref_from_json(sv_at(cause, "object")),
							sv_at(cause, "deploymentType"));
		json_object_set_new(repaired, key, json_true());
	}
	sv_each_finding(change, changes) {
		if (is_left_alone(change, upgraded))
			continue;
		sv_auto_free char *key = sv_finding_key(change);
		json_t *shipped = describe_place(change->place);
		json_object_set_new(shipped, "repairs", json_boolean(sv_at(repaired, key)));
		sv_json_set_text(shipped, "action", sv_verdict_name_peek(change->verdict));
		sv_json_copy_member(shipped, change->details, "message");
		sv_json_copy_member(shipped, change->details, "diff");
		json_array_append_new(sv_json_ensure_array_peek(details, "ships"), shipped);
	}
}

/* With no `fields` the edit is to the object as a whole, as its deletion is. */
static void add_overwrite(json_t *details, const struct sv_finding *finding, const char *why,
			  const json_t *fields)
{
	json_auto_t *edit = describe_place(finding->place);
	sv_json_set_text(edit, "why", why);
	sv_json_each(field, fields) {
		if (!sv_true_at(field, "survivesRedeploy"))
			json_array_append_new(sv_json_ensure_array_peek(edit, "fields"),
					      json_deep_copy(field));
	}
	if (!fields)
		sv_json_set_text(edit, "message", sv_text_at(finding->details, "message"));
	if (!fields || sv_at(edit, "fields"))
		json_array_append(sv_json_ensure_array_peek(details, "overwrites"), edit);
}

static void add_overwrites(json_t *details, struct sv_finding_list findings, const json_t *upgraded)
{
	sv_each_finding(finding, findings) {
		if (is_left_alone(finding, upgraded))
			continue;
		if (finding->accepted &&
		    (finding->verdict == SV_MODIFIED || finding->verdict == SV_MISSING))
			add_overwrite(details, finding, "Accepted",
				      sv_at(finding->details, "fields"));
		json_auto_t *accepted = json_array();
		sv_json_each(field, sv_at(finding->details, "fields"))
			if (sv_json_has_text(sv_at(finding->details, "acceptedPaths"),
					     sv_text_at(field, "path")))
				json_array_append(accepted, field);
		add_overwrite(details, finding, "Accepted", accepted);
		if (finding->verdict == SV_EXCLUDED)
			add_overwrite(details, finding, "Ignored",
				      sv_at(finding->details, "fields"));
		else if (sv_at(finding->details, "ignored"))
			add_overwrite(details, finding, "Ignored",
				      sv_at(finding->details, "ignored"));
	}
}

void sv_redeploy_add_pending(json_t *details, const struct sv_pending_changes *pending)
{
	json_auto_t *upgraded = upgraded_releases(details, pending);
	add_changes(details, pending->changes, upgraded);
	add_overwrites(details, pending->drift, upgraded);
}
