/* A release's objects as Sveltos' next install or upgrade would make them. */
#include "controller/compat/repairs.h"
#include "desired/helm/preamble.h"
#include "desired/helm/template.h"
#include "desired/pass/objects.h"
#include "desired/source/contact.h"
#include "doc/manifest.h"
#include "patch/patch.h"

struct post_render {
	const char *manifest;
	const struct sv_patches *patches;
	enum sv_hook_patching hooks;
	bool upgrade_excludes; /* its driftExclusions are patches too */
};

static bool check_unique(const json_t *objects, struct sv_error *err)
{
	json_auto_t *seen = json_object();
	sv_json_each(object, objects) {
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		sv_auto_free char *what = sv_ref_describe(sv_ref_of(object));
		bool hook = sv_object_has_annotation(object, SV_HELM_HOOK);
		const json_t *earlier = json_object_get(seen, key);
		if (earlier && hook != json_is_true(earlier))
			return sv_fail(err, SV_RENDER_FAILED,
				       "%s is both a hook and a template, which patches take for a "
				       "duplicate; set options.postRenderStrategy to separate",
				       what);
		json_object_set_new(seen, key, json_boolean(hook));
	}
	return true;
}

static json_t *patch(const struct post_render *step, json_t *objects, struct sv_error *err)
{
	bool combined = step->hooks == SV_HOOKS_COMBINED;
	if (combined && (step->patches || step->upgrade_excludes) && !check_unique(objects, err))
		return NULL;
	if (!step->patches)
		return json_incref(objects);
	json_auto_t *plain = json_array();
	json_auto_t *hooks = json_array();
	sv_json_each(object, objects)
		json_array_append(
			!combined && sv_object_has_annotation(object, SV_HELM_HOOK) ? hooks : plain,
			object);
	json_auto_t *patched = sv_patches_apply_manifest(step->patches, plain, err);
	json_auto_t *patched_hooks =
		patched && step->hooks == SV_HOOKS_SEPARATE && json_array_size(hooks)
			? sv_patches_apply_manifest(step->patches, hooks, err)
			: json_incref(hooks);
	return json_array_extend(patched, patched_hooks) == 0 ? json_incref(patched) : NULL;
}

static bool make_objects(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct post_render *step = input;
	struct sv_intake intake = {strlen(step->manifest), .helm = true};
	json_auto_t *objects =
		sv_manifest_objects("helm's output", step->manifest, intake.text_length, err);
	return objects && sv_made_objects(made, patch(step, objects, err), intake, err);
}

static enum sv_hook_patching hook_patching(const struct sv_pass *pass,
					   const struct sv_wanted_release *release)
{
	const char *strategy = sv_text_at(release->entry, "options", "postRenderStrategy");
	if (sv_equal(strategy, "nohooks") ||
	    sv_compat_uses_helm_3(pass->renderer->options.install, pass->cluster) >= SV_LIKELY)
		return SV_HOOKS_UNPATCHED;
	return sv_equal(strategy, "separate") ? SV_HOOKS_SEPARATE : SV_HOOKS_COMBINED;
}

/* Sveltos writes crds/ before it renders, so the chart sees their kinds as served. */
static bool prepare_crds(struct sv_pass *pass, struct sv_wanted_release *release, bool lax,
			 struct sv_error *err)
{
	struct sv_helm_recipe *recipe = release->recipe;
	recipe->capabilities = recipe->served;
	recipe->crds = NULL;
	recipe->crd_rule = sv_helm_next_crd_rule(pass, release);
	bool matter = release->pulled || recipe->served.discovery;
	if (recipe->crd_rule == SV_CRD_NONE || !matter ||
	    !(recipe->place.chart->has_crds || recipe->place.update_dependencies))
		return true;
	recipe->crds = sv_helm_list_crds(pass, release, lax, err);
	if (recipe->crds)
		sv_capabilities_add_crds(pass, &recipe->capabilities, recipe->crds->all);
	return recipe->crds != NULL;
}

bool sv_helm_prepare(struct sv_pass *pass, struct sv_wanted_release *release, const json_t *written,
		     struct sv_error *err)
{
	struct sv_helm_recipe *recipe = sv_pass_keep(pass, sv_alloc(1, sizeof(*recipe)));
	if (!sv_contact_check_chart(pass, release->entry, written, err) ||
	    !sv_helm_check_program(pass, &recipe->helm_major, err) ||
	    !sv_chart_locate(pass, release, &recipe->place, err) ||
	    !sv_capabilities_read(pass, &recipe->served, err))
		return false;
	recipe->lookups = sv_lookups_new_peek(pass, release);
	release->hook_patching = hook_patching(pass, release);
	release->recipe = recipe;
	return true;
}

/* Later trials of an upgrade are for later revisions, to show what follows the revision. */
static long revision_for(const struct sv_wanted_release *release, unsigned trial)
{
	return sv_release_is_upgrade(release) ? release->stored->revision + 1 + trial : 1;
}

bool sv_helm_render(struct sv_pass *pass, struct sv_wanted_release *release,
		    struct sv_helm_rendering *rendering, struct sv_error *err)
{
	if (!rendering->trial && !prepare_crds(pass, release, rendering->lax, err))
		return false;
	sv_auto_free char *preamble = sv_preamble_for_revision(
		rendering->afresh ? 1 : revision_for(release, rendering->trial));
	const struct sv_template_outcome *outcome = sv_helm_template_peek(
		pass,
		(struct sv_template_order){release, preamble, rendering->trial, rendering->lax,
					   rendering->afresh},
		err);
	if (!outcome)
		return false;
	rendering->ended_at = outcome->ended_at;
	if (!sv_preamble_has_run(outcome->output))
		return sv_fail(err, SV_RENDER_FAILED, "%s",
			       sv_or(outcome->complaint, SV_PREAMBLE_IGNORED));
	/* While it updates dependencies, helm writes its progress ahead of the manifest. */
	struct post_render step = {sv_or(strstr(outcome->output, "---\n"), ""),
				   rendering->patches.parsed, release->hook_patching,
				   sv_release_is_upgrade(release) &&
					   json_array_size(sv_at(pass->spec, "driftExclusions"))};
	sv_auto_free char *manner = sv_format("%d %d", step.hooks, step.upgrade_excludes);
	rendering->objects = sv_pass_once(
		pass, SV_INPUTS("post-render", step.manifest, rendering->patches.hash, manner),
		make_objects, &step, err);
	return rendering->objects != NULL;
}

const struct sv_objects *sv_helm_fetch_crds(struct sv_pass *pass,
					    const struct sv_wanted_release *release,
					    const json_t *written, struct sv_error *err)
{
	struct sv_wanted_release deployed = *release;
	deployed.version = release->stored->version;
	struct sv_chart_place place;
	/* The chart alone settles it for most releases, which spares their clusters a request. */
	if (!sv_contact_check_chart(pass, release->entry, written, err) ||
	    !sv_chart_locate(pass, &deployed, &place, err) ||
	    !(place.chart->has_subchart_crds || place.update_dependencies) ||
	    !sv_helm_prepare(pass, &deployed, written, err))
		return NULL;
	deployed.recipe->capabilities = deployed.recipe->served;
	return sv_helm_list_crds(pass, &deployed, true, err);
}
