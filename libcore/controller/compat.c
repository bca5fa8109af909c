#include "controller/compat.h"

#include <ctype.h>

#include "base/text.h"

#define UNKNOWN_RELEASE (-1L)
#define PART_LIMIT 1000
#define RELEASE(major, minor, patch) (((major) * (long)PART_LIMIT + (minor)) * PART_LIMIT + (patch))

/* A prerelease is unknown, like "main": it may have been cut before or after any change. */
static long parse_release(const char *text)
{
	long release = 0;
	text += *text == 'v';
	for (const char *separator = "..";; separator++) {
		char *end = NULL;
		long part = strtol(text, &end, 10);
		if (!isdigit((unsigned char)*text) || part >= PART_LIMIT || *end != *separator)
			return UNKNOWN_RELEASE;
		release = release * PART_LIMIT + part;
		if (!*separator)
			return release;
		text = end + 1;
	}
}

/* While Sveltos is being replaced, a shard may have two controllers. */
static bool may_run(const struct sv_install *install, const struct sv_cluster *cluster, long first,
		    long before)
{
	bool seen = false;
	for (size_t i = 0; i < install->controller_count; i++) {
		const struct sv_controller *controller = &install->controllers[i];
		if (controller->role != SV_ROLE_ADDONS ||
		    !sv_equal(controller->shard, cluster->shard))
			continue;
		long release = parse_release(controller->version);
		if (release == UNKNOWN_RELEASE || (release >= first && release < before))
			return true;
		seen = true;
	}
	return !seen;
}

bool sv_compat_uninstalls_on_retry(const struct sv_install *install,
				   const struct sv_cluster *cluster)
{
	return !cluster->pull && may_run(install, cluster, 0, RELEASE(1, 14, 0));
}

bool sv_compat_upgrades_every_release(const struct sv_install *install,
				      const struct sv_summary *summary)
{
	const json_t *spec = summary->spec;
	if (sv_spec_sync_mode(spec) == SV_SYNC_DRIFT_DETECTION)
		return may_run(install, summary->cluster, 0, RELEASE(1, 14, 0));
	bool patched = json_array_size(sv_at(spec, "patches")) ||
		       json_array_size(sv_at(spec, "patchesFrom"));
	return may_run(install, summary->cluster, RELEASE(1, 8, 0),
		       patched ? RELEASE(1, 14, 0) : RELEASE(1, 8, 1));
}

bool sv_compat_is_local(const json_t *object)
{
	const char *type = sv_object_annotation(object, SV_KEY("deploymenttype"));
	return *type ? sv_equal(type, "Local")
		     : *sv_object_annotation(object, SV_KEY("clustersummary"));
}

const char *sv_compat_owner_name_peek(const char *stamped)
{
	const char *slash = strchr(stamped, '/');
	return slash ? slash + 1 : stamped;
}
