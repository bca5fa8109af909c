#include "judge/health/undeployed.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/stamps.h"
#include "controller/status.h"
#include "desired/source/sources.h"
#include "doc/prose/phrases.h"
#include "fleet/identity.h"
#include "judge/drift/chart_pass.h"
#include "judge/health/progress.h"
#include "judge/health/suggest.h"
#include "live/records.h"

#define MOST_NAMED 3

json_t *sv_dropped_objects(const struct sv_drift_case *feature)
{
	const struct sv_desired *desired = feature->part->desired;
	json_t *dropped = json_array();
	if (!desired->complete || desired->feature == SV_FEATURE_HELM)
		return dropped;
	json_auto_t *wanted = json_object();
	/* Whether Local or not: older records do not say. */
	for (size_t i = 0; i < desired->objects.count; i++) {
		sv_auto_free char *key = sv_ref_key(sv_ref_of(desired->objects.all[i].object));
		json_object_set_new(wanted, key, json_true());
	}
	sv_json_each_member(located, recorded, sv_at(feature->record, "objects")) {
		sv_auto_free char *key = sv_ref_key(sv_ref_from_json(recorded));
		if (!sv_at(wanted, key))
			json_array_append(dropped, recorded);
	}
	return dropped;
}

static bool wants_release(const struct sv_desired *desired, struct sv_ref ref)
{
	for (size_t i = 0; i < desired->release_count; i++)
		if (sv_equal(desired->releases[i]->name, ref.name) &&
		    sv_equal(desired->releases[i]->namespace, ref.namespace))
			return true;
	return false;
}

json_t *sv_dropped_releases(const struct sv_drift_case *feature)
{
	const struct sv_desired *desired = feature->part->desired;
	json_t *dropped = json_array();
	sv_json_each(entry, sv_release_entries_peek(feature->summary_object))
		if (desired->complete && desired->feature == SV_FEATURE_HELM &&
		    sv_release_entry_is_managed(entry) &&
		    !wants_release(desired, sv_release_entry_ref(entry)))
			json_array_append(dropped, entry);
	return dropped;
}

static int64_t deployed_at(const struct sv_drift_case *feature)
{
	return sv_feature_applied_at(feature->summary_object, feature->part->feature);
}

/* A deploy began after the status was read, and the workloads to judge are not on record yet. */
static bool is_newer_than_record(const struct sv_drift_case *feature, const struct sv_pair *pair)
{
	int64_t created = sv_time_of(sv_text_at(pair->found.live, "metadata", "creationTimestamp"));
	return sv_at(feature->record, "objects") && created > deployed_at(feature) &&
	       !sv_record_lists(feature->record, pair->found.ref, pair->wanted->local);
}

static const char *release_change_peek(const struct sv_drift_case *feature,
				       const struct sv_wanted_release *release)
{
	/* release.c says how a stored release is behind, pending or failed. */
	if (release->stored && release->action == SV_RELEASE_UPGRADE)
		return NULL;
	sv_auto_verdict verdict = sv_drift_judge_release(feature, release);
	return verdict.verdict == SV_PENDING || verdict.also_pending || release->values_skipped
		       ? sv_or(release->reason, "the values changed")
		       : NULL;
}

struct sv_undeployed sv_undeployed_find(const struct sv_drift_case *feature,
					const json_t *leftovers)
{
	const struct sv_part *part = feature->part;
	struct sv_undeployed found = {feature, leftovers, .releases = json_array()};
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		if (sv_drift_awaits_deploy(feature, pair) || is_newer_than_record(feature, pair))
			*SV_APPEND(found.awaited, found.awaited_count) = pair;
		/* The Job took its hash along. */
		found.stampless |= sv_pair_may_have_expired(pair);
	}
	const struct sv_chart_pass pass = {feature->install, part->desired};
	for (size_t i = 0; i < part->desired->release_count; i++) {
		const struct sv_wanted_release *release = part->desired->releases[i];
		const char *change = release_change_peek(feature, release);
		if (change)
			json_array_append_new(found.releases,
					      sv_json_format("release %s/%s (%s)",
							     release->namespace, release->name,
							     change));
		bool upgraded = sv_release_fate(&pass, release).upgraded != SV_NEVER;
		found.any_pass_upgrades |= upgraded;
		/* The spec does not tell which version such a chart has now. */
		found.stampless |= upgraded && sv_release_is_from_flux(release);
	}
	return found;
}

void sv_undeployed_clear(struct sv_undeployed *undeployed)
{
	free(undeployed->awaited);
	json_decref(undeployed->releases);
}

bool sv_undeployed_needs_inputs(const struct sv_undeployed *undeployed)
{
	const struct sv_part *part = undeployed->feature->part;
	bool needed = undeployed->stampless || undeployed->awaited_count ||
		      json_array_size(undeployed->leftovers) ||
		      json_array_size(undeployed->releases);
	sv_json_each(entry, sv_spec_entries_peek(part->summary->spec, part->feature))
		needed = needed || sv_flux_kind_peek(sv_object_kind(entry));
	return needed;
}

/* The differences, sorted by what explains them. */
struct sorting {
	const struct sv_undeployed *undeployed;
	const struct sv_edit_case *edit;
	const struct sv_feature_inputs *inputs;
	int64_t edited_at; /* the spec or a source */
	int64_t deployed_at;
	json_t *changes;
	json_t *by_cluster;
	json_t *by_twin;
};

/* Whether the spec and the sources are the ones that were deployed, as far as anything shows. */
static bool has_same_sources(const struct sorting *sorting, bool strictly)
{
	const struct sv_feature_inputs *inputs = sorting->inputs;
	if (inputs->hash == SV_HASH_SAME || inputs->hash == SV_HASH_CHANGED)
		return inputs->hash == SV_HASH_SAME;
	/* An edit in the deploy's own second may have come later. */
	return !inputs->sources_unseen && inputs->written_at &&
	       sorting->edited_at + strictly <= sorting->deployed_at;
}

/* A policy's content is hashed before it is rendered, so what that reads starts no deploy. */
static bool only_cluster_changed(const struct sorting *sorting, bool with_status)
{
	const struct sv_writes *cluster = &sorting->edit->summary->cluster->writes;
	if (sorting->edit->feature != SV_FEATURE_RESOURCES)
		return false;
	if (cluster->edit > sorting->deployed_at)
		return has_same_sources(sorting, false);
	/* A status is written often, so that proves less. */
	return with_status && cluster->status > sorting->deployed_at &&
	       has_same_sources(sorting, true);
}

/* Before v1.14 no stamp says for which of a cluster's registrations an object was rendered. */
static bool is_from_twin(const struct sorting *sorting, const struct sv_pair *pair)
{
	const struct sv_edit_case *edit = sorting->edit;
	struct sv_stamps stamps = sv_stamps_read(pair->found.live);
	return !*stamps.cluster && sv_stamps_name_profile(&stamps, edit->summary->profile) &&
	       sv_record_lists(sorting->undeployed->feature->record, pair->found.ref, false) &&
	       (pair->wanted->origin->templated ||
		sv_feature_hashes_cluster(edit->summary, edit->feature, sorting->inputs)) &&
	       has_same_sources(sorting, true);
}

/* Until the object exists, its name may be known from a Secret alone. */
static json_t *describe_pair(const struct sv_pair *pair)
{
	if (!pair->found.live && pair->wanted->origin->secret)
		return sv_json_format("a new %s", pair->found.ref.kind);
	sv_auto_free char *name = sv_ref_describe(pair->found.ref);
	return sv_json_format("%s%s", pair->found.live ? "" : "the new ", name);
}

static json_t *describe_unfetched(const json_t *source)
{
	sv_auto_free char *name = source ? sv_ref_describe(sv_ref_of(source)) : NULL;
	return name ? sv_json_format("what Flux has not fetched for the edited %s", name) : NULL;
}

static void sort_differences(const struct sorting *sorting)
{
	const struct sv_undeployed *undeployed = sorting->undeployed;
	for (size_t i = 0; i < undeployed->awaited_count; i++) {
		const struct sv_pair *pair = undeployed->awaited[i];
		json_t *list = sorting->changes;
		if (pair->wanted->origin->templated && only_cluster_changed(sorting, true))
			list = sorting->by_cluster;
		else if (is_from_twin(sorting, pair))
			list = sorting->by_twin;
		json_array_append_new(list, describe_pair(pair));
	}
	/* Taking a key out of a source leaves no time, so a status alone explains no removal. */
	bool dropped_for_cluster =
		json_array_size(sorting->by_cluster) ||
		(sorting->inputs->templated && only_cluster_changed(sorting, false));
	json_array_extend(sorting->changes, undeployed->releases);
	json_array_append_new(sorting->changes, describe_unfetched(sorting->inputs->unfetched));
	sv_json_each(leftover, undeployed->leftovers) {
		sv_auto_free char *name = sv_ref_describe(sv_ref_from_json(leftover));
		json_array_append_new(dropped_for_cluster ? sorting->by_cluster : sorting->changes,
				      sv_json_format("the removal of %s", name));
	}
}

static void note_never_deployed(const struct sorting *sorting, struct sv_health *health)
{
	sv_auto_free char *by_cluster = sv_phrase_some(sorting->by_cluster, MOST_NAMED, ", ");
	sv_auto_free char *by_twin = sv_phrase_some(sorting->by_twin, MOST_NAMED, ", ");
	if (json_array_size(sorting->by_cluster))
		sv_health_note(health,
			       "the cluster has changed, and so would %s; Sveltos does not deploy "
			       "for that alone, and reconcile --force does",
			       by_cluster);
	if (json_array_size(sorting->by_twin))
		sv_health_note(health,
			       "%s was last deployed with other content, though nothing was edited "
			       "since; the cluster may be registered twice",
			       by_twin);
}

/* An edit at a remoteURL leaves no time, but it is taken up at the next poll at the latest. */
static int64_t overdue_since(const struct sorting *sorting)
{
	if (!sorting->inputs->sources_unseen && sorting->edited_at >= sorting->deployed_at)
		return sorting->edited_at;
	int64_t poll = sv_summary_deaf_until(sorting->edit->object);
	return poll && poll <= sorting->edit->facts->now ? sv_later(poll, sorting->edited_at) : 0;
}

static void await_changes(const struct sorting *sorting, struct sv_health *health)
{
	const struct sv_health_facts *facts = sorting->edit->facts;
	const struct sv_summary *summary = sorting->edit->summary;
	const char *feature = sv_feature_name_peek(sorting->edit->feature);
	sv_auto_free char *names = sv_phrase_some(sorting->changes, MOST_NAMED, ", ");
	if (sv_spec_sync_mode(summary->spec) == SV_SYNC_ONE_TIME) {
		sv_health_note(health, "%s has changed since; OneTime does not deploy %s", feature,
			       names);
		return;
	}
	int64_t overdue = overdue_since(sorting);
	json_t *cause = sv_summary_await_peek(facts, summary, overdue, health, "Undeployed",
					      "%s has yet to deploy %s", feature, names);
	/* Otherwise all that is known is that it came after Sveltos' last look. */
	int64_t earliest =
		sv_progress_since(facts, summary,
				  sv_later(sv_later(sorting->edited_at, summary->writes.status),
					   sorting->deployed_at));
	if (!overdue)
		sv_cause_since(cause, earliest);
	if (!overdue && sv_summary_is_stuck(facts, summary, earliest))
		sv_health_unchecked(health, "whether %s is stuck: its edit left no time", feature);
	sv_json_set_text(cause, "feature", feature);
	sv_suggest_own(cause, "diff", summary);
	health->unapplied = true;
}

enum sv_undeployed_outcome sv_undeployed_judge(const struct sv_undeployed *undeployed,
					       const struct sv_edit_case *edit,
					       struct sv_health *health)
{
	const struct sv_feature_inputs *inputs = &edit->facts->inputs[edit->feature];
	json_auto_t *changes = json_array();
	json_auto_t *by_cluster = json_array();
	json_auto_t *by_twin = json_array();
	const struct sorting sorting = {undeployed,
					edit,
					inputs,
					sv_later(inputs->written_at, edit->summary->writes.spec),
					deployed_at(undeployed->feature),
					changes,
					by_cluster,
					by_twin};
	sort_differences(&sorting);
	/* A name or a patch may read what changed in the cluster, and then Sveltos does deploy. */
	bool may_deploy = (json_array_size(by_cluster) || json_array_size(by_twin)) &&
			  sv_uptake_of(edit) != SV_TAKEN_UP;
	if (!may_deploy)
		note_never_deployed(&sorting, health);
	if (json_object_size(undeployed->feature->undeployed_extras))
		sv_health_note(health,
			       "its extraLabels or extraAnnotations are not deployed; Sveltos does "
			       "not deploy for those alone, and reconcile --force does");
	if (!json_array_size(changes))
		return may_deploy || undeployed->stampless ? SV_STAMPS_CANNOT_TELL
							   : SV_ALL_DEPLOYED;
	await_changes(&sorting, health);
	return SV_EDIT_AWAITED;
}
