/* Whether Sveltos has an install, upgrade or uninstall ahead of it for a release. */
#include <ctype.h>

#include "base/clock.h"
#include "desired/helm.h"

/* One spelling for equal versions: "v1.2+build" is "1.2.0". NULL for a range, or for nothing. */
static char *exact_version(const char *text)
{
	unsigned long long parts[3] = {0};
	text += *text == 'v';
	for (size_t i = 0; i < SV_COUNT(parts); i++) {
		if (!isdigit((unsigned char)*text))
			return NULL;
		char *end;
		parts[i] = strtoull(text, &end, 10);
		text = end;
		if (*text != '.' || i + 1 == SV_COUNT(parts))
			break;
		text++;
	}
	if ((*text && *text != '-' && *text != '+') || strpbrk(text, " ,|"))
		return NULL;
	return sv_format("%llu.%llu.%llu%.*s", parts[0], parts[1], parts[2],
			 (int)strcspn(text, "+"), text);
}

/* A range moves only when something else redeploys the release, so it is nothing pending. */
static bool version_differs(const char *wanted, const char *deployed)
{
	sv_auto_free char *left = exact_version(wanted);
	sv_auto_free char *right = exact_version(deployed);
	return left && !sv_equal(left, right);
}

static bool is_subset(const json_t *part, const json_t *config, const json_t *defaults)
{
	if (!json_is_object(part))
		return sv_json_equal(part, config ? config : defaults);
	sv_json_each_member(key, value, part) {
		if (!is_subset(value, json_object_get(config, key), json_object_get(defaults, key)))
			return false;
	}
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
	else if (stored && !sv_equal(stored->status, "deployed"))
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

/* Sveltos sets lastAppliedTime after its own revisions, by the same clock. */
static bool is_foreign_revision(const struct sv_release *stored, struct sv_helm_record record)
{
	int64_t deployed_at = 0;
	return record.provisioned_at && sv_time_parse(stored->deployed_at, &deployed_at) &&
	       deployed_at > record.provisioned_at;
}

static void notice_hand_upgrade(struct sv_wanted_release *release, struct sv_helm_record record)
{
	const struct sv_release *stored = release->stored;
	bool foreign = is_foreign_revision(stored, record);
	const char *recorded = sv_text_at(record.status, "chartVersion");
	release->version_replaced = foreign && release->action == SV_RELEASE_UPGRADE &&
				    version_differs(release->version, stored->version) &&
				    !(*recorded && version_differs(release->version, recorded));
	/* Adopted and reused values may be more than the profile's, but not those of a later hand.
	 */
	release->values_replaced =
		release->action == SV_RELEASE_NOTHING &&
		(!is_subset(release->values, stored->config, stored->defaults) ||
		 (foreign && !is_subset(stored->config, release->values, stored->defaults)));
}

void sv_helm_decide(struct sv_wanted_release *release, struct sv_helm_record record)
{
	const struct sv_release *stored = release->stored;
	bool present = release->pulled ? record.status != NULL
				       : stored && !sv_equal(stored->status, "uninstalled");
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
