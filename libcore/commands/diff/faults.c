#include "commands/diff/faults.h"

#include "base/encoding.h"
#include "base/text.h"
#include "commands/diff/proposed/location.h"
#include "controller/trigger.h"
#include "desired/lint.h"
#include "doc/pointer.h"
#include "fleet/names.h"
#include "judge/gate/blame.h"
#include "lua/script.h"
#include "template/template.h"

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
	const struct sv_profile *profile; /* NULL for another kind */
};

/* NULL when it is not known. */
static const struct sv_scan *former_scan_peek(const struct audit *audit)
{
	sv_auto_error ignored = {0};
	return sv_unproposed_peek(audit->preview->unproposed, &audit->preview->changes, audit->scan,
				  &ignored);
}

static const struct sv_fleet *former_fleet_peek(const struct audit *audit)
{
	const struct sv_scan *before = former_scan_peek(audit);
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

/* The object as it is without the proposal. */
static const json_t *former_object_peek(const struct audit *audit, struct sv_ref ref)
{
	const struct sv_scan *before = former_scan_peek(audit);
	sv_auto_error absent = {0};
	return before ? sv_cache_get_peek(before->access.cache, ref, &absent) : NULL;
}

static const json_t *object_peek(const struct audit *audit, const json_t *name)
{
	sv_auto_error ignored = {0};
	return sv_cache_get_peek(audit->scan->access.cache, sv_ref_from_json(name), &ignored);
}

static void check_script(const struct audit *audit, const json_t *object, const json_t *found)
{
	const struct sv_lua_script script = {"script", sv_text_at(found, "text")};
	bool alone = sv_true_at(found, "check") &&
		     !*sv_install_flag_peek(&audit->scan->fleet->install, "", "lua-methods");
	sv_auto_error err = {0};
	if (sv_lua_check_script(&script, alone, &err) || err.code != SV_RENDER_FAILED)
		return;
	json_int_t line = sv_line_named_in(err.text);
	sv_error_wrap(&err, "%s cannot run", sv_text_at(found, "label"));
	struct sv_ref ref = sv_ref_of(object);
	json_auto_t *former = sv_lint_scripts(former_object_peek(audit, ref));
	sv_auto_free char *what = sv_ref_describe(ref);
	if (sv_json_find_peek(former, "text", script.text))
		sv_findings_note(audit->findings, SV_NO_PLACE, "%s: %s",
				 audit->profile ? audit->profile->id : what, err.text);
	else
		blame(audit->preview, audit->findings, ref, sv_text_at(found, "pointer"), line,
		      err.text);
}

static void check_scripts(const struct audit *audit, const json_t *object)
{
	json_auto_t *scripts = sv_lint_scripts(object);
	sv_json_each(script, scripts)
		check_script(audit, object, script);
}

static void check_proposed_profile(const struct audit *audit)
{
	const struct sv_profile *profile = audit->profile;
	const char *warning = sv_lint_reach_peek(profile);
	if (warning)
		sv_findings_note(audit->findings, SV_NO_PLACE, "%s: %s", profile->id, warning);
	/* An EventTrigger answers for the checks that it copies into its profiles. */
	if (!*sv_object_label(profile->object, SV_TRIGGER_LABEL) ||
	    !sv_proposed_peek(&audit->preview->changes, sv_ref_of(profile->object))->follows)
		check_scripts(audit, profile->object);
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
	const struct audit audit = {preview, scan, findings};
	for (size_t i = 0; i < preview->changes.all.count; i++) {
		const struct sv_proposed *proposed = preview->changes.all.values[i];
		if (!proposed->deleted && !proposed->refused &&
		    sv_object_is_sveltos(proposed->name) && !sv_object_is_profile(proposed->name))
			check_scripts(&audit, object_peek(&audit, proposed->name));
	}
}

/* Whether something else of the proposal may yet make the source. */
static bool is_awaited(const struct audit *audit, const json_t *name)
{
	sv_auto_free char *key = sv_ref_key(sv_ref_from_json(name));
	sv_json_each_member(place, found, audit->preview->nested->found) {
		sv_auto_free char *other = sv_ref_key(sv_ref_from_json(sv_at(found, "name")));
		if (sv_equal(key, other) && !sv_true_at(found, "removed"))
			return true;
	}
	const struct sv_problem problem = {.error.code = SV_SOURCE_MISSING, .culprit.source = name};
	const struct sv_map *all = &audit->preview->changes.all;
	for (size_t i = 0; i < all->count; i++) {
		const struct sv_proposed *proposed = all->values[i];
		if (proposed->created &&
		    sv_problem_awaits(&problem, object_peek(audit, proposed->name)))
			return true;
	}
	return false;
}

static bool was_named(const struct audit *audit, const json_t *name)
{
	const struct sv_profile *profile = audit->profile;
	const struct sv_fleet *before = former_fleet_peek(audit);
	const struct sv_profile *former =
		before ? sv_fleet_profile_peek(before, profile->kind, profile->namespace,
					       profile->name)
		       : NULL;
	json_auto_t *sources = former ? sv_lint_fixed_sources(former) : NULL;
	sv_json_each(source, sources)
		if (sv_json_equal(sv_at(source, "name"), name))
			return true;
	return !before;
}

static void check_missing(const struct audit *audit, const json_t *source)
{
	const json_t *name = sv_at(source, "name");
	struct sv_ref ref = sv_ref_from_json(name);
	if (sv_true_at(source, "optional") || is_awaited(audit, name) ||
	    (was_named(audit, name) && !former_object_peek(audit, ref)))
		return;
	sv_auto_free char *what = sv_ref_describe(ref);
	sv_auto_free char *message = sv_format("%s does not exist", what);
	blame(audit->preview, audit->findings, sv_ref_of(audit->profile->object),
	      sv_text_at(source, "pointer"), 0, message);
}

/* Fails if the value is a template that does not parse. */
static bool parse_value(const json_t *object, const char *key, struct sv_error *err)
{
	const json_t *value = sv_at(object, "data", key);
	sv_auto_buffer text = {0};
	sv_auto_error ignored = {0};
	if (!sv_object_has_annotation(object, SV_KEY("template")) ||
	    sv_object_has_annotation(object, SV_INSTANTIATE))
		return true;
	if (!sv_object_is(object, "", "Secret"))
		sv_buffer_add(&text, sv_json_text_peek(value));
	else if (!sv_base64_decode(&text, sv_json_text_peek(value), json_string_length(value),
				   &ignored))
		return true;
	sv_auto(sv_template_freep) struct sv_template *template = sv_template_parse(
		key, sv_buffer_peek(&text), text.length, SV_TEMPLATE_CONTENT, err);
	return template || err->code != SV_RENDER_FAILED;
}

static void blame_template(const struct audit *audit, const json_t *source, const json_t *object,
			   const char *key, const struct sv_error *err)
{
	struct sv_ref ref = sv_ref_of(object);
	bool hidden = sv_object_is(object, "", "Secret") && !audit->scan->options.show_secrets;
	sv_auto_free char *what = sv_ref_describe(ref);
	sv_auto_free char *message = sv_format(
		"%s: %s", what,
		hidden ? "a template does not parse; --show-secrets shows why" : err->text);
	sv_auto_buffer pointer = {0};
	sv_pointer_add(&pointer, "data");
	sv_pointer_add(&pointer, key);
	if (sv_proposed_peek(&audit->preview->changes, ref))
		blame(audit->preview, audit->findings, ref, pointer.data,
		      sv_line_named_in(err->text), message);
	else
		blame(audit->preview, audit->findings, sv_ref_of(audit->profile->object),
		      sv_text_at(source, "pointer"), 0, message);
}

/* True when it has reported one. */
static bool check_templates(const struct audit *audit, const json_t *source, const json_t *object)
{
	sv_json_each_member(key, value, sv_at(object, "data")) {
		sv_auto_error err = {0};
		sv_auto_error earlier = {0};
		if (parse_value(object, key, &err) ||
		    (was_named(audit, sv_at(source, "name")) &&
		     !parse_value(former_object_peek(audit, sv_ref_of(object)), key, &earlier)))
			continue;
		blame_template(audit, source, object, key, &err);
		return true;
	}
	return false;
}

/* `said` keeps a source that several profiles name from being reported for each. */
static void check_unrendered_sources(const struct audit *audit, json_t *said)
{
	const struct sv_changes *changes = &audit->preview->changes;
	const struct sv_proposed *profile =
		sv_proposed_peek(changes, sv_ref_of(audit->profile->object));
	bool idle = profile && !profile->refused && !profile->used;
	json_auto_t *sources = sv_lint_fixed_sources(audit->profile);
	sv_json_each(source, sources) {
		struct sv_ref ref = sv_ref_from_json(sv_at(source, "name"));
		const struct sv_proposed *proposed = sv_proposed_peek(changes, ref);
		sv_auto_free char *key = sv_ref_key(ref);
		if (proposed ? proposed->used || proposed->refused || proposed->doubt ||
				       sv_at(said, key)
			     : !idle)
			continue;
		sv_auto_error err = {0};
		const json_t *object = sv_cache_get_peek(audit->scan->access.cache, ref, &err);
		if (!object && idle && sv_error_is_absence(&err))
			check_missing(audit, source);
		else if (sv_true_at(source, "instantiated") &&
			 check_templates(audit, source, object))
			json_object_set_new(said, key, json_true());
	}
}

void sv_faults_of_unrendered(const struct sv_preview *preview, struct sv_scan *scan,
			     struct sv_findings *findings)
{
	json_auto_t *said = json_object();
	for (size_t i = 0; preview->changes.all.count && i < scan->fleet->profile_count; i++) {
		const struct audit audit = {preview, scan, findings, scan->fleet->profiles[i]};
		if (audit.profile->object && !audit.profile->deleting)
			check_unrendered_sources(&audit, said);
	}
}
