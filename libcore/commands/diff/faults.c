#include "commands/diff/faults.h"

#include "base/text.h"
#include "commands/diff/proposed/location.h"
#include "desired/lint.h"
#include "judge/gate/blame.h"
#include "lua/script.h"

/* `line` is as for sv_locate(). */
static void blame(const struct sv_preview *preview, struct sv_findings *findings, struct sv_ref ref,
		  const char *pointer, json_int_t line, const char *message)
{
	json_t *details = json_pack("{ss}", "basis", "local");
	sv_json_set_text(details, "message", message);
	sv_locate(details, &preview->changes, ref, pointer, line);
	struct sv_place place = SV_MANAGEMENT;
	place.object = ref;
	place.object.name = sv_or(ref.name, "(unnamed)");
	sv_findings_add(findings, (struct sv_finding){place, SV_WOULD_FAIL, details});
}

static void publish_refusal(const struct sv_preview *preview, const json_t *refusal,
			    struct sv_findings *findings)
{
	struct sv_ref ref = sv_ref_from_json(sv_at(refusal, "object"));
	const char *message = sv_text_at(refusal, "message");
	sv_auto_free char *what = sv_ref_describe(ref);
	if (sv_true_at(refusal, "old"))
		sv_findings_gap_format(
			findings, SV_MANAGEMENT, SV_REJECTED,
			"%s is refused in the base too, so its edit cannot apply: %s", what,
			message);
	else
		blame(preview, findings, ref, sv_text_at(refusal, "pointer"), 0, message);
}

struct audit {
	const struct sv_preview *preview;
	const struct sv_scan *scan;
	struct sv_findings *findings;
	const struct sv_profile *profile;
};

/* NULL when it is not known. */
static const struct sv_fleet *former_fleet_peek(const struct audit *audit)
{
	sv_auto_error ignored = {0};
	const struct sv_scan *before = sv_unproposed_peek(
		audit->preview->unproposed, &audit->preview->changes, audit->scan, &ignored);
	return before ? before->fleet : NULL;
}

static const json_t *former_spec_peek(const struct sv_fleet *before,
				      const struct sv_profile *profile, const char *name)
{
	const struct sv_profile *former =
		before ? sv_fleet_profile_peek(before, profile->kind, profile->namespace, name)
		       : NULL;
	return former && !former->deleting ? former->spec : NULL;
}

static bool is_proposed(const struct audit *audit, const char *name)
{
	const struct sv_profile *profile = audit->profile;
	const struct sv_proposed *proposed = sv_proposed_peek(
		&audit->preview->changes,
		(struct sv_ref){SV_CONFIG_API, profile->kind, profile->namespace, name});
	return proposed && !proposed->refused;
}

/* A cycle is the doing of the profile that closes it, and not of all that are in it. */
static bool is_new_block(const struct audit *audit, const json_t *block)
{
	const struct sv_profile *profile = audit->profile;
	const char *name = sv_text_at(block, "name");
	if (audit->scan->fleet->profiles_unread.code ||
	    (!is_proposed(audit, profile->name) && !is_proposed(audit, name)))
		return false;
	const struct sv_fleet *before = former_fleet_peek(audit);
	const json_t *named = sv_at(former_spec_peek(before, profile, profile->name), "dependsOn");
	return !sv_json_has_text(named, name) ||
	       (!sv_at(block, "cycle") && former_spec_peek(before, profile, name));
}

static void check_dependencies(const struct audit *audit)
{
	const struct sv_profile *profile = audit->profile;
	const json_t *names = sv_at(profile->spec, "dependsOn");
	bool proposed = is_proposed(audit, profile->name);
	bool concerned = proposed;
	sv_json_each(name, names)
		concerned |= is_proposed(audit, sv_json_text_peek(name));
	json_auto_t *blocks = concerned ? sv_lint_dependencies(audit->scan->fleet, profile) : NULL;
	sv_json_each(block, blocks) {
		size_t index = 0;
		while (index < json_array_size(names) &&
		       !json_equal(json_array_get(names, index), sv_at(block, "name")))
			index++;
		sv_auto_free char *pointer = sv_format("/spec/dependsOn/%zu", index);
		if (is_new_block(audit, block))
			blame(audit->preview, audit->findings, sv_ref_of(profile->object), pointer,
			      0, sv_text_at(block, "message"));
		else if (proposed)
			sv_findings_note(audit->findings, SV_NO_PLACE, "%s: %s", profile->id,
					 sv_text_at(block, "message"));
	}
}

static void check_script(const struct audit *audit, const char *list, size_t index)
{
	const struct sv_profile *profile = audit->profile;
	const json_t *check = json_array_get(sv_at(profile->spec, list), index);
	const struct sv_lua_script script = {"script", sv_text_at(check, "script")};
	bool alone = !*sv_install_flag_peek(&audit->scan->fleet->install, "", "lua-methods");
	sv_auto_error err = {0};
	if (sv_lua_check_script(&script, alone, &err) || err.code != SV_RENDER_FAILED)
		return;
	sv_auto_free char *pointer = sv_format("/spec/%s/%zu/script", list, index);
	sv_error_wrap(&err, "%s of %s cannot run", sv_text_at(check, "name"), list);
	const json_t *former = former_spec_peek(former_fleet_peek(audit), profile, profile->name);
	if (sv_json_find_peek(sv_at(former, list), "script", script.text))
		sv_findings_note(audit->findings, SV_NO_PLACE, "%s: %s", profile->id, err.text);
	else
		blame(audit->preview, audit->findings, sv_ref_of(profile->object), pointer,
		      sv_line_named_in(err.text), err.text);
}

static void check_proposed_profile(const struct audit *audit)
{
	const struct sv_profile *profile = audit->profile;
	const char *warning = sv_lint_reach_peek(profile);
	if (warning)
		sv_findings_note(audit->findings, SV_NO_PLACE, "%s: %s", profile->id, warning);
	for (const char *const *list = SV_WORDS("validateHealths", "preDeployChecks",
						"preDeleteChecks", "postDeleteChecks");
	     *list; list++)
		for (size_t i = 0; i < json_array_size(sv_at(profile->spec, *list)); i++)
			check_script(audit, *list, i);
}

void sv_faults_of_files(const struct sv_preview *preview, struct sv_scan *scan,
			struct sv_findings *findings)
{
	sv_json_each(refusal, preview->changes.refusals)
		publish_refusal(preview, refusal, findings);
	for (size_t i = 0; preview->changes.all.count && i < scan->fleet->profile_count; i++) {
		const struct audit audit = {preview, scan, findings, scan->fleet->profiles[i]};
		if (!audit.profile->object || audit.profile->deleting)
			continue;
		check_dependencies(&audit);
		if (is_proposed(&audit, audit.profile->name))
			check_proposed_profile(&audit);
	}
}
