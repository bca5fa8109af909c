#include "commands/diff/errors/unrendered.h"

#include "base/encoding.h"
#include "base/text.h"
#include "controller/trigger.h"
#include "desired/lint.h"
#include "doc/pointer.h"
#include "fleet/names.h"
#include "judge/gate/blame.h"
#include "template/template.h"

/* Whether something else of the proposal may yet make the source. */
static bool is_awaited(const struct sv_audit *audit, const json_t *name)
{
	sv_auto_free char *key = sv_ref_key(sv_ref_from_json(name));
	sv_json_each_member(place, found, audit->nested) {
		sv_auto_free char *other = sv_ref_key(sv_ref_from_json(sv_at(found, "name")));
		if (sv_equal(key, other) && !sv_true_at(found, "removed"))
			return true;
	}
	return sv_audit_may_bring(audit, &(struct sv_problem){.error.code = SV_SOURCE_MISSING,
							      .culprit.source = name});
}

static bool was_named(const struct sv_audit *audit, const json_t *name)
{
	const struct sv_profile *profile = audit->profile;
	const struct sv_fleet *before = sv_audit_former_fleet_peek(audit);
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

static void check_missing(const struct sv_audit *audit, const json_t *source)
{
	const json_t *name = sv_at(source, "name");
	struct sv_ref ref = sv_ref_from_json(name);
	if (sv_true_at(source, "optional") || is_awaited(audit, name) ||
	    (was_named(audit, name) && !sv_audit_former_peek(audit, ref)))
		return;
	sv_auto_free char *what = sv_ref_describe(ref);
	sv_auto_free char *message = sv_format("%s does not exist", what);
	sv_audit_blame(audit, sv_ref_of(audit->profile->object), sv_text_at(source, "pointer"), 0,
		       message);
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

static void blame_template(const struct sv_audit *audit, const json_t *source, const json_t *object,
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
	if (sv_proposed_peek(audit->changes, ref))
		sv_audit_blame(audit, ref, pointer.data, sv_line_named_in(err->text), message);
	else
		sv_audit_blame(audit, sv_ref_of(audit->profile->object),
			       sv_text_at(source, "pointer"), 0, message);
}

/* True when it has reported one. */
static bool check_templates(const struct sv_audit *audit, const json_t *source,
			    const json_t *object)
{
	sv_json_each_member(key, value, sv_at(object, "data")) {
		sv_auto_error err = {0};
		sv_auto_error earlier = {0};
		if (parse_value(object, key, &err) ||
		    (was_named(audit, sv_at(source, "name")) &&
		     !parse_value(sv_audit_former_peek(audit, sv_ref_of(object)), key, &earlier)))
			continue;
		blame_template(audit, source, object, key, &err);
		return true;
	}
	return false;
}

/* `said` keeps a source that several profiles name from being reported for each. */
static void check_unrendered_sources(const struct sv_audit *audit, json_t *said)
{
	const struct sv_changes *changes = audit->changes;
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

void sv_errors_of_unrendered(struct sv_audit audit)
{
	const struct sv_fleet *fleet = audit.scan->fleet;
	json_auto_t *said = json_object();
	for (size_t i = 0; audit.changes->all.count && i < fleet->profile_count; i++) {
		audit.profile = fleet->profiles[i];
		if (audit.profile->object && !audit.profile->deleting)
			check_unrendered_sources(&audit, said);
	}
}
