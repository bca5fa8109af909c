#include "judge/gate/redeploy.h"

#include "base/text.h"
#include "controller/compat/deploys.h"
#include "controller/spec_copy.h"
#include "controller/status.h"
#include "desired/proposal/content.h"
#include "options/flags.h"

bool sv_intent_can_redeploy(const struct sv_intent *intent, enum sv_feature feature)
{
	if (intent->aim != SV_AIM_DEPLOY || sv_intent_is_dry_run(intent))
		return false;
	return sv_spec_sync_mode(intent->summary->spec) != SV_SYNC_ONE_TIME || !intent->present ||
	       !sv_feature_is_deployed(intent->present, intent->record, feature);
}

/* Sveltos sorts a feature's entries before it hashes them. */
static bool has_same_entries(const struct sv_cluster *cluster, const json_t *next,
			     const json_t *earlier)
{
	if (sv_spec_is_copy(cluster, next, earlier))
		return true;
	sv_json_each(entry, next) {
		bool found = false;
		sv_json_each(other, earlier)
			found = found || sv_spec_is_copy(cluster, entry, other);
		if (!found)
			return false;
	}
	return json_array_size(next) == json_array_size(earlier);
}

static json_t *health_checks(const json_t *spec, enum sv_feature feature)
{
	json_t *checks = json_array();
	sv_json_each(check, sv_at(spec, "validateHealths"))
		if (sv_feature_from_name(sv_text_at(check, "featureID")) == feature)
			json_array_append_new(checks, json_deep_copy(check));
	return checks;
}

bool sv_intent_rehashes(const struct sv_intent *intent, const json_t *earlier_spec,
			enum sv_feature feature)
{
	const struct sv_cluster *cluster = intent->summary->cluster;
	if (sv_json_equal(intent->summary->spec, earlier_spec))
		return false;
	/* A proposed profile has the newest release's defaults, which an older one does not store.
	 */
	json_auto_t *next = sv_spec_defaulted(intent->summary->spec);
	json_auto_t *earlier = sv_spec_defaulted(earlier_spec);
	const char *const *hashed = SV_WORDS(
		"reloader", "continueOnConflict", "templateResourceRefs", "patches", "patchesFrom",
		sv_compat_hashes_exclusions(cluster) ? "driftExclusions" : NULL);
	for (; *hashed; hashed++)
		if (!sv_spec_is_copy(cluster, sv_at(next, *hashed), sv_at(earlier, *hashed)))
			return true;
	json_auto_t *next_checks = health_checks(next, feature);
	json_auto_t *earlier_checks = health_checks(earlier, feature);
	return sv_spec_sync_mode(next) != sv_spec_sync_mode(earlier) ||
	       sv_spec_tier(next) != sv_spec_tier(earlier) ||
	       !sv_spec_is_copy(cluster, next_checks, earlier_checks) ||
	       !has_same_entries(cluster, sv_spec_entries_peek(next, feature),
				 sv_spec_entries_peek(earlier, feature));
}

static json_t *hashed_part(const json_t *source, bool with_labels)
{
	json_t *part = sv_object_content(source);
	json_t *metadata = sv_json_ensure_object_peek(part, "metadata");
	if (!with_labels)
		json_object_del(metadata, "labels");
	return part;
}

bool sv_source_rehashes(const json_t *before, const json_t *after, const json_t *spec)
{
	bool input = false;
	sv_json_each(reference, sv_at(spec, "templateResourceRefs"))
		input |= sv_equal(sv_text_at(reference, "resource", "kind"), sv_object_kind(after));
	json_auto_t *old = hashed_part(before, input);
	json_auto_t *new = hashed_part(after, input);
	return !sv_json_equal(old, new);
}
