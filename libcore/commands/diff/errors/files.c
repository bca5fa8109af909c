#include "commands/diff/errors/files.h"

#include "base/text.h"
#include "controller/check_rules.h"
#include "controller/trigger.h"
#include "desired/lint.h"
#include "judge/gate/blame.h"
#include "lua/vet.h"

static void publish_refusal(const struct sv_audit *audit, const json_t *refusal)
{
	struct sv_ref ref = sv_ref_from_json(sv_at(refusal, "object"));
	const char *message = sv_text_at(refusal, "message");
	sv_auto_free char *what = sv_ref_describe(ref);
	if (sv_true_at(refusal, "old"))
		sv_findings_gap_format(
			audit->findings, SV_MANAGEMENT, SV_REJECTED,
			"%s is refused in the base too, so its edit cannot apply: %s", what,
			message);
	else
		sv_audit_blame(audit, ref, sv_text_at(refusal, "pointer"), 0, message);
}

static const json_t *former_spec_peek(const struct sv_fleet *before,
				      const struct sv_profile *profile, const char *name)
{
	const struct sv_profile *former =
		before ? sv_fleet_profile_peek(before, profile->kind, profile->namespace, name)
		       : NULL;
	return former && !former->deleting ? former->spec : NULL;
}

static bool is_proposed(const struct sv_audit *audit, const char *name)
{
	const struct sv_profile *profile = audit->profile;
	const struct sv_proposed *proposed =
		sv_proposed_peek(audit->changes, (struct sv_ref){SV_CONFIG_API, profile->kind,
								 profile->namespace, name});
	return proposed && !proposed->refused;
}

/* A cycle is the doing of the profile that closes it, and not of all that are in it. */
static bool is_new_block(const struct sv_audit *audit, const json_t *block)
{
	const struct sv_profile *profile = audit->profile;
	const char *name = sv_text_at(block, "name");
	if (audit->scan->fleet->profiles_unread.code ||
	    (!is_proposed(audit, profile->name) && !is_proposed(audit, name)))
		return false;
	const struct sv_fleet *before = sv_audit_former_fleet_peek(audit);
	const json_t *named = sv_at(former_spec_peek(before, profile, profile->name), "dependsOn");
	return !sv_json_has_text(named, name) ||
	       (!sv_at(block, "cycle") && former_spec_peek(before, profile, name));
}

static void check_dependencies(const struct sv_audit *audit)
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
			sv_audit_blame(audit, sv_ref_of(profile->object), pointer, 0,
				       sv_text_at(block, "message"));
		else if (proposed)
			sv_findings_note(audit->findings, SV_NO_PLACE, "%s: %s", profile->id,
					 sv_text_at(block, "message"));
	}
}

static bool vet_script(const struct sv_lua_script *script, const json_t *found,
		       struct sv_error *err)
{
	if (sv_true_at(found, "cel"))
		return sv_check_rule_vet(script->text, err);
	if (!sv_at(found, "check"))
		return sv_lua_compile(script, err);
	return sv_true_at(found, "deletes")
		       ? sv_lua_vet_delete_check(script, err)
		       : sv_lua_vet_check(script, sv_text_at(found, "check", "kind"), err);
}

static void check_script(const struct sv_audit *audit, const json_t *object, const json_t *found)
{
	const struct sv_lua_script script = {"script", sv_text_at(found, "text")};
	sv_auto_error err = {0};
	if (vet_script(&script, found, &err) ||
	    (err.code != SV_RENDER_FAILED && err.code != SV_INVALID))
		return;
	json_int_t line = sv_line_named_in(err.text);
	sv_error_wrap(&err, "%s cannot run", sv_text_at(found, "label"));
	struct sv_ref ref = sv_ref_of(object);
	json_auto_t *former = sv_audit_former_scripts(audit, ref);
	sv_auto_free char *what = sv_ref_describe(ref);
	if (sv_json_find_peek(former, "text", script.text))
		sv_findings_note(audit->findings, SV_NO_PLACE, "%s: %s",
				 audit->profile ? audit->profile->id : what, err.text);
	else
		sv_audit_blame(audit, ref, sv_text_at(found, "pointer"), line, err.text);
}

static void check_scripts(const struct sv_audit *audit, const json_t *object)
{
	json_auto_t *scripts = sv_lint_scripts(object);
	sv_json_each(script, scripts)
		check_script(audit, object, script);
}

static void check_proposed_profile(const struct sv_audit *audit)
{
	const struct sv_profile *profile = audit->profile;
	const char *warning = sv_lint_reach_peek(profile);
	if (warning)
		sv_findings_note(audit->findings, SV_NO_PLACE, "%s: %s", profile->id, warning);
	/* An EventTrigger answers for the checks that it copies into its profiles. */
	if (!*sv_object_label(profile->object, SV_TRIGGER_LABEL) ||
	    !sv_proposed_peek(audit->changes, sv_ref_of(profile->object))->follows)
		check_scripts(audit, profile->object);
}

void sv_errors_of_files(struct sv_audit audit)
{
	const struct sv_changes *changes = audit.changes;
	const struct sv_fleet *fleet = audit.scan->fleet;
	sv_json_each(refusal, changes->refusals)
		publish_refusal(&audit, refusal);
	for (size_t i = 0; changes->all.count && i < fleet->profile_count; i++) {
		audit.profile = fleet->profiles[i];
		if (!audit.profile->object || audit.profile->deleting)
			continue;
		check_dependencies(&audit);
		if (is_proposed(&audit, audit.profile->name))
			check_proposed_profile(&audit);
	}
	audit.profile = NULL;
	for (size_t i = 0; i < changes->all.count; i++) {
		const struct sv_proposed *proposed = changes->all.values[i];
		if (!proposed->deleted && !proposed->refused &&
		    sv_object_is_sveltos(proposed->name) && !sv_object_is_profile(proposed->name))
			check_scripts(&audit, sv_audit_object_peek(&audit, proposed->name));
	}
}
