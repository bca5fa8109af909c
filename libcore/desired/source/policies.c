/* policyRefs: each section of each source is instantiated, split, parsed and patched. */
#include "controller/compat/deploys.h"
#include "desired/pass/objects.h"
#include "desired/source/context.h"
#include "desired/source/flux.h"
#include "desired/source/patches.h"
#include "desired/source/remote.h"
#include "desired/source/sources.h"
#include "desired/source/usage.h"
#include "doc/json_text.h"
#include "doc/managed_fields.h"
#include "doc/manifest.h"
#include "doc/weight.h"
#include "lua/script.h"
#include "patch/patch.h"

struct policy_source {
	struct sv_origin *origin;
	const json_t *object; /* NULL for a URL, and for a checkout of a source that is not there */
	struct sv_files sections;
	json_t *unpatched; /* gains all objects, if the patches must be tried on them together */
};

struct section_input {
	const struct sv_pass *pass;
	const char *text;
	const struct sv_patches *patches;
	struct sv_intake intake;
};

static bool patch_each(const struct section_input *parsing, json_t *objects, struct sv_error *err)
{
	bool by_glance = sv_compat_skips_patches_whole(parsing->pass->cluster);
	size_t budget = SV_MAX_WEIGHT;
	for (size_t i = 0; i < json_array_size(objects); i++) {
		json_t *patched =
			(by_glance ? sv_patches_apply_object_by_glance : sv_patches_apply_object)(
				parsing->patches, json_array_get(objects, i), err);
		if (!patched)
			return false;
		json_array_set_new(objects, i, patched);
		if (!sv_weight_spend(patched, &budget, err) ||
		    !sv_pass_check_limits(parsing->pass, err))
			return false;
	}
	return true;
}

static bool make_objects(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct section_input *parsing = input;
	json_auto_t *objects =
		sv_manifest_split_section(parsing->text, parsing->intake.text_length, err);
	if (objects && parsing->patches && sv_compat_patches_sources_whole(parsing->pass->cluster))
		return sv_made_objects(made, sv_patches_apply_part(parsing->patches, objects, err),
				       parsing->intake, err);
	return (!parsing->patches || patch_each(parsing, objects, err)) &&
	       sv_made_objects(made, json_incref(objects), parsing->intake, err);
}

/* Shards may run different releases, which patch one section differently. */
static const char *patching_peek(const struct sv_cluster *cluster)
{
	if (sv_compat_patches_sources_whole(cluster))
		return "whole";
	return sv_compat_skips_patches_whole(cluster) ? "by glance" : "alone";
}

static void note_input_time(struct sv_origin *origin, const json_t *input)
{
	int64_t written_at = sv_object_written_at(input);
	if (written_at > origin->inputs_written_at)
		origin->inputs_written_at = written_at;
}

static char *lua_methods(struct sv_pass *pass, struct sv_origin *origin, struct sv_error *err)
{
	struct sv_ref ref = sv_lua_methods_ref(pass->renderer, pass->cluster);
	if (!*ref.name)
		return sv_copy("");
	const json_t *object = sv_source_get_peek(pass, ref, err);
	const struct sv_tree *data = object ? sv_source_data_peek(pass, object, err) : NULL;
	if (!data)
		return NULL;
	note_input_time(origin, object);
	sv_auto_buffer code = {0};
	for (size_t i = 0; i < data->count; i++)
		sv_buffer_format(&code, "%s\n", data->files[i].bytes);
	return sv_buffer_take(&code);
}

struct scripting {
	struct sv_lua_script script;
	const json_t *resources;
};

static bool make_script_output(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct scripting *scripting = input;
	bool sampled;
	sv_auto_free char *text =
		sv_lua_render(&scripting->script, scripting->resources, &sampled, err);
	return text && sv_made_json(made,
				    json_pack("{so sb}", "text", json_string_nocheck(text),
					      "sampled", sampled),
				    strlen(text) + 1);
}

static const char *run_script(struct sv_pass *pass, struct sv_origin *origin,
			      const struct sv_file *section, struct sv_error *err)
{
	if (!section->length)
		return "";
	const json_t *resources = sv_context_resources_peek(pass, err);
	sv_auto_free char *methods = resources ? lua_methods(pass, origin, err) : NULL;
	if (!methods)
		return NULL;
	struct scripting scripting = {{section->path, section->bytes, methods}, resources};
	sv_auto_free char *seen = sv_json_dump(resources, SV_JSON_PLAIN);
	const json_t *output =
		sv_pass_once(pass, SV_INPUTS("lua", section->path, section->digest, methods, seen),
			     make_script_output, &scripting, err);
	if (!output && *methods && sv_starts(err->text, SV_LUA_METHODS ":"))
		sv_pass_blame(pass, sv_lua_methods_ref(pass->renderer, pass->cluster), NULL);
	origin->sampled |= sv_true_at(output, "sampled");
	sv_json_each_member(identifier, resource, resources)
		note_input_time(origin, resource);
	return output ? sv_text_at(output, "text") : NULL;
}

static bool is_scripted(const struct policy_source *source)
{
	return !source->origin->templated &&
	       sv_object_has_annotation(source->object, SV_KEY("lua"));
}

/* Braces alone say little: alerting rules and dashboards have templates of their own. */
static bool looks_templated(const char *text)
{
	return sv_template_has_actions(text) &&
	       (sv_contains(text, ".Cluster.metadata") || sv_contains(text, "getResource \""));
}

static bool add_section(struct sv_pass *pass, const struct policy_source *source,
			const struct sv_file *section, const struct sv_patch_set *patches,
			struct sv_error *err)
{
	if (strlen(section->bytes) != section->length &&
	    (source->origin->templated || is_scripted(source)))
		return sv_fail(err, SV_INVALID, "%s is not UTF-8 text", section->path);
	const char *text = section->bytes;
	sv_auto_free char *rendered = NULL;
	if (is_scripted(source)) {
		text = run_script(pass, source->origin, section, err);
	} else if (source->origin->templated && sv_template_has_actions(text)) {
		rendered = sv_context_render(pass, section->path, text, err);
		text = rendered;
	}
	if (!text)
		return false;

	bool as_written = text == section->bytes;
	if (!source->origin->templated && as_written && looks_templated(text)) {
		sv_auto_free char *what = sv_origin_describe(source->origin);
		sv_pass_warn(pass,
			     "%s: %s reads like a template, but Sveltos takes it as it is: %s",
			     what, section->path,
			     *source->origin->kind
				     ? "its source lacks the annotation " SV_KEY("template")
				     : "remoteURL.template is not set");
	}
	struct section_input parsing = {
		pass,
		text,
		patches->parsed,
		{.text_length = as_written ? section->length : strlen(text), .trial = !as_written}};
	const struct sv_objects *objects =
		sv_pass_once(pass,
			     SV_INPUTS("section", patches->hash, patching_peek(pass->cluster),
				       as_written ? section->digest : "", as_written ? "" : text),
			     make_objects, &parsing, err);
	if (!objects)
		return sv_fail_within(err, "%s%s", section->path,
				      as_written ? "" : ", once rendered");
	sv_pass_add(pass, (struct sv_batch){objects, source->origin, section->path});
	json_auto_t *unpatched =
		source->unpatched ? sv_manifest_split_section(text, parsing.intake.text_length, err)
				  : NULL;
	json_array_extend(source->unpatched, unpatched);
	return true;
}

static bool open_flux(struct sv_pass *pass, const json_t *entry, struct sv_ref ref,
		      struct policy_source *source, struct sv_error *err)
{
	const struct sv_tree *tree = sv_flux_tree_peek(pass, ref, &source->object, err);
	if (!tree)
		return false;
	sv_auto_free char *path = sv_context_render(pass, "path", sv_text_at(entry, "path"), err);
	if (path && sv_tree_directory(tree, path, &source->sections, err))
		return true;
	return sv_fail_within(err, "%s %s/%s", ref.kind, ref.namespace, ref.name);
}

static bool open_data(struct sv_pass *pass, const json_t *entry, struct sv_ref ref,
		      struct policy_source *source, struct sv_error *err)
{
	source->object = sv_source_content_peek(pass, ref, err);
	if (!source->object && err->code == SV_NOT_FOUND && sv_true_at(entry, "optional")) {
		sv_pass_warn(pass, "%s; it is optional, so Sveltos skips it", err->text);
		sv_pass_excuse(pass);
		return true;
	}
	const struct sv_tree *data =
		source->object ? sv_source_data_peek(pass, source->object, err) : NULL;
	if (!data)
		return false;
	if (json_object_size(sv_at(source->object, "binaryData")))
		sv_pass_warn(pass, "ConfigMap %s/%s: policyRefs ignore binaryData", ref.namespace,
			     ref.name);
	source->sections = sv_tree_below(data, "");
	return true;
}

static bool open_source(struct sv_pass *pass, const json_t *entry, struct policy_source *source,
			struct sv_error *err)
{
	const json_t *remote = sv_at(entry, "remoteURL");
	if (json_is_object(remote)) {
		source->origin = sv_origin_new(pass, entry, sv_remote_ref(remote));
		source->origin->templated = sv_true_at(remote, "template");
		const struct sv_tree *tree =
			sv_remote_tree_peek(pass, remote, SV_REMOTE_MANIFESTS, err);
		if (tree)
			source->sections = sv_tree_below(tree, "");
		return tree != NULL;
	}
	struct sv_ref ref = sv_source_ref(entry);
	if (!sv_context_resolve(pass, &ref, err))
		return false;
	source->origin = sv_origin_new(pass, entry, ref);
	if (!(sv_flux_kind_peek(ref.kind) ? open_flux : open_data)(pass, entry, ref, source, err))
		return false;
	source->origin->templated = sv_object_has_annotation(source->object, SV_KEY("template"));
	const char *subresources = sv_object_annotation(source->object, SV_KEY("subresources"));
	if (*subresources)
		source->origin->subresources =
			sv_pass_keep_json(pass, sv_json_split(subresources, ','));
	return true;
}

static bool add_sections(struct sv_pass *pass, const struct policy_source *source,
			 const struct sv_patch_set *patches, struct sv_error *err)
{
	bool from_secret = sv_equal(source->origin->kind, "Secret");
	size_t before = pass->batch_count;
	bool whole = true;
	for (size_t i = 0; i < source->sections.count && !(from_secret && pass->decoy_of); i++) {
		struct sv_file section = source->sections.all[i];
		if (from_secret && pass->renderer->options.secrets)
			section.path = (char *)SV_MASK;
		sv_auto_error cause = {0};
		if (add_section(pass, source, &section, patches, &cause))
			continue;
		if (whole)
			sv_error_copy(err, &cause);
		if (*source->origin->kind && !pass->culprit.source)
			sv_pass_blame(pass, sv_origin_ref(source->origin),
				      source->sections.all[i].path);
		whole = false;
		/* One bad section stops the whole source, as in Sveltos. A decoy goes on. */
		if (!pass->decoy_of) {
			pass->batch_count = before;
			break;
		}
	}
	return whole;
}

/* A patch without a target fails on a source that lacks its object. No one section shows that. */
static bool patch_together(struct sv_pass *pass, const struct policy_source *source,
			   const struct sv_patch_set *patches, size_t first_batch,
			   struct sv_error *err)
{
	if (!json_array_size(source->unpatched))
		return true;
	json_auto_t *patched = sv_patches_apply_manifest(patches->parsed, source->unpatched, err);
	if (!patched && !pass->decoy_of)
		pass->batch_count = first_batch;
	return patched != NULL;
}

static bool add_reference(struct sv_pass *pass, const json_t *entry, struct policy_source *source,
			  const struct sv_patch_set *patches, struct sv_error *err)
{
	if (!open_source(pass, entry, source, err)) {
		sv_source_excuse_optional(entry, err);
		return false;
	}
	source->origin->secret |=
		patches->secret ||
		(pass->sees_secret && (source->origin->templated || is_scripted(source)));
	json_auto_t *unpatched = json_array();
	if (patches->parsed && sv_patches_name_objects(patches->parsed) &&
	    sv_compat_patches_sources_whole(pass->cluster))
		source->unpatched = unpatched;
	size_t first_batch = pass->batch_count;
	if (add_sections(pass, source, patches, err) &&
	    patch_together(pass, source, patches, first_batch, err))
		return true;
	sv_auto_free char *what = sv_origin_describe(source->origin);
	return sv_fail_within(err, "%s", what);
}

void sv_render_policies(struct sv_pass *pass)
{
	struct sv_patch_set patches;
	if (!sv_patch_set_read(pass, &patches))
		return;
	sv_json_each(entry, sv_spec_entries_peek(pass->spec, SV_FEATURE_RESOURCES)) {
		sv_auto_error err = {0};
		struct policy_source source = {0};
		if (!add_reference(pass, entry, &source, &patches, &err))
			sv_origin_problem(pass, source.origin, &err);
		pass->position++;
	}
}
