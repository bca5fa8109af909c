/* helmCharts: each entry's release, as Helm stored it and as it would be rendered now. */
#include "base/clock.h"
#include "controller/conflict.h"
#include "controller/helm_release.h"
#include "controller/status.h"
#include "desired/helm/preamble.h"
#include "desired/helm/releases.h"
#include "desired/helm/steps.h"
#include "desired/pass/objects.h"
#include "desired/source/contact.h"
#include "desired/source/context.h"
#include "desired/source/summary_secrets.h"
#include "doc/manifest.h"
#include "fleet/identity.h"
#include "fleet/spec_secrets.h"
#include "template/go/semver.h"

struct charts {
	struct sv_pass *pass;
	const json_t *statuses;             /* helmReleaseSummaries by "NAMESPACE/NAME" */
	const struct sv_patch_set *patches; /* NULL when they failed */
	int64_t provisioned_at;
	int64_t bound_at;
	bool has_secret_patches;
};

static const json_t *status_peek(const struct charts *charts, const json_t *entry)
{
	sv_auto_free char *key = sv_release_entry_id(entry);
	return sv_at(charts->statuses, key);
}

static struct sv_wanted_release *release_new(struct sv_pass *pass, const json_t *entry)
{
	struct sv_wanted_release *release = sv_pass_keep(pass, sv_alloc(1, sizeof(*release)));
	*release = (struct sv_wanted_release){
		.name = sv_text_at(entry, "releaseName"),
		.namespace = sv_text_at(entry, "releaseNamespace"),
		.repository = sv_text_at(entry, "repositoryURL"),
		.chart = sv_text_at(entry, "chartName"),
		.version = sv_text_at(entry, "chartVersion"),
		.entry = entry,
		.uninstall = sv_equal(sv_text_at(entry, "helmChartAction"), "Uninstall"),
		.values_hash = "",
		.reason = "",
		.pulled = pass->cluster->pull,
	};
	sv_secrets_add_url(pass->renderer->options.secrets, release->repository);
	*SV_APPEND(pass->desired->releases, pass->desired->release_count) = release;
	return release;
}

static char *describe(const struct sv_wanted_release *release)
{
	return sv_format("release %s/%s",
			 sv_release_shown_peek(release, "releaseNamespace", release->namespace),
			 sv_release_shown_peek(release, "releaseName", release->name));
}

static void complain(struct sv_pass *pass, const struct sv_wanted_release *release,
		     struct sv_error *err)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *shaped =
		json_object_size(release->shaped)
			? sv_summary_secrets(pass->renderer, pass->summary, NULL)
			: NULL;
	sv_secrets_add_leaves(shaped, release->shaped);
	sv_auto_free char *cause = sv_secrets_scrub_text(shaped, err->text);
	sv_auto_free char *subject = describe(release);
	sv_error_set(err, err->code, "%s: %s", subject, cause);
	sv_pass_problem(pass, release, err);
}

/* For a failure of templates, values or helm, which may quote what they were given. */
static void complain_of_render(struct sv_pass *pass, const struct sv_wanted_release *release,
			       struct sv_error *err)
{
	sv_auto_free char *subject = describe(release);
	sv_error_wrap(err, "%s", subject);
	sv_pass_suspect_problem(pass, release, release->origin->secret ? subject : NULL, err);
}

static bool make_stored_objects(const void *manifest, struct sv_made *made, struct sv_error *err)
{
	size_t length = strlen(manifest);
	return sv_made_objects(made, sv_manifest_objects("stored manifest", manifest, length, err),
			       (struct sv_intake){length, .helm = true, .trial = true}, err);
}

static bool read_stored(struct sv_pass *pass, struct sv_wanted_release *release,
			struct sv_error *err)
{
	const struct sv_release *stored = sv_releases_get_peek(
		pass->target->releases, release->namespace, release->name, err);
	if (!stored)
		return err->code == SV_NOT_FOUND;
	release->stored = stored;
	bool has_content =
		*stored->manifest || json_array_size(stored->crds) || stored->may_lack_crds;
	if (!has_content || stored->state == SV_RELEASE_UNINSTALLED)
		return true;
	const struct sv_objects *objects = sv_pass_once(pass, SV_INPUTS("stored", stored->manifest),
							make_stored_objects, stored->manifest, err);
	if (!objects)
		return false;
	release->has_stored_objects = true;
	sv_pass_add(pass, (struct sv_batch){objects, release->origin, "", release,
					    &release->stored_objects});
	return true;
}

/* NULL when they add nothing to the chart's own, which Helm stores. */
static const struct sv_objects *
crds_with_subcharts(struct sv_pass *pass, struct sv_wanted_release *release, const json_t *written)
{
	if (!pass->target->with_subchart_crds || release->action != SV_RELEASE_NOTHING ||
	    !release->stored->may_lack_crds)
		return NULL;
	sv_auto_error err = {0};
	const struct sv_objects *crds = sv_helm_fetch_crds(pass, release, written, &err);
	release->subcharts_unread = crds ? SV_OK : err.code;
	release->has_all_crds = !crds && !err.code;
	return crds;
}

static void add_stored_crds(struct sv_pass *pass, struct sv_wanted_release *release,
			    const json_t *written)
{
	if (!pass->target->compared || pass->target->helm == SV_HELM_RENDERED ||
	    !release->has_stored_objects)
		return;
	enum sv_crd_rule rule = sv_helm_past_crd_rule(release);
	const struct sv_objects *crds = rule ? crds_with_subcharts(pass, release, written) : NULL;
	sv_auto_error err = {0};
	if (rule && !crds && json_array_size(release->stored->crds))
		crds = sv_helm_parse_crds(pass, release->stored->crds, &err);
	if (crds)
		sv_pass_add(pass, (struct sv_batch){crds, release->origin, "", release,
						    &release->crds, rule});
	else if (err.code)
		complain(pass, release, &err);
}

static struct sv_helm_record record_of(const struct charts *charts,
				       const struct sv_wanted_release *release)
{
	return (struct sv_helm_record){
		.status = status_peek(charts, release->entry),
		.patches_hash = charts->patches ? charts->patches->hash : NULL,
		.dry_run = sv_spec_sync_mode(charts->pass->spec) == SV_SYNC_DRY_RUN,
		.provisioned_at = charts->provisioned_at,
		.bound_at = charts->bound_at,
		.summary = charts->pass->summary,
		.edits = sv_helm_edits_of(charts->pass, release, charts->patches),
	};
}

/* False when the stored release could not be read, so that its absence proves nothing. */
static bool decide(const struct charts *charts, struct sv_wanted_release *release)
{
	struct sv_pass *pass = charts->pass;
	struct sv_helm_record record = record_of(charts, release);
	bool readable = !release->pulled && pass->target->releases;
	sv_auto_error err = {0};
	bool read = !readable || read_stored(pass, release, &err);
	if (!read)
		complain(pass, release, &err);
	if (!sv_release_entry_is_managed(record.status)) {
		release->action = SV_RELEASE_CONFLICT;
		const char *message = sv_text_at(record.status, "conflictMessage");
		release->reason = sv_pass_keep(
			pass, sv_conflict_naming_profiles(pass->summary->cluster, message));
	} else if (read && (readable || release->pulled)) {
		sv_helm_decide(release, record);
	}
	return read;
}

/* For a range or no version at all, the next deploy takes the newest chart that fits. */
static void resolve_range(const struct charts *charts, struct sv_wanted_release *release)
{
	const char *newest = release->recipe->place.chart->version;
	struct sv_semver exact;
	if (!newest || sv_semver_read(sv_slice_of(release->version), &exact))
		return;
	release->version = newest;
	if (release->action != SV_RELEASE_UNKNOWN && release->action != SV_RELEASE_CONFLICT)
		sv_helm_decide(release, record_of(charts, release));
}

static void add_rendered(struct sv_pass *pass, struct sv_wanted_release *release,
			 const struct sv_objects *objects)
{
	const struct sv_helm_recipe *recipe = release->recipe;
	release->rendered = true;
	if (recipe->crds)
		sv_pass_add(pass, (struct sv_batch){recipe->crds, release->origin, "", release,
						    release->pulled ? &release->rendered_objects
								    : &release->crds,
						    recipe->crd_rule});
	sv_pass_add(pass, (struct sv_batch){objects, release->origin, "", release,
					    &release->rendered_objects});
}

/* Whether helm failed in its part of ours, or for a repository of subcharts that is down. */
static bool is_beyond_the_chart(const struct sv_helm_recipe *recipe, const char *complaint)
{
	return sv_equal(complaint, SV_PREAMBLE_IGNORED) ||
	       (recipe->place.update_dependencies &&
		(sv_contains(complaint, "://") || sv_contains(complaint, "no cached repo")));
}

static void render(const struct charts *charts, struct sv_wanted_release *release,
		   struct sv_origin *origin)
{
	struct sv_pass *pass = charts->pass;
	struct sv_helm_recipe *recipe = release->recipe;
	sv_auto_error err = {0};
	resolve_range(charts, release);
	recipe->first.patches = *charts->patches;
	bool rendered = sv_helm_render(pass, release, &recipe->first, &err);
	/* A chart that parses a certificate fails on a stand-in, but can make one of its own. */
	if (!rendered && recipe->lookups->guessed && err.code == SV_RENDER_FAILED) {
		recipe->lookups->hides_withheld = true;
		rendered = sv_helm_render(pass, release, &recipe->first, &err);
	}
	release->found_secrets = recipe->lookups->secrets;
	release->guessed = recipe->lookups->guessed;
	release->lost_secret = recipe->lookups->lost_secret;
	origin->secret =
		origin->secret || release->lost_secret || json_array_size(release->found_secrets);
	if (!rendered && release->guessed && err.code == SV_RENDER_FAILED)
		sv_error_set(&err, SV_NOT_IN_SNAPSHOT, SV_LOOKUP_WITHHELD);
	if (!rendered && err.code == SV_RENDER_FAILED && is_beyond_the_chart(recipe, err.text))
		err.code = SV_IO;
	if (rendered)
		add_rendered(pass, release, recipe->first.objects);
	else
		complain_of_render(pass, release, &err);
}

/* An upgrade may keep the values that the spec which is now deployed took from a Secret. */
static bool inherits_secrets(const struct sv_pass *pass, const struct sv_wanted_release *release)
{
	const struct sv_summary *present =
		sv_cluster_summary_peek(pass->summary->cluster, pass->summary->profile);
	if (!present || !release->values || !sv_spec_reads_secrets(present->spec))
		return false;
	json_auto_t *effective = sv_helm_effective_values(release);
	return !sv_json_equal(effective, release->values);
}

static bool is_to_be_rendered(const struct sv_pass *pass, const struct sv_wanted_release *release,
			      bool stored_known)
{
	if (pass->target->helm != SV_HELM_STORED)
		return pass->target->helm == SV_HELM_RENDERED;
	return stored_known && !release->has_stored_objects &&
	       release->action != SV_RELEASE_CONFLICT;
}

/* Reports name a release everywhere, so its name cannot be masked like a value. */
static const json_t *entry_peek(const struct charts *charts, const json_t *written,
				const json_t **shaped, struct sv_error *err)
{
	struct sv_pass *pass = charts->pass;
	const json_t *entry = sv_context_render_entry_peek(pass, written, err);
	if (!entry || pass->decoy_of || !pass->renderer->options.secrets)
		return entry;
	*shaped = sv_pass_keep_json(pass, sv_chart_shaped_fields(pass, entry, written));
	if ((!sv_at(*shaped, "releaseName") && !sv_at(*shaped, "releaseNamespace")) ||
	    status_peek(charts, entry))
		return entry;
	sv_error_set(err, SV_NO_ACCESS,
		     "its name or namespace comes from a Secret; pass --show-secrets");
	return NULL;
}

/*
 * Fetches the chart whether or not its values render. Otherwise a proposed template could tell the
 * repository something about a Secret, by failing or not.
 */
static void fetch_regardless(struct sv_pass *pass, const json_t *written)
{
	if (!pass->sees_secret || pass->decoy_of || pass->target->helm != SV_HELM_RENDERED ||
	    sv_equal(sv_text_at(written, "helmChartAction"), "Uninstall"))
		return;
	json_auto_t *address = sv_chart_address(pass, written);
	const struct sv_wanted_release release = {
		.repository = sv_text_at(address, "repositoryURL"),
		.chart = sv_text_at(address, "chartName"),
		.version = sv_text_at(address, "chartVersion"),
		.entry = address,
	};
	sv_auto_error ignored = {0}; /* the render meets the same failure */
	struct sv_chart_place place;
	if (sv_contact_check_chart(pass, address, written, &ignored))
		sv_chart_locate(pass, &release, &place, &ignored);
}

static void add_chart(const struct charts *charts, const json_t *written)
{
	struct sv_pass *pass = charts->pass;
	sv_auto_error err = {0};
	fetch_regardless(pass, written);
	const json_t *shaped = NULL;
	const json_t *entry = entry_peek(charts, written, &shaped, &err);
	struct sv_wanted_release *release = release_new(pass, entry ? entry : written);
	struct sv_origin *origin =
		sv_origin_new(pass, NULL, sv_release_ref(release->namespace, release->name));
	release->origin = origin;
	release->shaped = shaped;
	release->has_secret_patches = charts->has_secret_patches;
	release->given_secrets = origin->secret =
		pass->sees_secret || pass->resources_error.code || charts->has_secret_patches ||
		sv_spec_reads_secrets(sv_at(release->entry, "valuesFrom"));
	if (!entry || (!release->uninstall && !sv_helm_merge_values(pass, release, &err)))
		complain_of_render(pass, release, &err);
	if (pass->decoy_of || sv_template_has_actions(release->name) ||
	    sv_template_has_actions(release->namespace))
		return;

	bool known = decide(charts, release);
	origin->secret = origin->secret || inherits_secrets(pass, release);
	release->given_secrets = origin->secret;
	add_stored_crds(pass, release, written);
	if (!is_to_be_rendered(pass, release, known) || !release->values || !charts->patches)
		return;
	if (sv_helm_prepare(pass, release, written, &err))
		render(charts, release, origin);
	else
		complain(pass, release, &err);
}

/* Runs helm as the real render did, on the values that add_chart() has disguised. */
static void render_decoy(const struct charts *charts)
{
	struct sv_pass *pass = charts->pass;
	const struct sv_wanted_release *real = pass->decoy_of->releases[pass->position];
	struct sv_wanted_release *release = pass->desired->releases[pass->position];
	if (!real->origin->secret || !real->recipe || !release->values || !charts->patches)
		return;
	release->recipe = sv_pass_keep(pass, sv_alloc(1, sizeof(*release->recipe)));
	*release->recipe = *real->recipe;
	release->hook_patching = real->hook_patching;
	release->action = real->action == SV_RELEASE_CONFLICT ? SV_RELEASE_UNKNOWN : real->action;
	release->name = real->name;
	release->namespace = real->namespace;
	if (real->stored) {
		struct sv_release *stored = sv_pass_keep(pass, sv_alloc(1, sizeof(*stored)));
		*stored = *real->stored;
		stored->config =
			sv_pass_keep_json(pass, sv_disguise_value(stored->config, pass->disguise));
		release->stored = stored;
	}
	/* Skip the schema only if the real values passed it, so that both fail alike otherwise. */
	struct sv_helm_rendering rendering = {*charts->patches, .lax = real->rendered};
	sv_auto_error err = {0};
	if (sv_helm_render(pass, release, &rendering, &err))
		add_rendered(pass, release, rendering.objects);
	else
		complain_of_render(pass, release, &err);
}

void sv_render_charts(struct sv_pass *pass)
{
	json_auto_t *summary = sv_summary_object(pass->summary);
	json_t *statuses = sv_pass_keep_json(pass, json_object());
	sv_json_each(status, sv_release_entries_peek(summary)) {
		sv_auto_free char *key = sv_release_entry_id(status);
		json_object_set(statuses, key, status);
	}
	struct sv_patch_set patches;
	struct charts charts = {pass, statuses, &patches};
	if (sv_feature_is_deployed(pass->summary, summary, SV_FEATURE_HELM))
		charts.provisioned_at = sv_feature_applied_at(summary, SV_FEATURE_HELM);
	sv_time_parse(sv_text_at(summary, "metadata", "creationTimestamp"), &charts.bound_at);
	if (!sv_patch_set_read(pass, &patches))
		charts.patches = NULL;
	charts.has_secret_patches = patches.secret;
	if (pass->target->releases && !pass->decoy_of)
		sv_releases_expect(pass->target->releases, pass->summary);
	sv_json_each(entry, sv_spec_entries_peek(pass->spec, SV_FEATURE_HELM)) {
		add_chart(&charts, entry);
		if (pass->decoy_of)
			render_decoy(&charts);
		pass->position++;
	}
}
