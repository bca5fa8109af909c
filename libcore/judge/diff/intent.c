#include "judge/diff/intent.h"

#include "base/text.h"
#include "controller/compat/deploys.h"
#include "controller/holds.h"
#include "controller/spec_copy.h"
#include "controller/status.h"
#include "doc/json_text.h"
#include "options/flags.h"
#include "template/template.h"

/* Who may manage a release is decided anew, from the tiers as they would be. */
static void forget_conflicts(struct sv_intent *intent)
{
	json_auto_t *object = json_deep_copy(intent->record);
	json_t *releases = sv_release_entries_peek(object);
	size_t count = json_array_size(releases);
	for (size_t i = count; i-- > 0;)
		if (!sv_release_entry_is_managed(json_array_get(releases, i)))
			json_array_remove(releases, i);
	if (json_array_size(releases) == count)
		return;
	free(intent->summary->record);
	intent->summary->record = sv_json_dump(object, SV_JSON_PLAIN);
}

static void aim_to_deploy(struct sv_intent *intent)
{
	intent->aim = SV_AIM_DEPLOY;
	if (!intent->present)
		intent->news = sv_format("%s starts matching", intent->summary->profile->id);
	forget_conflicts(intent);
}

/* The spec that a summary has on its way out. Its syncMode follows the profile's in any release. */
static void set_last_spec(struct sv_intent *intent)
{
	const json_t *latest = intent->summary->profile->spec;
	if (latest && sv_spec_sync_mode(latest) != SV_SYNC_ONE_TIME &&
	    sv_compat_updates_leaving_summary(intent->summary->cluster))
		return;
	intent->last_spec = json_deep_copy(intent->present->spec);
	intent->summary->spec = intent->last_spec;
	/* Not the reverse: the removal is under way before a new DryRun reaches the summary. */
	if (latest && sv_intent_is_dry_run(intent))
		sv_json_mirror_member(intent->last_spec, latest, "syncMode");
}

static void aim_to_withdraw(struct sv_intent *intent, const char *why)
{
	const struct sv_profile *profile = intent->summary->profile;
	set_last_spec(intent);
	bool leaves = sv_spec_leaves_policies(intent->summary->spec);
	intent->aim = leaves ? SV_AIM_LEAVE : SV_AIM_WITHDRAW;
	const char *outcome = intent->local_only ? "; Sveltos removes nothing from it" : "";
	if (leaves)
		outcome = "; LeavePolicies leaves what it deployed";
	intent->news = sv_format("%s %s%s", profile->id, why, outcome);
}

static void aim_present(struct sv_intent *intent, const struct sv_fleet *fleet, bool matches)
{
	const struct sv_cluster *cluster = intent->summary->cluster;
	const struct sv_profile *profile = intent->summary->profile;
	bool unread = (!profile->object && fleet->profiles_unread.code) ||
		      (!cluster->object && fleet->clusters_unread.code);
	intent->local_only = cluster->deleting || (!cluster->object && !unread);
	if (intent->local_only) {
		aim_to_withdraw(intent, "loses the cluster, which is deregistered");
	} else if (profile->deleting || (intent->present->deleting && !matches)) {
		aim_to_withdraw(intent, profile->deleting ? "is deleted" : "is being removed");
	} else if (!profile->object && !unread) {
		intent->aim = SV_AIM_NONE;
		intent->news = sv_format("%s is gone, and Sveltos does not act on what it left; "
					 "kubectl sveltos stale lists that",
					 profile->id);
	} else if (matches || unread || intent->doubt.code || !cluster->ready) {
		aim_to_deploy(intent);
	} else {
		aim_to_withdraw(intent, "stops matching");
	}
}

static void hold(struct sv_intent *intent, bool applies, const char *sentence)
{
	if (applies)
		sv_json_add_unique(intent->holds, sentence);
}

static bool differs_only_in(const struct sv_intent *intent, const char *const *fields)
{
	json_auto_t *rest = json_deep_copy(intent->summary->spec);
	for (; *fields; fields++)
		sv_json_mirror_member(rest, intent->present->spec, *fields);
	return sv_spec_is_copy(intent->summary->cluster, rest, intent->present->spec);
}

static bool has_templated_patches(const json_t *spec)
{
	sv_json_each(patch, sv_at(spec, "patches"))
		if (sv_template_has_actions(sv_text_at(patch, "patch")))
			return true;
	return false;
}

/* A feature is deployed again when the hash of its inputs changes, and that leaves some out. */
static const char *unhashed_caveat_peek(const struct sv_intent *intent)
{
	const struct sv_cluster *cluster = intent->summary->cluster;
	if (!sv_summary_is_outdated(intent->present)) {
		bool unhashed = !sv_compat_hashes_rendered_patches(cluster) &&
				has_templated_patches(intent->summary->spec);
		return unhashed ? "before Sveltos v1.5, a change in what the patches' templates "
				  "read starts no deploy by itself"
				: NULL;
	}
	if (differs_only_in(intent, SV_WORDS("extraLabels", "extraAnnotations")))
		return "an edit of extraLabels or extraAnnotations starts no deploy by itself";
	if (!sv_compat_hashes_exclusions(cluster) &&
	    differs_only_in(intent, SV_WORDS("extraLabels", "extraAnnotations", "driftExclusions")))
		return "before Sveltos v1.3, an edit of driftExclusions starts no deploy by itself";
	return NULL;
}

static unsigned stops_among(const struct sv_intent *intent, unsigned holds)
{
	const struct sv_summary *present = intent->present;
	/* OneTime and a paused profile only freeze the spec. Sveltos goes on retrying that one. */
	bool retries = intent->aim == SV_AIM_DEPLOY && present &&
		       !sv_summary_is_outdated(present) && !sv_intent_is_provisioned(intent);
	unsigned frozen = SV_HOLD_PROFILE_PAUSED |
			  (intent->aim == SV_AIM_DEPLOY && present ? SV_HOLD_ONE_TIME : 0);
	return holds &
	       (SV_HOLD_PAUSED | SV_HOLD_DRY_RUN | SV_HOLD_NO_CONTROLLER | (retries ? 0 : frozen));
}

/* Dependencies are weighed later, as they would be; a failure may be what the change cures. */
static void add_holds(struct sv_intent *intent, const struct sv_fleet *fleet)
{
	const struct sv_summary *present = intent->present;
	unsigned holds = sv_summary_holds(fleet, intent->summary, intent->record, SV_FEATURE_COUNT);
	bool deploys = intent->aim == SV_AIM_DEPLOY;
	bool needs_profile = deploys ? !present || sv_summary_is_outdated(present)
				     : intent->aim != SV_AIM_NONE && !present->deleting;
	hold(intent, deploys && (holds & SV_HOLD_NOT_READY), "held back: the cluster is not ready");
	hold(intent, deploys && present && (holds & SV_HOLD_ONE_TIME),
	     "held back: a OneTime profile is not deployed again");
	hold(intent, needs_profile && (holds & SV_HOLD_PROFILE_PAUSED),
	     "held back: the profile is paused");
	hold(intent, holds & SV_HOLD_PAUSED,
	     "held back: the cluster or its ClusterSummary is paused");
	hold(intent, holds & SV_HOLD_DRY_RUN, "held back: the profile is in DryRun");
	hold(intent, holds & SV_HOLD_NO_CONTROLLER,
	     "held back: no add-on controller is running for the cluster");
	hold(intent, holds & SV_HOLD_CAPI_VERSION,
	     "held back: this Sveltos does not read the served version of Cluster API");
	intent->stops = stops_among(intent, holds);
	if (deploys && present)
		intent->caveat = unhashed_caveat_peek(intent);
}

static void add_intent(struct sv_intents *intents, const struct sv_fleet *fleet,
		       const struct sv_matcher *matcher, const struct sv_profile *profile,
		       const struct sv_cluster *cluster)
{
	const struct sv_summary *present = sv_cluster_summary_peek(cluster, profile);
	sv_auto_error doubt = {0};
	bool matches = cluster->object && !cluster->deleting &&
		       sv_matcher_test(matcher, profile, cluster, &doubt) > SV_MATCH_UNKNOWN;
	if (!present && !matches && !doubt.code)
		return;
	struct sv_intent *intent = SV_APPEND(intents->all, intents->count);
	*intent = (struct sv_intent){.aim = SV_AIM_NONE,
				     .present = present,
				     .summary = sv_summary_propose(profile, cluster),
				     .record = present ? sv_summary_object(present) : NULL,
				     .holds = json_array()};
	if (doubt.code)
		sv_error_copy(&intent->doubt, &doubt);
	if (present && !profile->spec)
		intent->summary->spec = present->spec;
	if (present)
		aim_present(intent, fleet, matches);
	else if (matches)
		aim_to_deploy(intent);
	add_holds(intent, fleet);
}

const struct sv_intent *sv_intents_twin_peek(const struct sv_intents *intents,
					     const struct sv_intent *intent)
{
	for (size_t i = 0; i < intents->count; i++)
		if (sv_equal(intents->all[i].summary->profile->id, intent->summary->profile->id))
			return &intents->all[i];
	return NULL;
}

struct sv_intent *sv_intents_dependency_peek(const struct sv_intents *intents,
					     const struct sv_intent *dependent, const char *name)
{
	const struct sv_profile *own = dependent->summary->profile;
	for (size_t i = 0; i < intents->count; i++) {
		const struct sv_profile *profile = intents->all[i].summary->profile;
		if (sv_equal(profile->name, name) && sv_equal(profile->kind, own->kind))
			return &intents->all[i];
	}
	return NULL;
}

static bool is_going(const struct sv_intent *intent)
{
	return intent->aim == SV_AIM_WITHDRAW || intent->aim == SV_AIM_LEAVE;
}

/* Whether its summary names the profile now, and still will. Sveltos looks at no profile's kind. */
static bool goes_on_naming(const struct sv_intent *dependent, const struct sv_profile *needed)
{
	if (!dependent->present ||
	    !sv_json_has_text(sv_at(dependent->present->spec, "dependsOn"), needed->name))
		return false;
	const struct sv_summary *next = dependent->summary;
	bool frozen = sv_spec_sync_mode(next->spec) == SV_SYNC_ONE_TIME ||
		      sv_profile_is_paused(next->profile, next->cluster);
	return frozen || sv_json_has_text(sv_at(next->spec, "dependsOn"), needed->name);
}

static const struct sv_intent *blocker_peek(const struct sv_intents *intents, const bool *gone,
					    const struct sv_intent *needed)
{
	for (size_t i = 0; i < intents->count; i++)
		if (!gone[i] && &intents->all[i] != needed &&
		    goes_on_naming(&intents->all[i], needed->summary->profile))
			return &intents->all[i];
	return NULL;
}

/* Summaries go one after another, dependents first. Those that never get their turn stay. */
static void keep_prerequisites(struct sv_intents *intents, const struct sv_cluster *cluster)
{
	sv_auto_free bool *gone = sv_alloc(intents->count + 1, sizeof(*gone));
	for (bool progress = true; progress;) {
		progress = false;
		for (size_t i = 0; i < intents->count; i++) {
			const struct sv_intent *intent = &intents->all[i];
			bool kept = sv_intent_is_dry_run(intent) &&
				    sv_compat_keeps_dry_run_summary(cluster);
			if (!gone[i] && is_going(intent) && !kept &&
			    !blocker_peek(intents, gone, intent))
				progress = gone[i] = true;
		}
	}
	for (size_t i = 0; i < intents->count; i++) {
		struct sv_intent *needed = &intents->all[i];
		const struct sv_intent *blocker =
			is_going(needed) ? blocker_peek(intents, gone, needed) : NULL;
		if (!blocker)
			continue;
		needed->aim = SV_AIM_NONE;
		free(needed->news);
		needed->news = sv_format(
			"%s should go, but Sveltos removes nothing while %s depends on it",
			needed->summary->profile->id, blocker->summary->profile->id);
	}
}

static void weigh_dependency(const struct sv_intents *intents, struct sv_intent *dependent,
			     const char *name)
{
	struct sv_intent *needed = sv_intents_dependency_peek(intents, dependent, name);
	if (needed && !is_going(needed))
		return;
	json_array_append_new(
		dependent->holds,
		sv_json_format("held back: it depends on %s, which this cluster does not get",
			       name));
	if (!needed)
		return;
	sv_auto_free char *news = needed->news;
	needed->news = sv_format("%s; %s depends on it, and is deployed no more", news,
				 dependent->summary->profile->id);
}

struct sv_intents sv_intents_find(const struct sv_fleet *fleet, const struct sv_matcher *matcher,
				  const struct sv_cluster *cluster)
{
	struct sv_intents intents = {0};
	for (size_t i = 0; i < fleet->profile_count; i++) {
		const struct sv_profile *profile = fleet->profiles[i];
		if (!*profile->namespace || sv_equal(profile->namespace, cluster->namespace))
			add_intent(&intents, fleet, matcher, profile, cluster);
	}
	if (sv_compat_waits_for_dependents(cluster))
		keep_prerequisites(&intents, cluster);
	for (size_t i = 0; i < intents.count; i++) {
		struct sv_intent *intent = &intents.all[i];
		if (intent->aim != SV_AIM_DEPLOY)
			continue;
		sv_json_each(name, sv_at(intent->summary->spec, "dependsOn"))
			weigh_dependency(&intents, intent, sv_json_text_peek(name));
	}
	return intents;
}

void sv_intents_clear(struct sv_intents *intents)
{
	for (size_t i = 0; i < intents->count; i++) {
		struct sv_intent *intent = &intents->all[i];
		sv_summary_free(intent->summary);
		json_decref(intent->record);
		json_decref(intent->holds);
		json_decref(intent->last_spec);
		free(intent->news);
		sv_error_clear(&intent->doubt);
	}
	free(intents->all);
	*intents = (struct sv_intents){0};
}

bool sv_intent_is_complete(const struct sv_intent *intent, enum sv_feature feature)
{
	if (intent->aim != SV_AIM_DEPLOY)
		return intent->aim != SV_AIM_NONE;
	if (intent->doubt.code)
		return false;
	if (!sv_spec_entries_peek(intent->summary->spec, feature))
		return true;
	const struct sv_part *part = intent->parts[feature];
	return part && part->desired && part->desired->complete;
}

bool sv_intent_knows_releases(const struct sv_intent *intent)
{
	if (sv_intent_is_complete(intent, SV_FEATURE_HELM))
		return true;
	const struct sv_part *part = intent->parts[SV_FEATURE_HELM];
	const json_t *entries = sv_spec_entries_peek(intent->summary->spec, SV_FEATURE_HELM);
	if (!part || !part->desired || part->desired->release_count != json_array_size(entries))
		return false;
	for (size_t i = 0; i < part->desired->release_count; i++) {
		const struct sv_wanted_release *release = part->desired->releases[i];
		if (sv_template_has_actions(release->name) ||
		    sv_template_has_actions(release->namespace))
			return false;
	}
	return !intent->doubt.code;
}

bool sv_intent_is_dry_run(const struct sv_intent *intent)
{
	return sv_spec_sync_mode(intent->summary->spec) == SV_SYNC_DRY_RUN;
}

bool sv_intent_is_failing(const struct sv_intent *intent)
{
	for (enum sv_feature feature = 0; intent->present && feature < SV_FEATURE_COUNT; feature++)
		if (sv_feature_state(intent->present, intent->record, feature) >=
		    SV_FEATURE_RETRYING)
			return true;
	return false;
}

bool sv_intent_is_provisioned(const struct sv_intent *intent)
{
	return intent->present && sv_summary_is_provisioned(intent->present, intent->record);
}

bool sv_intent_prunes(const struct sv_intent *intent, enum sv_feature feature)
{
	return intent->summary->selected && intent->present && intent->aim != SV_AIM_LEAVE &&
	       feature != SV_FEATURE_HELM && sv_intent_is_complete(intent, feature);
}
