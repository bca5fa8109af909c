/* Whether Sveltos would next install, upgrade or uninstall a release. */
#include "base/clock.h"
#include "controller/compat/charts.h"
#include "controller/status.h"
#include "desired/helm/steps.h"
#include "desired/source/sources.h"
#include "doc/manifest.h"
#include "template/go/semver.h"

struct range_test {
	const char *range;
	const struct sv_semver *version;
	bool fits;
};

static void test_range(struct sv_go *go, void *context)
{
	struct range_test *test = context;
	test->fits = sv_semver_satisfies(go, test->version, sv_slice_of(test->range));
}

/* A range that cannot be read is left for the download of the chart to complain of. */
static bool fits_range(const char *range, const struct sv_semver *version)
{
	sv_auto(sv_go_clear) struct sv_go go = {0};
	struct range_test test = {range, version};
	sv_auto_error ignored = {0};
	return !*range || !sv_go_try(&go, test_range, &test, &ignored) || test.fits;
}

/* A range that holds the deployed version is resolved anew only by the next deploy. */
static bool version_differs(const char *wanted, const char *deployed)
{
	struct sv_semver left, right;
	bool readable = sv_semver_read(sv_slice_of(deployed), &right);
	if (sv_semver_read(sv_slice_of(wanted), &left))
		return !readable || sv_semver_compare(&left, &right);
	return readable && !fits_range(wanted, &right);
}

static bool is_subset(const json_t *part, const json_t *config, const json_t *defaults)
{
	if (!json_is_object(part))
		return sv_json_equal(part, config ? config : defaults);
	sv_json_each_member(key, value, part)
		if (!is_subset(value, json_object_get(config, key), json_object_get(defaults, key)))
			return false;
	return true;
}

/*
 * Whether someone else stored the latest revision. One older than the ClusterSummary does not
 * count: Sveltos adopted it.
 */
static bool is_made_by_hand(const struct sv_release *stored, struct sv_helm_record record)
{
	int64_t deployed_at = 0;
	sv_time_parse(stored->deployed_at, &deployed_at);
	/* Sveltos sets lastAppliedTime after its own revisions, by the same clock. */
	if (record.provisioned_at && deployed_at > record.provisioned_at)
		return true;
	return stored->displaced || (stored->foreign && record.status && record.bound_at &&
				     deployed_at > record.bound_at);
}

static bool would_change_config(const struct sv_wanted_release *release,
				const struct sv_release *revision)
{
	json_auto_t *next = sv_helm_next_config(release, revision);
	return !sv_json_equal(next, revision->config);
}

/* Where valuesHash is none that we compute, the last revision that Sveltos stored tells. */
static bool unhashed_values_are_pending(const struct sv_wanted_release *release,
					struct sv_helm_record record)
{
	const struct sv_release *stored = release->stored;
	if (stored && stored->displaced)
		return would_change_config(release, stored->displaced);
	if (stored && !is_made_by_hand(stored, record))
		return would_change_config(release, stored);
	return record.edits.values || !record.provisioned_at;
}

static bool values_are_pending(const struct sv_wanted_release *release,
			       struct sv_helm_record record)
{
	const char *recorded = sv_text_at(record.status, "valuesHash");
	/* Equal values are nothing pending, even under a hash that an older controller made. */
	if (!release->pulled && sv_json_equal(release->values, release->stored->config))
		return false;
	if (!release->pulled && record.dry_run)
		return true;
	if (!*recorded)
		return !release->pulled && !is_subset(release->values, release->stored->config,
						      release->stored->defaults);
	if (!sv_compat_hashes_merged_values(record.summary->cluster))
		return unhashed_values_are_pending(release, record);
	return !sv_equal(recorded, release->values_hash);
}

static bool patches_are_pending(const struct sv_wanted_release *release,
				struct sv_helm_record record)
{
	const char *recorded = sv_text_at(record.status, "patchesHash");
	bool differ = !sv_equal(recorded, record.patches_hash);
	enum sv_patches_record meaning = sv_compat_patches_record(record.summary->cluster);
	if (meaning == SV_PATCHES_DEPLOYED)
		return differ && (release->stored || *sv_text_at(record.status, "valuesHash"));
	bool any_deploy_upgrades = release->pulled || sv_spec_sync_mode(record.summary->spec) ==
							      SV_SYNC_DRIFT_DETECTION;
	if (meaning == SV_PATCHES_UNRECORDED)
		return any_deploy_upgrades && record.edits.patches;
	/* An equal hash was stored before the upgrade, which may then have failed. */
	bool unproved =
		*record.patches_hash && (!record.status || sv_release_entry_fails(record.status));
	return (any_deploy_upgrades || *record.patches_hash) &&
	       (record.edits.patches || (differ && *recorded) || unproved);
}

static bool is_upgraded_to_adopt(const struct sv_wanted_release *release,
				 struct sv_helm_record record)
{
	return release->stored && !record.dry_run && !*sv_text_at(record.status, "valuesHash") &&
	       !(record.status && record.provisioned_at) &&
	       !sv_compat_adopts_without_upgrade(record.summary->cluster);
}

/* A chart in a Flux source is the one that is there, whatever range the entry names. */
static bool has_other_version(const struct sv_wanted_release *release, const char *deployed)
{
	struct sv_semver exact;
	const char *url = sv_or(release->repository, "");
	sv_auto_free char *scheme = sv_copy_bytes(url, strcspn(url, ":"));
	return (!sv_flux_kind_peek(scheme) ||
		sv_semver_read(sv_slice_of(release->version), &exact)) &&
	       version_differs(release->version, deployed);
}

static void conclude(struct sv_wanted_release *release, enum sv_release_action action,
		     const char *reason)
{
	release->action = action;
	release->reason = reason;
}

static void decide_upgrade(struct sv_wanted_release *release, struct sv_helm_record record)
{
	const struct sv_release *stored = release->stored;
	const char *deployed = stored ? stored->version : sv_text_at(record.status, "chartVersion");
	if (*deployed ? has_other_version(release, deployed) : record.edits.version)
		conclude(release, SV_RELEASE_UPGRADE, "the chart version changed");
	else if (stored && stored->state != SV_RELEASE_DEPLOYED)
		conclude(release, SV_RELEASE_UPGRADE, "the latest revision is not deployed");
	else if (!release->values || !record.patches_hash)
		conclude(release, SV_RELEASE_UNKNOWN, "");
	else if (values_are_pending(release, record))
		conclude(release, SV_RELEASE_UPDATE, "the values changed");
	else if (patches_are_pending(release, record))
		conclude(release, SV_RELEASE_UPDATE, "the patches changed");
	else if (is_upgraded_to_adopt(release, record))
		conclude(release, SV_RELEASE_UPDATE,
			 "before v1.9 Sveltos upgrades a release to adopt it");
	else
		conclude(release, SV_RELEASE_NOTHING, "");
}

/* By sv_ref_key(), so that order, comments and layout play no part. NULL if it cannot be read. */
static json_t *objects_of(const struct sv_release *revision)
{
	sv_auto_error err = {0};
	json_auto_t *objects = sv_manifest_objects("stored manifest", revision->manifest,
						   strlen(revision->manifest), &err);
	json_t *by_key = json_array_size(objects) ? json_object() : NULL;
	sv_json_each(object, objects) {
		if (sv_equal(sv_object_namespace(object), revision->namespace))
			json_object_del(sv_at(object, "metadata"), "namespace");
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		json_object_set(by_key, key, object);
	}
	return by_key;
}

/* With equal values, the objects still differ if the chart was edited or the patches left out. */
static bool has_other_objects(const struct sv_release *stored)
{
	json_auto_t *before = stored->displaced ? objects_of(stored->displaced) : NULL;
	json_auto_t *after = before ? objects_of(stored) : NULL;
	return after && !sv_json_equal(before, after);
}

static bool has_other_values(const struct sv_release *stored, const json_t *values)
{
	return !is_subset(values, stored->config, stored->defaults) ||
	       !is_subset(stored->config, values, stored->defaults);
}

/*
 * From v1.5 each start of the controller records the hash of the values as they then are, so an
 * edit that had not been deployed never is. A revision from before the summary was only adopted.
 */
static void notice_skipped_edit(struct sv_wanted_release *release, struct sv_helm_record record)
{
	const struct sv_release *stored = release->stored;
	int64_t deployed_at = 0;
	sv_time_parse(stored->deployed_at, &deployed_at);
	if (release->action != SV_RELEASE_NOTHING || stored->foreign || !record.bound_at ||
	    deployed_at < record.bound_at ||
	    !sv_equal(sv_text_at(record.status, "valuesHash"), release->values_hash))
		return;
	json_auto_t *next = sv_helm_next_config(release, stored);
	release->values_skipped = has_other_values(stored, next);
	release->values_replaced = release->values_replaced || release->values_skipped;
}

static void notice_hand_upgrade(struct sv_wanted_release *release, struct sv_helm_record record)
{
	const struct sv_release *stored = release->stored;
	const struct sv_release *displaced = stored->displaced;
	/* Adopted and reused values may be more than the profile's, but never less. */
	release->values_replaced = release->action == SV_RELEASE_NOTHING &&
				   !is_subset(release->values, stored->config, stored->defaults);
	release->values_skipped = false;
	if (release->action == SV_RELEASE_INSTALL)
		return;
	if (!is_made_by_hand(stored, record)) {
		notice_skipped_edit(release, record);
		return;
	}
	const char *deployed =
		displaced ? displaced->version : sv_text_at(record.status, "chartVersion");
	release->version_replaced = has_other_version(release, stored->version) &&
				    (!*deployed || version_differs(deployed, stored->version));
	const json_t *values = displaced ? displaced->config : release->values;
	release->values_replaced = release->values_replaced ||
				   (values && has_other_values(stored, values)) ||
				   has_other_objects(stored);
}

void sv_helm_decide(struct sv_wanted_release *release, struct sv_helm_record record)
{
	const struct sv_release *stored = release->stored;
	bool present = release->pulled ? record.status != NULL
				       : stored && stored->state != SV_RELEASE_UNINSTALLED;
	if (release->uninstall && present)
		conclude(release, SV_RELEASE_UNINSTALL, "helmChartAction is Uninstall");
	else if (release->uninstall)
		conclude(release, SV_RELEASE_NOTHING, "");
	else if (!present)
		conclude(release, SV_RELEASE_INSTALL, "the release is not installed");
	else
		decide_upgrade(release, record);

	if (stored && !release->uninstall)
		notice_hand_upgrade(release, record);
}
