/* Whether Sveltos would next install, upgrade or uninstall a release. */
#include "base/clock.h"
#include "desired/helm/steps.h"
#include "doc/manifest.h"
#include "template/go/semver.h"

/* A version range never differs: it is resolved anew only when something else causes a deploy. */
static bool version_differs(const char *wanted, const char *deployed)
{
	struct sv_semver left, right;
	return sv_semver_read(sv_slice_of(wanted), &left) &&
	       (!sv_semver_read(sv_slice_of(deployed), &right) || sv_semver_compare(&left, &right));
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

static bool values_are_pending(const struct sv_wanted_release *release,
			       struct sv_helm_record record)
{
	const char *recorded = sv_text_at(record.status, "valuesHash");
	if (release->pulled)
		return *recorded && !sv_equal(recorded, release->values_hash);
	/* Equal values are nothing pending, even under a hash that an older controller made. */
	if (sv_json_equal(release->values, release->stored->config))
		return false;
	if (record.dry_run)
		return true;
	if (!*recorded)
		return !is_subset(release->values, release->stored->config,
				  release->stored->defaults);
	return !sv_equal(recorded, release->values_hash);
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
	if (*deployed && version_differs(release->version, deployed))
		conclude(release, SV_RELEASE_UPGRADE, "the chart version changed");
	else if (stored && stored->state != SV_RELEASE_DEPLOYED)
		conclude(release, SV_RELEASE_UPGRADE, "the latest revision is not deployed");
	else if (!release->values || !record.patches_hash)
		conclude(release, SV_RELEASE_UNKNOWN, "");
	else if (values_are_pending(release, record))
		conclude(release, SV_RELEASE_UPDATE, "the values changed");
	else if ((stored || *sv_text_at(record.status, "valuesHash")) &&
		 !sv_equal(sv_text_at(record.status, "patchesHash"), record.patches_hash))
		conclude(release, SV_RELEASE_UPDATE, "the patches changed");
	else
		conclude(release, SV_RELEASE_NOTHING, "");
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

static void notice_hand_upgrade(struct sv_wanted_release *release, struct sv_helm_record record)
{
	const struct sv_release *stored = release->stored;
	const struct sv_release *displaced = stored->displaced;
	/* Adopted and reused values may be more than the profile's, but never less. */
	release->values_replaced = release->action == SV_RELEASE_NOTHING &&
				   !is_subset(release->values, stored->config, stored->defaults);
	if (release->action == SV_RELEASE_INSTALL || !is_made_by_hand(stored, record))
		return;
	const char *deployed =
		displaced ? displaced->version : sv_text_at(record.status, "chartVersion");
	release->version_replaced = version_differs(release->version, stored->version) &&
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
