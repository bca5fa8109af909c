#include "commands/stale/claims.h"

#include "base/text.h"
#include "controller/compat/stamps.h"
#include "controller/status.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "fleet/identity.h"
#include "live/records.h"
#include "template/template.h"

/* Claimed when a release's name does not render, so that any release may be wanted. */
#define UNNAMED_RELEASE "?release"
#define ANY_NAMESPACE "*"

static void claim(json_t *claims, const char *key, json_t *claimant)
{
	json_t *all = sv_json_ensure_array_peek(claims, key);
	sv_json_each(known, all)
		if (json_equal(known, claimant))
			return;
	json_array_append(all, claimant);
}

static void claim_ref(json_t *claims, struct sv_ref ref, json_t *claimant)
{
	sv_auto_free char *key = sv_ref_key(ref);
	claim(claims, key, claimant);
}

static json_t *claimant_of(const struct sv_profile *profile)
{
	return json_pack("{s:s, s:s, s:s}", "profile", profile->id, "kind", profile->kind, "name",
			 profile->name);
}

static struct sv_ref in_namespace(struct sv_ref ref, const char *namespace)
{
	ref.namespace = namespace;
	return ref;
}

static char *recorded_key(struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_format("?recorded %s", key);
}

static void claim_objects(json_t *claims, const struct sv_wanted_list *objects, bool local,
			  json_t *claimant)
{
	for (size_t i = 0; i < objects->count; i++) {
		const struct sv_wanted *wanted = &objects->all[i];
		if (wanted->local != local)
			continue;
		claim_ref(claims, sv_ref_of(wanted->object), claimant);
		/* Some servers show one object under two groups; its hash is the same in both. */
		if (*wanted->hash)
			claim(claims, wanted->hash, claimant);
	}
}

bool sv_problem_hides_releases(const struct sv_problem *problem)
{
	const struct sv_wanted_release *release = problem->release;
	return !release || sv_template_has_actions(release->name) ||
	       sv_template_has_actions(release->namespace);
}

void sv_claims_add(json_t *claims, const struct sv_desired *desired, bool local)
{
	const struct sv_profile *profile = desired->summary->profile;
	/* The controller does nothing more for such a summary, not even remove it. */
	if (profile->gone)
		return;
	json_auto_t *claimant = claimant_of(profile);
	claim_objects(claims, &desired->objects, local, claimant);
	if (!desired->complete && desired->feature != SV_FEATURE_HELM)
		claim(claims, sv_feature_name_peek(desired->feature), claimant);
	if (local || desired->feature != SV_FEATURE_HELM)
		return;
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_release *release = desired->releases[i];
		claim_ref(claims, sv_release_ref(release->namespace, release->name), claimant);
		claim_objects(claims, &release->hooks, false, claimant);
	}
	for (size_t i = 0; i < desired->problem_count; i++)
		if (sv_problem_hides_releases(&desired->problems[i]))
			claim(claims, UNNAMED_RELEASE, claimant);
}

/* Rendering a chart takes its cluster or its repository; the release's name mostly does not. */
static void claim_release_names(json_t *claims, const struct sv_summary *summary)
{
	json_auto_t *claimant = claimant_of(summary->profile);
	sv_json_each(chart, sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM)) {
		struct sv_ref release = sv_release_entry_ref(chart);
		if (sv_template_has_actions(release.name) ||
		    sv_template_has_actions(release.namespace))
			claim(claims, UNNAMED_RELEASE, claimant);
		else
			claim_ref(claims, release, claimant);
	}
}

/* A kind that turns out to be cluster-scoped loses the namespace that its manifest states. */
static void claim_if_cluster_scoped(json_t *claims, const struct sv_desired *desired)
{
	json_auto_t *claimant = claimant_of(desired->summary->profile);
	for (size_t i = 0; !desired->summary->profile->gone && i < desired->objects.count; i++) {
		const struct sv_wanted *wanted = &desired->objects.all[i];
		if (!wanted->local)
			claim_ref(claims, in_namespace(sv_ref_of(wanted->object), ANY_NAMESPACE),
				  claimant);
	}
}

void sv_claims_render(json_t *claims, struct sv_renderer *renderer,
		      const struct sv_summary *summary, struct sv_api *api, bool local)
{
	sv_auto(sv_releases_freep) struct sv_releases *releases =
		local || !api ? NULL : sv_releases_new(api);
	struct sv_target target = {local ? NULL : api, local ? api : NULL, releases};
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (local ? !sv_spec_deploys_locally(summary->spec, feature)
			  : !sv_spec_entries_peek(summary->spec, feature))
			continue;
		if (!api && feature == SV_FEATURE_HELM) {
			claim_release_names(claims, summary);
			continue;
		}
		sv_auto(sv_desired_freep) struct sv_desired *desired =
			sv_desired_new(renderer, summary, feature, &target);
		sv_claims_add(claims, desired, local);
		if (!api)
			claim_if_cluster_scoped(claims, desired);
	}
}

static void claim_recorded(json_t *claims, const json_t *features, json_t *claimant, bool local)
{
	sv_json_each_member(name, feature, features) {
		sv_json_each_member(located, object, sv_at(feature, "objects")) {
			struct sv_ref ref = sv_ref_from_json(object);
			sv_auto_free char *key = recorded_key(ref);
			if (sv_record_lists(feature, ref, local))
				claim(claims, key, claimant);
		}
	}
}

void sv_claims_add_record(json_t *claims, const json_t *record, const struct sv_fleet *fleet,
			  bool local)
{
	for (size_t i = 0; i < fleet->profile_count; i++) {
		const struct sv_profile *profile = fleet->profiles[i];
		/* A profile that was forced off keeps its section. */
		if (profile->gone || !sv_at(record, profile->id))
			continue;
		json_auto_t *claimant = claimant_of(profile);
		claim_recorded(claims, sv_at(record, profile->id), claimant, local);
	}
}

static bool is_owner(const json_t *claimant, const struct sv_stamps *stamps)
{
	const char *name = sv_compat_owner_name_peek(stamps->owner_name);
	return !*name || (sv_equal(sv_text_at(claimant, "kind"), stamps->owner_kind) &&
			  sv_equal(sv_text_at(claimant, "name"), name));
}

static bool includes_owner(const json_t *claimants, const struct sv_stamps *stamps)
{
	sv_json_each(claimant, claimants)
		if (is_owner(claimant, stamps))
			return true;
	return false;
}

bool sv_claims_own(const json_t *claims, const json_t *object, const struct sv_stamps *stamps)
{
	sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
	return includes_owner(sv_at(claims, key), stamps) ||
	       (sv_starts(stamps->hash, "sha256:") &&
		includes_owner(sv_at(claims, stamps->hash), stamps));
}

bool sv_claims_lack_owner(const json_t *claims, const struct sv_stamps *stamps)
{
	return *stamps->owner_name &&
	       includes_owner(sv_at(claims, sv_feature_name_peek(stamps->feature)), stamps);
}

const char *sv_claims_holder_peek(const json_t *claims, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return json_string_value(sv_at(json_array_get(sv_at(claims, key), 0), "profile"));
}

bool sv_claims_may_include(const json_t *claims, const json_t *object)
{
	struct sv_ref ref = sv_ref_of(object);
	struct sv_stamps stamps = sv_stamps_read(object);
	/* Sveltos puts a namespaced object that states no namespace into "default". */
	bool defaulted = sv_equal(ref.namespace, "default") &&
			 sv_claims_holder_peek(claims, in_namespace(ref, ""));
	bool cluster_scoped =
		!*ref.namespace && sv_claims_holder_peek(claims, in_namespace(ref, ANY_NAMESPACE));
	return sv_claims_holder_peek(claims, ref) || defaulted || cluster_scoped ||
	       sv_claims_own(claims, object, &stamps) || sv_claims_lack_owner(claims, &stamps) ||
	       (!*ref.api_version && sv_at(claims, UNNAMED_RELEASE));
}

static bool is_unrendered(const json_t *claims, const json_t *claimant)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (sv_json_find_peek(sv_at(claims, sv_feature_name_peek(feature)), "profile",
				      sv_text_at(claimant, "profile")))
			return true;
	}
	return false;
}

const char *sv_claims_recorder_peek(const json_t *claims, struct sv_ref ref,
				    const struct sv_stamps *stamps, bool orphan)
{
	sv_auto_free char *key = recorded_key(ref);
	sv_json_each(claimant, sv_at(claims, key))
		if (!orphan || is_owner(claimant, stamps) || is_unrendered(claims, claimant))
			return sv_text_at(claimant, "profile");
	return NULL;
}
