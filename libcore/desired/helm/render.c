/* `helm template`, told what the target cluster serves. Values go in on standard input. */
#include "base/file.h"
#include "desired/files/tools.h"
#include "desired/helm/steps.h"
#include "desired/pass/objects.h"
#include "desired/source/contact.h"
#include "doc/json_text.h"
#include "doc/manifest.h"
#include "patch/patch.h"

/* Every server has both paths, so a 404 or a reply without `key` is a fault, not an answer. */
static json_t *fetch_json(struct sv_api *api, const char *path, const char *key,
			  struct sv_error *err)
{
	sv_auto_buffer body = {0};
	if (!sv_api_fetch(api, path, &body, err) && err->code != SV_NOT_FOUND)
		return NULL;
	json_auto_t *reply = sv_json_parse(sv_buffer_peek(&body), body.length, err);
	if (sv_at(reply, key))
		return json_incref(reply);
	sv_error_set(err, SV_SERVER_ERROR,
		     "the reply to %s is not an API server's; check for a proxy in between", path);
	return NULL;
}

static void add_api(json_t *apis, const char *name)
{
	if (*name && !strpbrk(name, ",\"\r\n"))
		json_object_set_new(apis, name, json_true());
}

/* The flags for .Capabilities, one a line. */
static bool make_capabilities(const void *input, struct sv_made *made, struct sv_error *err)
{
	struct sv_api *api = *(struct sv_api *const *)input;
	const struct sv_kinds *kinds = sv_api_kinds_peek(api, err);
	if (!kinds)
		return false;
	/* A snapshot has kinds and may have no more; helm then assumes its own version. */
	json_auto_t *version = fetch_json(api, "/version", "gitVersion", err);
	if (!version && err->code != SV_NOT_IN_SNAPSHOT)
		return false;
	json_auto_t *groups = fetch_json(api, "/apis", "groups", err);
	if (!groups && err->code != SV_NOT_IN_SNAPSHOT)
		return false;

	json_auto_t *apis = json_object();
	for (size_t i = 0; i < kinds->count; i++) {
		sv_auto_free char *name =
			sv_format("%s/%s", kinds->kinds[i].api_version, kinds->kinds[i].kind);
		add_api(apis, kinds->kinds[i].api_version);
		add_api(apis, name);
	}
	sv_json_each(group, sv_at(groups, "groups")) {
		sv_json_each(served, sv_at(group, "versions"))
			add_api(apis, sv_text_at(served, "groupVersion"));
	}
	sv_auto_buffer flags = {0};
	const char *release = sv_text_at(version, "gitVersion");
	if (*release)
		sv_buffer_format(&flags, "--kube-version=%.*s\n", (int)strcspn(release, "\n"),
				 release);
	json_auto_t *names = sv_json_sorted_keys(apis);
	sv_json_each(name, names)
		sv_buffer_format(&flags, "--api-versions=%s\n", sv_json_text_peek(name));
	return sv_made_text(made, sv_buffer_take(&flags));
}

static const char *capabilities(struct sv_pass *pass, struct sv_error *err)
{
	/* In pull mode Sveltos renders knowing only the management cluster's version. */
	if (pass->cluster->pull || !pass->target->api) {
		const char *version =
			sv_or(sv_text_at(pass->cluster->object, "status", "version"),
			      sv_text_at(pass->cluster->object, "spec", "topology", "version"));
		struct sv_api *management = pass->cluster->pull ? pass->target->management : NULL;
		json_auto_t *own =
			management ? fetch_json(management, "/version", "gitVersion", err) : NULL;
		if (management && !own && err->code != SV_NOT_IN_SNAPSHOT) {
			sv_error_wrap(err, "cannot read the management cluster's version");
			return NULL;
		}
		version = sv_or(sv_text_at(own, "gitVersion"), version);
		if (!*version || strchr(version, '\n'))
			return "";
		return sv_pass_keep(pass, sv_format("--kube-version=%s", version));
	}
	const char *flags = sv_pass_once(
		pass, SV_INPUTS("capabilities", pass->cluster->type, pass->cluster->id),
		make_capabilities, &pass->target->api, err);
	if (!flags)
		sv_error_wrap(err, "cannot read the cluster's version and APIs");
	return flags;
}

struct rendering {
	const struct sv_renderer *renderer;
	struct sv_chart_place place;
	const json_t *flags;
	const char *capabilities;
	const char *name;
	const char *values;
	const struct sv_patches *patches;
};

static char *run_template(const struct rendering *rendering, struct sv_error *err)
{
	const struct sv_chart_place *place = &rendering->place;
	sv_auto(sv_directory_discard) char *directory = sv_directory_temporary(err);
	if (!directory)
		return NULL;
	sv_auto_free char *root = sv_format("%s/source", directory);
	if (!sv_tree_write(place->tree, root, NULL, err))
		return NULL;
	json_auto_t *arguments = json_deep_copy(rendering->flags);
	json_auto_t *cluster = sv_json_split(rendering->capabilities, '\n');
	json_array_extend(arguments, cluster);
	json_array_append_new(arguments, json_string("--"));
	json_array_append_new(arguments, sv_json_string(rendering->name));
	json_array_append_new(arguments, sv_json_format("%s/%s", root, place->path));
	return sv_tools_run(rendering->renderer->tools,
			    (struct sv_tool_call){arguments, directory, rendering->values}, err);
}

static bool make_rendering(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct rendering *rendering = input;
	sv_auto_free char *output = run_template(rendering, err);
	if (!output)
		return false;
	/* While it updates dependencies, helm writes its progress ahead of the manifest. */
	const char *start = strstr(output, "---\n");
	const char *manifest = start ? start : "";
	struct sv_intake intake = {strlen(manifest), .helm = true};
	json_auto_t *objects =
		sv_manifest_objects("helm's output", manifest, intake.text_length, err);
	if (objects && rendering->patches)
		return sv_made_objects(made,
				       sv_patches_apply_manifest(rendering->patches, objects, err),
				       intake, err);
	return sv_made_objects(made, json_incref(objects), intake, err);
}

static json_t *template_flags(const struct sv_wanted_release *release,
			      const struct sv_chart_place *place, bool lax)
{
	const json_t *options = sv_at(release->entry, "options");
	const struct {
		bool wanted;
		const char *flag;
	} switches[] = {
		{release->stored && release->action != SV_RELEASE_INSTALL, "--is-upgrade"},
		{release->pulled && !sv_true_at(options, "skipCRDs"), "--include-crds"},
		{place->update_dependencies, "--dependency-update"},
		/* Fetched dependencies bring schemas that nobody has looked through. */
		{place->chart->unsafe_schema || (lax && place->chart->has_schema) ||
			 place->update_dependencies || sv_true_at(options, "skipSchemaValidation"),
		 "--skip-schema-validation"},
	};
	json_t *flags = json_pack("[ssso]", "helm", "template", "--values=-",
				  sv_json_format("--namespace=%s", release->namespace));
	for (size_t i = 0; i < SV_COUNT(switches); i++)
		if (switches[i].wanted)
			json_array_append_new(flags, json_string(switches[i].flag));
	return flags;
}

bool sv_helm_prepare(struct sv_pass *pass, struct sv_wanted_release *release, const json_t *written,
		     struct sv_error *err)
{
	struct sv_helm_recipe *recipe = sv_pass_keep(pass, sv_alloc(1, sizeof(*recipe)));
	if (!sv_contact_check_chart(pass, release->entry, written, err) ||
	    !sv_chart_locate(pass, release, &recipe->place, err))
		return false;
	release->inexact = recipe->place.chart->inexact;
	recipe->capabilities = capabilities(pass, err);
	release->recipe = recipe->capabilities ? recipe : NULL;
	return release->recipe != NULL;
}

const struct sv_objects *sv_helm_render(struct sv_pass *pass,
					const struct sv_wanted_release *release,
					const struct sv_patch_set *patches, bool lax,
					struct sv_error *err)
{
	struct rendering rendering = {.renderer = pass->renderer,
				      .place = release->recipe->place,
				      .capabilities = release->recipe->capabilities,
				      .name = release->name,
				      .patches = patches->parsed};
	json_auto_t *flags = template_flags(release, &rendering.place, lax);
	json_auto_t *values = sv_helm_effective_values(release);
	sv_auto_free char *flag_text = sv_json_dump(flags, SV_JSON_PLAIN);
	sv_auto_free char *value_text = sv_json_dump(values, SV_JSON_INERT);
	rendering.flags = flags;
	rendering.values = value_text;
	return sv_pass_once(pass,
			    SV_INPUTS("helm", rendering.place.tree->digest, rendering.place.path,
				      release->name, flag_text, rendering.capabilities, value_text,
				      patches->hash),
			    make_rendering, &rendering, err);
}
