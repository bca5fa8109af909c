/* helmCharts: each entry's release, as Helm stored it and as it would be rendered now. */
#include "desired/helm.h"

#include "base/clock.h"
#include "desired/confidential.h"
#include "desired/objects.h"
#include "desired/url.h"
#include "doc/manifest.h"
#include "fleet/identity.h"

struct charts {
	struct sv_pass *pass;
	const json_t *statuses;             /* helmReleaseSummaries by "NAMESPACE/NAME" */
	const struct sv_patch_set *patches; /* NULL when they failed */
	int64_t provisioned_at;
	int64_t bound_at;
};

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
	sv_url_confide(pass->renderer->options.secrets, release->repository);
	*SV_APPEND(pass->desired->releases, pass->desired->release_count) = release;
	return release;
}

static void complain(struct sv_pass *pass, const struct sv_wanted_release *release,
		     struct sv_error *err)
{
	sv_error_wrap(err, "release %s/%s", release->namespace, release->name);
	sv_pass_problem(pass, release, err);
}

struct stored_manifest {
	const char *text;
	struct sv_secrets *secrets;
};

static bool make_stored_objects(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct stored_manifest *manifest = input;
	size_t length = strlen(manifest->text);
	return sv_made_objects(
		made, sv_manifest_objects("stored manifest", manifest->text, length, err),
		(struct sv_intake){manifest->secrets, length, .helm = true, .trial = true}, err);
}

static bool read_stored(struct sv_pass *pass, struct sv_wanted_release *release,
			struct sv_error *err)
{
	const struct sv_release *stored = sv_releases_get_peek(
		pass->target->releases, release->namespace, release->name, err);
	if (!stored)
		return err->code == SV_NOT_FOUND;
	release->stored = stored;
	struct sv_secrets *secrets = pass->renderer->options.secrets;
	sv_confide_stored_values(secrets, stored->config, release->values, release->origin->secret);
	if (!*stored->manifest || sv_equal(stored->status, "uninstalled"))
		return true;
	struct stored_manifest manifest = {stored->manifest, secrets};
	const struct sv_objects *objects = sv_pass_once(pass, SV_INPUTS("stored", stored->manifest),
							make_stored_objects, &manifest, err);
	if (!objects)
		return false;
	release->has_stored_objects = true;
	sv_pass_add(pass, (struct sv_batch){objects, release->origin, "", release,
					    &release->stored_objects});
	return true;
}

/* False when the stored release could not be read, so that its absence proves nothing. */
static bool decide(const struct charts *charts, struct sv_wanted_release *release)
{
	struct sv_pass *pass = charts->pass;
	sv_auto_free char *key = sv_format("%s/%s", release->namespace, release->name);
	struct sv_helm_record record = {
		.status = sv_at(charts->statuses, key),
		.patches_hash = charts->patches ? charts->patches->hash : NULL,
		.dry_run = sv_spec_sync_mode(pass->spec) == SV_SYNC_DRY_RUN,
		.provisioned_at = charts->provisioned_at,
		.bound_at = charts->bound_at,
	};
	bool readable = !release->pulled && pass->target->releases;
	sv_auto_error err = {0};
	bool read = !readable || read_stored(pass, release, &err);
	if (!read)
		complain(pass, release, &err);
	if (sv_equal(sv_text_at(record.status, "status"), "Conflict")) {
		release->action = SV_RELEASE_CONFLICT;
		release->reason = sv_text_at(record.status, "conflictMessage");
	} else if (read && (readable || release->pulled)) {
		sv_helm_decide(release, record);
	}
	return read;
}

static void render(const struct charts *charts, struct sv_wanted_release *release)
{
	struct sv_pass *pass = charts->pass;
	sv_auto_error err = {0};
	const struct sv_objects *objects = sv_helm_render(pass, release, charts->patches, &err);
	if (!objects) {
		complain(pass, release, &err);
		return;
	}
	release->rendered = true;
	sv_pass_add(pass, (struct sv_batch){objects, release->origin, "", release,
					    &release->rendered_objects});
	if (release->inexact)
		sv_pass_warn(pass,
			     "release %s/%s: the chart uses %s, so what Sveltos renders may differ",
			     release->namespace, release->name, release->inexact);
}

static void add_chart(const struct charts *charts, const json_t *written)
{
	struct sv_pass *pass = charts->pass;
	sv_auto_error err = {0};
	const json_t *entry = sv_helm_entry_peek(pass, written, &err);
	struct sv_wanted_release *release = release_new(pass, entry ? entry : written);
	struct sv_origin *origin =
		sv_origin_new(pass, NULL, sv_release_ref(release->namespace, release->name));
	release->origin = origin;
	bool secret = true;
	if (!entry || (!release->uninstall && !sv_helm_merge_values(pass, release, &secret, &err)))
		complain(pass, release, &err);
	origin->secret = secret || (charts->patches && charts->patches->secret);
	if (sv_template_has_actions(release->name) || sv_template_has_actions(release->namespace))
		return;

	bool known = decide(charts, release);
	bool needed =
		pass->target->helm == SV_HELM_RENDERED ||
		(known && !release->has_stored_objects && release->action != SV_RELEASE_CONFLICT);
	if (needed && release->values && charts->patches)
		render(charts, release);
}

void sv_render_charts(struct sv_pass *pass)
{
	json_auto_t *summary = sv_summary_object(pass->summary);
	json_t *statuses = sv_pass_keep_json(pass, json_object());
	sv_json_each(status, sv_at(summary, "status", "helmReleaseSummaries")) {
		sv_auto_free char *key = sv_format("%s/%s", sv_text_at(status, "releaseNamespace"),
						   sv_text_at(status, "releaseName"));
		json_object_set(statuses, key, status);
	}
	sv_auto_error err = {0};
	struct sv_patch_set patches;
	struct charts charts = {pass, statuses, &patches};
	const json_t *feature = sv_feature_status_peek(summary, SV_FEATURE_HELM);
	if (sv_equal(sv_text_at(feature, "status"), "Provisioned"))
		sv_time_parse(sv_text_at(feature, "lastAppliedTime"), &charts.provisioned_at);
	sv_time_parse(sv_text_at(summary, "metadata", "creationTimestamp"), &charts.bound_at);
	if (!sv_patch_set_read(pass, &patches, &err)) {
		sv_pass_problem(pass, NULL, &err);
		charts.patches = NULL;
	}
	if (pass->target->releases)
		sv_releases_expect(pass->target->releases, pass->summary);
	sv_json_each(entry, sv_spec_entries_peek(pass->spec, SV_FEATURE_HELM))
		add_chart(&charts, entry);
}
