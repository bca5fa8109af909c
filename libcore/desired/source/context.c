#include "desired/source/context.h"

#include "controller/compat/charts.h"
#include "desired/pass/scope.h"
#include "desired/source/sources.h"
#include "doc/json_text.h"
#include "doc/yaml.h"

struct template_input {
	const char *name;
	const char *text;
	enum sv_template_dialect dialect;
};

static void release_template(void *value)
{
	sv_template_free(value);
}

static bool make_template(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct template_input *parsing = input;
	size_t length = strlen(parsing->text);
	*made = (struct sv_made){
		sv_template_parse(parsing->name, parsing->text, length, parsing->dialect, err),
		release_template, (length + 1) * SV_PARSED_COST};
	return made->value != NULL;
}

char *sv_context_execute(struct sv_pass *pass, const char *name, const char *text,
			 enum sv_template_dialect dialect, struct sv_template_data *data,
			 struct sv_error *err)
{
	struct template_input parsing = {name, text, dialect};
	const char tag[] = {(char)('0' + dialect), '\0'};
	const struct sv_template *template = sv_pass_once(
		pass, SV_INPUTS("template", tag, name, text), make_template, &parsing, err);
	sv_auto_buffer out = {0};
	if (!template || !sv_template_execute(template, data, &out, err))
		return NULL;
	if (strlen(sv_buffer_peek(&out)) == out.length)
		return sv_buffer_take(&out);
	sv_error_set(err, SV_RENDER_FAILED, "%s: the result has a NUL byte, which YAML forbids",
		     name);
	return NULL;
}

/* Cluster API's v1beta1 type writes these even when they are zero. */
static void add_unomitted(json_t *object)
{
	json_auto_t *zeros =
		json_pack("{s{s{sssi}} s{sbsb}}", "spec", "controlPlaneEndpoint", "host", "",
			  "port", 0, "status", "infrastructureReady", 0, "controlPlaneReady", 0);
	json_object_update_recursive(zeros, object);
	json_object_update(object, zeros);
}

/* Templates see the cluster through its Go type, which leaves out zero values. */
static json_t *as_go_sees(const struct sv_cluster *cluster)
{
	static const char *const parts[] = {"spec", "status"};
	json_t *object = json_deep_copy(cluster->object);
	if (sv_equal(sv_text_at(object, "apiVersion"), SV_CAPI_V1BETA1))
		add_unomitted(object);
	for (size_t i = 0; sv_equal(cluster->type, "Sveltos") && i < SV_COUNT(parts); i++) {
		json_t *part = sv_json_ensure_object_peek(object, parts[i]);
		sv_json_each_member(key, value, sv_at(cluster->object, parts[i])) {
			if (!json_is_true(value) && !json_number_value(value) &&
			    !json_string_length(value) && !json_array_size(value) &&
			    !json_object_size(value))
				json_object_del(part, key);
		}
	}
	return object;
}

static json_t *root_with_cluster(struct sv_pass *pass, struct sv_error *err)
{
	if (!pass->cluster->object) {
		sv_error_set(err, SV_UNAVAILABLE,
			     "templates need the object of cluster %s, which is gone or unreadable",
			     pass->cluster->id);
		return NULL;
	}
	return sv_pass_keep_json(pass, json_pack("{so}", "Cluster", as_go_sees(pass->cluster)));
}

static const char *resolve_part(struct sv_pass *pass, const char *what, const char *text,
				struct sv_error *err)
{
	if (!sv_template_has_actions(text))
		return sv_or(text, pass->cluster->namespace);
	if (!pass->name_data) {
		json_t *root = root_with_cluster(pass, err);
		if (!root)
			return NULL;
		sv_json_set_text(root, "ClusterNamespace", pass->cluster->namespace);
		sv_json_set_text(root, "ClusterName", pass->cluster->name);
		pass->name_data = sv_template_data_new(root);
	}
	return sv_pass_keep(pass, sv_context_execute(pass, what, text, SV_TEMPLATE_REFERENCE,
						     pass->name_data, err));
}

bool sv_context_resolve(struct sv_pass *pass, struct sv_ref *ref, struct sv_error *err)
{
	const char *namespace = resolve_part(pass, "namespace", ref->namespace, err);
	const char *name = namespace ? resolve_part(pass, "name", ref->name, err) : NULL;
	if (!name)
		return sv_fail_within(err, "%s %s", ref->kind, ref->name);
	ref->namespace = namespace;
	ref->name = name;
	return true;
}

static void copy_field(json_t *to, const json_t *from, const char *dotted_path)
{
	json_auto_t *steps = sv_json_split(dotted_path, '.');
	sv_json_each(step, steps)
		from = json_object_get(from, sv_json_text_peek(step));
	size_t count = json_array_size(steps);
	if (!from || !count)
		return;
	for (size_t i = 0; i + 1 < count; i++)
		to = sv_json_ensure_object_peek(to, sv_json_text_peek(json_array_get(steps, i)));
	json_object_set_new(to, sv_json_text_peek(json_array_get(steps, count - 1)),
			    json_deep_copy(from));
}

static json_t *visible_part(const json_t *reference, const json_t *object)
{
	const json_t *watched = sv_at(reference, "watchFields");
	json_t *part = json_array_size(watched) ? json_object() : json_deep_copy(object);
	sv_json_each(path, watched)
		copy_field(part, object, sv_json_text_peek(path));
	if (!json_array_size(watched) && sv_true_at(reference, "ignoreStatusChanges")) {
		json_object_del(part, "status");
		json_object_del(sv_at(part, "metadata"), "resourceVersion");
		json_object_del(sv_at(part, "metadata"), "managedFields");
	}
	return part;
}

/* `into` may be NULL, to check without copying. */
static bool read_resources(struct sv_pass *pass, json_t *into, struct sv_error *err)
{
	sv_json_each(reference, sv_at(pass->spec, "templateResourceRefs")) {
		const char *identifier = sv_text_at(reference, "identifier");
		struct sv_ref ref = sv_ref_from_json(sv_at(reference, "resource"));
		if (!sv_context_resolve(pass, &ref, err))
			return sv_fail_within(err, "templateResourceRefs %s", identifier);
		if (sv_scope_infer(NULL, sv_at(reference, "resource")) == SV_SCOPE_CLUSTER)
			ref.namespace = "";
		const json_t *object = sv_source_get_peek(pass, ref, err);
		if (!object && (err->code != SV_NOT_FOUND || !sv_true_at(reference, "optional")))
			return sv_fail_within(err, "templateResourceRefs %s", identifier);
		if (!object)
			sv_pass_excuse(pass);
		bool secret = sv_kind_holds_secrets(object ? sv_object_kind(object) : ref.kind);
		pass->sees_secret |= secret;
		if (secret && !into)
			sv_pass_note_input(pass, object);
		if (!into || !object)
			continue;
		json_auto_t *disguised = secret && pass->decoy_of
						 ? sv_disguise_object(object, pass->disguise)
						 : NULL;
		json_object_set_new(into, identifier,
				    visible_part(reference, disguised ? disguised : object));
	}
	return true;
}

bool sv_context_check(struct sv_pass *pass, struct sv_error *err)
{
	if (read_resources(pass, NULL, err))
		return true;
	sv_error_copy(&pass->resources_error, err);
	return false;
}

const json_t *sv_context_resources_peek(struct sv_pass *pass, struct sv_error *err)
{
	if (!pass->resources) {
		json_t *resources = sv_pass_keep_json(pass, json_object());
		if (read_resources(pass, resources, err))
			pass->resources = resources;
	}
	return pass->resources;
}

static bool add_provider(struct sv_pass *pass, json_t *root, const char *key, const char *field,
			 struct sv_error *err)
{
	const json_t *reference = sv_at(pass->cluster->object, "spec", field);
	struct sv_ref ref = sv_ref_from_json(reference);
	if (!*ref.kind)
		return true;
	sv_auto_free char *any_version = sv_format("%s/", sv_text_at(reference, "apiGroup"));
	ref.api_version = sv_or(ref.api_version, any_version);
	ref.namespace = pass->cluster->namespace;
	const json_t *object = sv_source_get_peek(pass, ref, err);
	if (!object)
		return sv_fail_within(err, ".%s", key);
	if (sv_kind_holds_secrets(sv_object_kind(object)))
		return sv_fail(err, SV_INVALID, "the cluster's %s names a %s, which is no provider",
			       field, ref.kind);
	json_object_set_new(root, key, json_deep_copy(object));
	return true;
}

/* The providers cost two requests a cluster, so they are read only for a text that names one. */
static bool prepare_content(struct sv_pass *pass, const char *text, struct sv_error *err)
{
	bool providers = !pass->has_providers && sv_equal(pass->cluster->type, "Capi") &&
			 (sv_contains(text, "InfrastructureProvider") ||
			  sv_contains(text, "KubeadmControlPlane"));
	if (pass->content_data && !providers)
		return true;
	json_t *root = root_with_cluster(pass, err);
	if (!root || !sv_context_resources_peek(pass, err))
		return false;
	json_object_set(root, "MgmtResources", pass->resources);
	if (providers &&
	    (!add_provider(pass, root, "InfrastructureProvider", "infrastructureRef", err) ||
	     !add_provider(pass, root, "KubeadmControlPlane", "controlPlaneRef", err)))
		return false;
	pass->has_providers = providers;
	sv_template_data_free(pass->content_data);
	pass->content_data = sv_template_data_new(root);
	return true;
}

char *sv_context_render(struct sv_pass *pass, const char *name, const char *text,
			struct sv_error *err)
{
	if (!sv_template_has_actions(text))
		return sv_copy(text);
	if (!prepare_content(pass, text, err))
		return NULL;
	return sv_context_execute(pass, name, text, SV_TEMPLATE_CONTENT, pass->content_data, err);
}

json_t *sv_context_render_value(struct sv_pass *pass, const char *name, const json_t *value,
				struct sv_error *err)
{
	if (json_is_string(value) && !sv_template_has_actions(json_string_value(value)))
		return json_deep_copy(value);
	sv_auto_free char *written = sv_yaml_dump(value, SV_YAML_GO);
	if (!sv_template_has_actions(written))
		return json_deep_copy(value);
	sv_auto_free char *text = sv_context_render(pass, name, written, err);
	/* The text as the user wrote it mostly fails alike, and then gives the true position. */
	if (!text && json_is_string(value))
		free(sv_context_render(pass, name, json_string_value(value), err));
	if (!text)
		return NULL;
	json_t *result = sv_yaml_parse(text, strlen(text), SV_YAML_INTEGERS, err);
	if (!result)
		sv_error_wrap(err, "%s, once rendered", name);
	return result;
}

/* Go reads the field back into a string, whatever the text looks like. */
static json_t *as_text(json_t *value)
{
	if (json_is_string(value))
		return value;
	sv_auto_free char *text =
		json_is_null(value) ? sv_copy("") : sv_json_dump(value, SV_JSON_GO);
	json_decref(value);
	return sv_json_string(text);
}

const json_t *sv_context_render_entry_peek(struct sv_pass *pass, const json_t *entry,
					   struct sv_error *err)
{
	bool at_once = sv_compat_templates_whole_entry(pass->cluster);
	json_auto_t *whole =
		at_once ? sv_context_render_value(pass, "helmCharts", entry, err) : NULL;
	if (at_once && !whole)
		return NULL;
	json_t *rendered = sv_pass_keep_json(pass, json_object());
	sv_json_each_member(field, value, entry) {
		json_t *result = at_once ? json_incref(sv_at(whole, field))
					 : sv_context_render_value(pass, field, value, err);
		if (!result && at_once)
			continue;
		if (!result)
			return NULL;
		json_object_set_new(rendered, field,
				    json_is_string(value) ? as_text(result) : result);
	}
	return rendered;
}
