#include "judge/reconcile/pending_changes.h"

#include "base/text.h"
#include "controller/compat.h"
#include "judge/reconcile/repair.h"

/* The releases that the pass upgrades, as keys; NULL when that is all of them. */
static json_t *upgraded_releases(const json_t *item, const struct sv_pending_changes *pending)
{
	const struct sv_summary *summary = pending->summary;
	if (summary->cluster->pull ||
	    sv_compat_upgrades_every_release(&pending->fleet->install, summary))
		return NULL;
	json_t *upgraded = json_object();
	sv_json_each(id, sv_at(item, "releases"))
		json_object_set_new(upgraded, sv_json_text_peek(id), json_true());
	sv_json_each(change, pending->changes) {
		sv_auto_free char *id = sv_finding_release(change);
		if (id && !sv_one_of(sv_text_at(change, "release", "action"), "", "none"))
			json_object_set_new(upgraded, id, json_true());
	}
	/* `diff` may have failed on the very release that has something pending. */
	sv_json_each(finding, pending->incomplete ? pending->findings : NULL) {
		sv_auto_free char *id = sv_finding_release(finding);
		if (id && sv_equal(sv_text_at(finding, "verdict"), "Pending"))
			json_object_set_new(upgraded, id, json_true());
	}
	return upgraded;
}

/* `diff` takes every release as upgraded by force, but Sveltos leaves an unchanged one alone. */
static bool is_left_alone(const json_t *entry, const json_t *upgraded)
{
	sv_auto_free char *id = sv_finding_release(entry);
	return id && upgraded && !sv_at(upgraded, id);
}

static void copy_members(json_t *to, const json_t *from, const char *const *keys)
{
	for (; *keys; keys++) {
		if (sv_at(from, *keys))
			json_object_set_new(to, *keys, json_deep_copy(sv_at(from, *keys)));
	}
}

static void add_changes(json_t *item, const json_t *changes, const json_t *upgraded)
{
	static const char *const kept[] = {
		"feature", "object", "deploymentType", "action", "message", "diff", NULL};
	json_auto_t *repaired = json_object();
	sv_json_each(cause, sv_at(item, "causes")) {
		sv_auto_free char *key = sv_finding_key(cause);
		json_object_set_new(repaired, key, json_true());
	}
	sv_json_each(change, changes) {
		if (is_left_alone(change, upgraded))
			continue;
		sv_auto_free char *key = sv_finding_key(change);
		json_t *shipped = json_pack("{s:b}", "repairs", sv_at(repaired, key) != NULL);
		copy_members(shipped, change, kept);
		json_array_append_new(sv_json_ensure_array_peek(item, "ships"), shipped);
	}
}

/* With no `fields` the edit is to the object as a whole, as its deletion is. */
static void add_overwrite(json_t *item, const json_t *finding, const char *why,
			  const json_t *fields)
{
	static const char *const kept[] = {"feature", "object", "deploymentType", NULL};
	json_auto_t *edit = json_pack("{s:s}", "why", why);
	copy_members(edit, finding, kept);
	sv_json_each(field, fields) {
		if (!sv_true_at(field, "survivesRedeploy"))
			json_array_append_new(sv_json_ensure_array_peek(edit, "fields"),
					      json_deep_copy(field));
	}
	if (!fields)
		sv_json_set_text(edit, "message", sv_text_at(finding, "message"));
	if (!fields || sv_at(edit, "fields"))
		json_array_append(sv_json_ensure_array_peek(item, "overwrites"), edit);
}

static void add_overwrites(json_t *item, const json_t *findings, const json_t *upgraded)
{
	sv_json_each(finding, findings) {
		const char *verdict = sv_text_at(finding, "verdict");
		if (is_left_alone(finding, upgraded))
			continue;
		if (sv_at(finding, "accepted") && sv_one_of(verdict, "Modified", "Missing"))
			add_overwrite(item, finding, "Accepted", sv_at(finding, "fields"));
		json_auto_t *accepted = json_array();
		sv_json_each(field, sv_at(finding, "fields"))
			if (sv_json_has_text(sv_at(finding, "acceptedPaths"),
					     sv_text_at(field, "path")))
				json_array_append(accepted, field);
		add_overwrite(item, finding, "Accepted", accepted);
		if (sv_equal(verdict, "Excluded"))
			add_overwrite(item, finding, "Ignored", sv_at(finding, "fields"));
		else if (sv_at(finding, "ignored"))
			add_overwrite(item, finding, "Ignored", sv_at(finding, "ignored"));
	}
}

void sv_redeploy_add_pending(json_t *item, const struct sv_pending_changes *pending)
{
	json_auto_t *upgraded = upgraded_releases(item, pending);
	add_changes(item, pending->changes, upgraded);
	add_overwrites(item, pending->findings, upgraded);
}
