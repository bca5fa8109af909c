/* kustomizationRefs: a build by `kubectl kustomize`, then values and targetNamespace. */
#include "base/encoding.h"
#include "base/file.h"
#include "desired/files/tools.h"
#include "desired/kustomize/kustomization.h"
#include "desired/kustomize/values.h"
#include "desired/pass/objects.h"
#include "desired/source/context.h"
#include "desired/source/flux.h"
#include "desired/source/remote.h"
#include "desired/source/sources.h"
#include "doc/json_text.h"
#include "doc/yaml.h"
#include "fleet/spec_secrets.h"

#define ARCHIVE_KEY "kustomize.tar.gz"
#define SEPARATOR "\n---\n"

static bool make_archive(const void *input, struct sv_made *made, struct sv_error *err)
{
	const json_t *encoded = input;
	sv_auto_buffer bytes = {0};
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	if (!sv_base64_decode(&bytes, sv_json_text_peek(encoded), json_string_length(encoded),
			      err) ||
	    !sv_tree_add_archive(tree, bytes.data, bytes.length, SV_TREE_MAX_BYTES, err))
		return false;
	return sv_made_tree(made, &tree, false);
}

static const struct sv_tree *open_archive(struct sv_pass *pass, struct sv_ref ref,
					  struct sv_error *err)
{
	const json_t *object = sv_source_content_peek(pass, ref, err);
	if (!object)
		return NULL;
	const char *field = sv_equal(ref.kind, "Secret") ? "data" : "binaryData";
	const json_t *encoded = sv_at(object, field, ARCHIVE_KEY);
	sv_auto_free char *address = sv_format("%p", (const void *)encoded);
	const struct sv_tree *tree = NULL;
	if (encoded)
		tree = sv_pass_once(pass, SV_INPUTS("archive", address), make_archive, encoded,
				    err);
	else
		sv_error_set(err, SV_INVALID, "its %s has no key " ARCHIVE_KEY, field);
	if (!tree)
		sv_error_wrap(err, "%s %s/%s", ref.kind, ref.namespace, ref.name);
	return tree;
}

static const struct sv_tree *open_tree(struct sv_pass *pass, const json_t *entry,
				       struct sv_origin **origin, struct sv_error *err)
{
	const json_t *remote = sv_at(entry, "remoteURL");
	struct sv_ref written = sv_source_ref(entry);
	struct sv_ref ref = json_is_object(remote) ? sv_remote_ref(remote) : written;
	if (!json_is_object(remote) && !sv_context_resolve(pass, &ref, err))
		return NULL;
	*origin = sv_origin_new(pass, entry, ref);
	(*origin)->stamp = written;
	const json_t *source;
	if (json_is_object(remote))
		return sv_remote_tree_peek(pass, remote, SV_REMOTE_ARCHIVE, err);
	if (sv_flux_kind_peek(ref.kind))
		return sv_flux_tree_peek(pass, ref, &source, err);
	return open_archive(pass, ref, err);
}

struct building {
	const struct sv_renderer *renderer;
	struct sv_kustomization kustomization;
};

static bool make_build(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct building *building = input;
	const struct sv_kustomization *top = &building->kustomization;
	bool has_remotes = false;
	json_auto_t *rewritten = sv_kustomization_vet(*top, &has_remotes, err);
	sv_auto(sv_directory_discard) char *directory =
		rewritten ? sv_directory_temporary(err) : NULL;
	if (!directory)
		return false;
	sv_auto_free char *root = sv_format("%s/source", directory);
	if (!sv_tree_write(top->tree, root, rewritten, err))
		return false;
	json_auto_t *arguments = json_pack("[ssso]", "kubectl", "kustomize",
					   "--load-restrictor=LoadRestrictionsNone",
					   sv_json_format("%s/%s", root, top->directory));
	struct sv_tool_call call = {arguments, directory, .allow_git = has_remotes};
	char *output = sv_tools_run(building->renderer->tools, call, err);
	/* A remote that does not answer is no fault of the kustomization. */
	if (!output && has_remotes && err->code == SV_RENDER_FAILED &&
	    (sv_contains(err->text, "git ") || sv_contains(err->text, "://")))
		err->code = SV_IO;
	return sv_made_text(made, output);
}

static json_t *render_components(struct sv_pass *pass, const json_t *entry, struct sv_error *err)
{
	json_auto_t *components = json_array();
	sv_json_each(component, sv_at(entry, "components")) {
		sv_auto_free char *text =
			sv_context_render(pass, "components", sv_json_text_peek(component), err);
		if (!text)
			return NULL;
		json_array_append_new(components, sv_json_string(text));
	}
	return json_incref(components);
}

static const char *build(struct sv_pass *pass, const json_t *entry, const struct sv_tree *tree,
			 struct sv_error *err)
{
	if (tree->unhoused && !sv_flux_kind_peek(sv_text_at(entry, "kind"))) {
		sv_error_set(
			err, SV_INVALID,
			"the archive has no entry for the directory of %s, and Sveltos needs one; "
			"pack directories, not a list of files",
			tree->unhoused);
		return NULL;
	}
	sv_auto_free char *path = sv_context_render(pass, "path", sv_text_at(entry, "path"), err);
	json_auto_t *components = path ? render_components(pass, entry, err) : NULL;
	struct sv_files files;
	if (!components || !sv_tree_directory(tree, path, &files, err))
		return NULL;
	sv_auto_free char *directory = sv_path_resolve("", path);
	sv_auto_free char *listed = sv_json_dump(components, SV_JSON_PLAIN);
	struct building building = {
		pass->renderer,
		{tree, directory, components, pass->renderer->options.allow_remote}};
	return sv_pass_once(pass, SV_INPUTS("build", tree->digest, directory, listed), make_build,
			    &building, err);
}

struct substitution {
	struct sv_pass *pass;
	const char *built;
	const json_t *values;
	const char *namespace;
};

static bool read_values(struct substitution *substitution, const json_t *entry,
			struct sv_origin *origin, struct sv_error *err)
{
	struct sv_pass *pass = substitution->pass;
	origin->secret |= sv_spec_reads_secrets(sv_at(entry, "valuesFrom"));
	substitution->values = sv_kustomize_values_peek(pass, entry, err);
	origin->secret |= pass->sees_secret && json_object_size(substitution->values);
	return substitution->values != NULL;
}

static json_t *read_object(const struct substitution *substitution, const char *document,
			   struct sv_template_data *data, struct sv_error *err)
{
	sv_auto_free char *text = NULL;
	if (json_object_size(substitution->values) && sv_template_has_actions(document)) {
		text = sv_context_execute(substitution->pass, "built object", document,
					  SV_TEMPLATE_MAP, data, err);
		document = text;
	}
	json_t *object =
		document ? sv_yaml_parse(document, strlen(document), SV_YAML_INTEGERS, err) : NULL;
	if (json_is_object(object) && *substitution->namespace)
		sv_json_set_text(sv_json_ensure_object_peek(object, "metadata"), "namespace",
				 substitution->namespace);
	return object;
}

static bool make_objects(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct substitution *substitution = input;
	sv_auto(sv_template_data_freep) struct sv_template_data *data =
		sv_template_data_new(substitution->values);
	json_auto_t *objects = json_array();
	for (const char *rest = substitution->built; *rest;) {
		const char *end = strstr(rest, SEPARATOR);
		size_t length = end ? (size_t)(end - rest) + 1 : strlen(rest);
		sv_auto_free char *document = sv_copy_bytes(rest, length);
		json_t *object = read_object(substitution, document, data, err);
		if (!object)
			return sv_fail_within(err, "object %zu of the build",
					      json_array_size(objects) + 1);
		json_array_append_new(objects, object);
		rest = end ? end + strlen(SEPARATOR) : rest + length;
	}
	struct sv_intake intake = {strlen(substitution->built)};
	return sv_made_objects(made, json_incref(objects), intake, err);
}

static bool add_build(struct sv_pass *pass, const json_t *entry, const struct sv_tree *tree,
		      struct sv_origin *origin, struct sv_error *err)
{
	struct substitution substitution = {
		.pass = pass,
		.built = build(pass, entry, tree, err),
		.namespace = sv_text_at(entry, "targetNamespace"),
	};
	if (!substitution.built || !read_values(&substitution, entry, origin, err))
		return false;
	sv_auto_free char *values = sv_json_dump(substitution.values, SV_JSON_GO);
	const struct sv_objects *objects = sv_pass_once(
		pass, SV_INPUTS("kustomized", substitution.built, values, substitution.namespace),
		make_objects, &substitution, err);
	if (objects)
		sv_pass_add(pass, (struct sv_batch){objects, origin, ""});
	return objects != NULL;
}

static void add_entry(struct sv_pass *pass, const json_t *entry)
{
	sv_auto_error err = {0};
	struct sv_origin *origin = NULL;
	const struct sv_tree *tree = open_tree(pass, entry, &origin, &err);
	if (!tree) {
		sv_pass_problem(pass, NULL, &err);
		return;
	}
	if ((pass->decoy_of && sv_equal(origin->kind, "Secret")) ||
	    add_build(pass, entry, tree, origin, &err))
		return;
	sv_auto_free char *what = sv_origin_describe(origin);
	sv_error_wrap(&err, "%s", what);
	sv_origin_problem(pass, origin, &err);
}

void sv_render_kustomizations(struct sv_pass *pass)
{
	sv_json_each(entry, sv_spec_entries_peek(pass->spec, SV_FEATURE_KUSTOMIZE)) {
		add_entry(pass, entry);
		pass->position++;
	}
}
