#include "judge/drift/chart_pass.h"

#include "base/text.h"
#include "controller/compat/charts.h"
#include "controller/status.h"
#include "desired/applied.h"
#include "desired/source/sources.h"
#include "patch/three_way.h"
#include "template/go/semver.h"

const struct sv_wanted_release *sv_chart_pass_release_peek(const struct sv_chart_pass *pass,
							   struct sv_ref ref)
{
	for (size_t i = 0; pass->charts && i < pass->charts->release_count; i++) {
		const struct sv_wanted_release *release = pass->charts->releases[i];
		if (sv_equal(ref.kind, "HelmRelease") && sv_equal(ref.name, release->name) &&
		    sv_equal(ref.namespace, release->namespace))
			return release;
	}
	return NULL;
}

bool sv_release_is_from_flux(const struct sv_wanted_release *release)
{
	sv_auto_free char *scheme =
		sv_copy_bytes(release->repository, strcspn(release->repository, ":"));
	return sv_flux_kind_peek(scheme) != NULL;
}

static bool is_version(const char *text)
{
	struct sv_semver version;
	return sv_semver_read(sv_slice_of(text), &version);
}

/* A template that did not render may yet give a version. */
static bool floats(const struct sv_wanted_release *release)
{
	return !is_version(release->version) && !sv_contains(release->version, "{{");
}

static bool is_forced(const struct sv_wanted_release *release)
{
	return sv_true_at(release->entry, "options", "upgradeOptions", "force");
}

/* One that could not be read counts as installed. */
static bool is_installed(const struct sv_wanted_release *release)
{
	return release->stored ? release->stored->state != SV_RELEASE_UNINSTALLED
			       : release->action == SV_RELEASE_UNKNOWN;
}

static bool has_failure_on_record(const struct sv_summary *summary)
{
	json_auto_t *object = sv_summary_object(summary);
	sv_json_each(entry, sv_release_entries_peek(object))
		if (sv_release_entry_fails(entry))
			return true;
	return *sv_text_at(sv_feature_status_peek(object, SV_FEATURE_HELM), "failureMessage") ||
	       sv_feature_state(summary, object, SV_FEATURE_HELM) >= SV_FEATURE_RETRYING;
}

static void foresee_upgrade(const struct sv_chart_pass *pass,
			    const struct sv_wanted_release *release, struct sv_release_fate *fate)
{
	const char *rule = NULL;
	enum sv_odds every =
		sv_compat_upgrades_every_release(pass->install, pass->charts->summary, &rule);
	fate->upgraded = SV_SURELY;
	if (release->action == SV_RELEASE_UPGRADE) {
		fate->upgraded_since = release->reason;
	} else if (floats(release)) {
		fate->upgraded_since =
			*release->version ? "its chartVersion is a range, so every deploy takes "
					    "the newest match"
					  : "it has no chartVersion, so every deploy takes the "
					    "newest chart";
	} else if (release->action == SV_RELEASE_UPDATE) {
		fate->upgraded_since = release->reason;
		fate->by_hashes = every != SV_SURELY;
	} else {
		fate->upgraded = every;
		fate->upgraded_since = every ? rule : NULL;
	}
}

enum sv_odds sv_release_falls_with_upgrade(const struct sv_chart_pass *pass,
					   const struct sv_wanted_release *release)
{
	/* A range never equals the deployed version, so its retry is an upgrade. */
	if (floats(release) || !is_installed(release) ||
	    (sv_true_at(release->entry, "options", "atomic") && !is_forced(release)))
		return SV_NEVER;
	return sv_compat_uninstalls_on_retry(pass->install, pass->charts->summary->cluster);
}

static bool risk(struct sv_release_fate *fate, enum sv_odds odds, const char *since)
{
	fate->uninstalled = odds;
	fate->uninstalled_since = odds ? since : NULL;
	return odds != SV_NEVER;
}

/* Helm upgrades from a failed or superseded revision, even if none is deployed. */
static void foresee_recovery(const struct sv_chart_pass *pass, const char *status,
			     struct sv_release_fate *fate)
{
	const struct sv_cluster *cluster = pass->charts->summary->cluster;
	enum sv_odds oldest = sv_compat_uninstalls_pending(pass->install, cluster);
	enum sv_odds since_then = sv_compat_uninstalls_undeployed(pass->install, cluster);
	if (sv_starts(status, "pending-") &&
	    risk(fate, oldest,
		 "is pending, and Sveltos up to v1.5 uninstalls such a release to unlock it"))
		return;
	if (sv_starts(status, "pending-") || sv_equal(status, "uninstalling"))
		fate->purged = since_then != SV_NEVER;
	else if (!sv_one_of(status, "deployed", "failed", "superseded"))
		risk(fate, since_then,
		     "is in a state that Helm refuses to upgrade (has no deployed releases), "
		     "and "
		     "Sveltos since v1.6 then uninstalls it");
}

static void foresee_uninstall(const struct sv_chart_pass *pass,
			      const struct sv_wanted_release *release, struct sv_release_fate *fate)
{
	const struct sv_summary *summary = pass->charts->summary;
	const struct sv_release *stored = release->stored;
	/* One that could not be read is in danger if it may be the one that failed. */
	bool unsound =
		stored ? stored->state != SV_RELEASE_DEPLOYED : has_failure_on_record(summary);
	if (unsound && !floats(release) &&
	    risk(fate, sv_compat_uninstalls_on_retry(pass->install, summary->cluster),
		 "is not seen to be deployed, and Sveltos up to v1.13 uninstalls such a release "
		 "when it retries"))
		return;
	if (stored)
		foresee_recovery(pass, stored->status, fate);
	if (!fate->uninstalled && is_forced(release) && !floats(release))
		fate->only_if_upgraded = risk(
			fate, sv_compat_fails_forced_upgrade(pass->install, summary->cluster),
			"has upgradeOptions.force, which fails every upgrade in Sveltos v1.7 to "
			"v1.12, whose retry then uninstalls it");
}

static bool loops(const struct sv_chart_pass *pass, const struct sv_wanted_release *release)
{
	const struct sv_release *stored = release->stored;
	bool takes_app_version = stored && !*release->version && sv_release_is_from_flux(release) &&
				 is_version(stored->app_version);
	return floats(release) &&
	       !sv_compat_resolves_version(pass->install, pass->charts->summary->cluster,
					   stored && json_array_size(stored->dependencies),
					   takes_app_version);
}

struct sv_release_fate sv_release_fate(const struct sv_chart_pass *pass,
				       const struct sv_wanted_release *release)
{
	const struct sv_summary *summary = pass->charts->summary;
	struct sv_release_fate fate = {0};
	if (release->uninstall || release->action == SV_RELEASE_CONFLICT)
		return fate;
	if (release->pulled) {
		if (release->action != SV_RELEASE_INSTALL)
			fate = (struct sv_release_fate){
				"in pull mode every deploy ships every chart", SV_SURELY};
		return fate;
	}
	if (!is_installed(release))
		return fate;
	foresee_upgrade(pass, release, &fate);
	foresee_uninstall(pass, release, &fate);
	fate.loops = loops(pass, release);
	fate.misdirected = sv_spec_has_extras(summary->spec) &&
			   sv_compat_misdirects_extras(pass->install, summary->cluster);
	return fate;
}

const struct sv_wanted_release *sv_release_blocker_peek(const struct sv_chart_pass *pass,
							const struct sv_wanted_release *release)
{
	const struct sv_desired *charts = pass->charts;
	if (sv_true_at(charts->summary->spec, "continueOnError"))
		return NULL;
	for (size_t i = 0; i < charts->release_count && charts->releases[i] != release; i++) {
		struct sv_release_fate fate = sv_release_fate(pass, charts->releases[i]);
		if (fate.loops || fate.misdirected)
			return charts->releases[i];
	}
	return NULL;
}

static enum sv_crd_rule crd_rule_of(const struct sv_wanted_release *release, struct sv_ref object)
{
	for (size_t i = 0; i < release->crds.count; i++) {
		struct sv_ref crd = sv_ref_of(release->crds.all[i].object);
		if (sv_equal(crd.kind, object.kind) && sv_equal(crd.name, object.name))
			return release->crds.all[i].crd_rule;
	}
	return SV_CRD_NONE;
}

/*
 * Helm 3 compares the live object only for Kubernetes' own kinds, less APIServices. The
 * others get the difference of two manifests, unless they are replaced, or applied with extras.
 */
const char *sv_release_neglect_peek(const struct sv_chart_pass *pass,
				    const struct sv_wanted_release *release, struct sv_ref object,
				    bool missing)
{
	const struct sv_summary *summary = pass->charts->summary;
	enum sv_crd_rule rule = crd_rule_of(release, object);
	if (rule == SV_CRD_CREATED)
		return "an upgrade writes a chart's crds/ only under upgradeCRDs";
	bool compared = sv_three_way_knows(object.api_version);
	if (rule || missing || compared || release->pulled || sv_spec_has_extras(summary->spec) ||
	    sv_compat_upgrade_method(summary->cluster, release->entry) != SV_UPGRADE_PATCHES)
		return NULL;
	return "this Sveltos upgrades with Helm 3, which leaves edits to a custom resource or "
	       "APIService";
}
