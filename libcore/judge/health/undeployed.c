#include "judge/health/undeployed.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/freshness.h"
#include "controller/status.h"
#include "desired/source/sources.h"
#include "doc/json_text.h"
#include "doc/prose/phrases.h"
#include "fleet/identity.h"
#include "judge/drift/chart_pass.h"
#include "judge/health/progress.h"
#include "judge/health/suggest.h"
#include "live/records.h"
#include "template/template.h"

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

static bool is_fresh_edit(int64_t written_at, int64_t applied_at, int64_t now)
{
	return written_at > applied_at && now - written_at < SV_SETTLE_SECONDS;
}

/* A deploy began after the status was read, and the workloads to judge are not on record yet. */
static bool is_newer_than_record(const struct sv_drift_case *feature, const struct sv_pair *pair)
{
	int64_t created = sv_time_of(sv_text_at(pair->found.live, "metadata", "creationTimestamp"));
	return sv_at(feature->record, "objects") && created > deployed_at(feature) &&
	       !sv_record_lists(feature->record, pair->found.ref, pair->wanted->local);
}

static bool is_awaited(const struct sv_undeployed *undeployed, const struct sv_pair *pair)
{
	const struct sv_drift_case *feature = undeployed->feature;
	/* The Job took its hash along, so only the times tell whether it has to run again. */
	if (sv_pair_may_have_expired(pair) &&
	    is_fresh_edit(undeployed->inputs.written_at, deployed_at(feature), feature->now))
		return true;
	return sv_drift_awaits_deploy(feature, pair) || is_newer_than_record(feature, pair);
}

/* Names and patches are rendered before Sveltos hashes its inputs, unlike a source's content. */
static bool spec_reads_cluster(const json_t *spec)
{
	json_auto_t *rendered =
		json_pack("[O?O?O?]", sv_at(spec, "policyRefs"), sv_at(spec, "patches"),
			  sv_at(spec, "templateResourceRefs"));
	sv_auto_free char *text = sv_json_dump(rendered, SV_JSON_PLAIN);
	return sv_template_has_actions(text) || sv_at(spec, "patchesFrom");
}

/* No hash of Resources covers the cluster, so Sveltos does not deploy when that alone changes. */
static bool only_cluster_changed(const struct sv_undeployed *undeployed, bool with_status)
{
	const struct sv_drift_case *feature = undeployed->feature;
	const struct sv_summary *summary = feature->part->summary;
	const struct sv_writes *cluster = &summary->cluster->writes;
	int64_t deployed = deployed_at(feature);
	int64_t edited = sv_later(undeployed->inputs.written_at, summary->writes.spec);
	if (feature->part->feature != SV_FEATURE_RESOURCES || undeployed->inputs.sources_unseen ||
	    !undeployed->inputs.written_at || edited > deployed)
		return false;
	if (cluster->edit > deployed)
		return !is_fresh_edit(cluster->edit, deployed, feature->now) ||
		       !spec_reads_cluster(summary->spec);
	/* A status is written often, and an edit in the deploy's own second may have come later. */
	return with_status && cluster->status > deployed &&
	       (edited < deployed || feature->now - deployed >= SV_SETTLE_SECONDS);
}

/* Until the object exists, its name may be known from a Secret alone. */
static json_t *describe_pair(const struct sv_pair *pair)
{
	if (!pair->found.live && pair->wanted->origin->secret)
		return sv_json_format("a new %s", pair->found.ref.kind);
	sv_auto_free char *name = sv_ref_describe(pair->found.ref);
	return sv_json_format("%s%s", pair->found.live ? "" : "the new ", name);
}

static const char *release_change_peek(const struct sv_undeployed *undeployed,
				       const struct sv_wanted_release *release)
{
	const struct sv_drift_case *feature = undeployed->feature;
	/* release.c says how a stored release is behind, pending or failed. */
	if (release->stored && release->action == SV_RELEASE_UPGRADE)
		return NULL;
	sv_auto_verdict verdict = sv_drift_judge_release(feature, release);
	if (verdict.verdict == SV_PENDING || verdict.also_pending || release->values_skipped)
		return sv_or(release->reason, "the values changed");
	/* The spec does not tell which version such a chart has now. */
	if (sv_release_is_from_flux(release) &&
	    is_fresh_edit(undeployed->inputs.written_at, deployed_at(feature), feature->now))
		return "its chart's source changed";
	return NULL;
}

static void add_releases(json_t *changes, const struct sv_undeployed *undeployed)
{
	const struct sv_desired *desired = undeployed->feature->part->desired;
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_release *release = desired->releases[i];
		const char *change = release_change_peek(undeployed, release);
		if (change)
			json_array_append_new(changes, sv_json_format("release %s/%s (%s)",
								      release->namespace,
								      release->name, change));
	}
}

static json_t *describe_unfetched(const json_t *source)
{
	sv_auto_free char *name = source ? sv_ref_describe(sv_ref_of(source)) : NULL;
	return name ? sv_json_format("what Flux has not fetched for the edited %s", name) : NULL;
}

bool sv_undeployed_needs_inputs(const struct sv_undeployed *undeployed)
{
	const struct sv_part *part = undeployed->feature->part;
	bool needed = json_array_size(undeployed->leftovers);
	sv_json_each(entry, sv_spec_entries_peek(part->summary->spec, part->feature))
		needed = needed || sv_flux_kind_peek(sv_object_kind(entry));
	for (size_t i = 0; !needed && i < part->desired->release_count; i++)
		needed = sv_release_is_from_flux(part->desired->releases[i]) ||
			 release_change_peek(undeployed, part->desired->releases[i]);
	for (size_t i = 0; !needed && i < part->pair_count; i++)
		needed = sv_pair_may_have_expired(&part->pairs[i]) ||
			 is_awaited(undeployed, &part->pairs[i]);
	return needed;
}

static void note_never_deployed(const struct sv_drift_case *feature, const json_t *by_cluster,
				struct sv_health *health)
{
	sv_auto_free char *names = sv_phrase_some(by_cluster, MOST_NAMED, ", ");
	if (json_array_size(by_cluster))
		sv_health_note(health,
			       "the cluster has changed, and so would %s; Sveltos does not deploy "
			       "for that alone, and reconcile --force does",
			       names);
	if (json_object_size(feature->undeployed_extras))
		sv_health_note(health,
			       "its extraLabels or extraAnnotations are not deployed; Sveltos does "
			       "not deploy for those alone, and reconcile --force does");
}

static void await_changes(const struct sv_undeployed *undeployed, const json_t *changes,
			  const struct sv_health_facts *facts, struct sv_health *health)
{
	const struct sv_part *part = undeployed->feature->part;
	const char *feature = sv_feature_name_peek(part->feature);
	sv_auto_free char *names = sv_phrase_some(changes, MOST_NAMED, ", ");
	if (sv_spec_sync_mode(part->summary->spec) == SV_SYNC_ONE_TIME) {
		sv_health_note(health, "%s has changed since; OneTime does not deploy %s", feature,
			       names);
		return;
	}
	int64_t edited_at = sv_later(undeployed->inputs.written_at, part->summary->writes.spec);
	bool is_dated =
		!undeployed->inputs.sources_unseen && edited_at >= deployed_at(undeployed->feature);
	json_t *cause =
		sv_summary_await_peek(facts, part->summary, is_dated ? edited_at : 0, health,
				      "Undeployed", "%s has yet to deploy %s", feature, names);
	/* What left no time of its own came after Sveltos' last look, and is never called stuck. */
	if (!is_dated)
		sv_cause_since(cause,
			       sv_progress_since(
				       facts, part->summary,
				       sv_later(sv_later(edited_at, part->summary->writes.status),
						deployed_at(undeployed->feature))));
	sv_json_set_text(cause, "feature", feature);
	sv_suggest_own(cause, "diff", part->summary);
	health->unapplied = true;
}

void sv_undeployed_judge(const struct sv_undeployed *undeployed,
			 const struct sv_health_facts *facts, struct sv_health *health)
{
	const struct sv_part *part = undeployed->feature->part;
	json_auto_t *changes = json_array();
	json_auto_t *by_cluster = json_array();
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		if (!is_awaited(undeployed, pair))
			continue;
		bool due_to_cluster =
			pair->wanted->origin->templated && only_cluster_changed(undeployed, true);
		json_array_append_new(due_to_cluster ? by_cluster : changes, describe_pair(pair));
	}
	/* Taking a key out of a source leaves no time, so a status alone explains no removal. */
	bool dropped_for_cluster =
		json_array_size(by_cluster) ||
		(undeployed->inputs.templated && only_cluster_changed(undeployed, false));
	add_releases(changes, undeployed);
	json_array_append_new(changes, describe_unfetched(undeployed->inputs.unfetched));
	sv_json_each(leftover, undeployed->leftovers) {
		sv_auto_free char *name = sv_ref_describe(sv_ref_from_json(leftover));
		json_array_append_new(dropped_for_cluster ? by_cluster : changes,
				      sv_json_format("the removal of %s", name));
	}
	note_never_deployed(undeployed->feature, by_cluster, health);
	if (json_array_size(changes))
		await_changes(undeployed, changes, facts, health);
}

void sv_edit_after_failure_judge(const struct sv_health_facts *facts,
				 const struct sv_summary *summary, const json_t *object,
				 enum sv_feature feature, struct sv_health *health)
{
	int64_t attempted = sv_feature_applied_at(object, feature);
	int64_t edited_at = sv_later(facts->inputs[feature].written_at, summary->writes.spec);
	/* A retry is sure to come. Once it has given up, only some edits start it again. */
	bool retries = sv_feature_state(summary, object, feature) == SV_FEATURE_RETRYING;
	if (!attempted || edited_at <= attempted ||
	    !(retries || is_fresh_edit(edited_at, attempted, facts->now)))
		return;
	json_t *cause = sv_summary_await_peek(facts, summary, edited_at, health, "Undeployed",
					      "%s was edited after its last attempt",
					      sv_feature_name_peek(feature));
	sv_json_set_text(cause, "feature", sv_feature_name_peek(feature));
}

void sv_fresh_edit_judge(const struct sv_health_facts *facts, const struct sv_summary *summary,
			 const json_t *object, enum sv_feature feature, struct sv_health *health)
{
	int64_t written_at = facts->inputs[feature].written_at;
	if (sv_spec_sync_mode(summary->spec) == SV_SYNC_ONE_TIME ||
	    (!facts->inputs[feature].unfetched &&
	     !is_fresh_edit(written_at, sv_feature_applied_at(object, feature), facts->now)))
		return;
	json_t *cause = sv_summary_await_peek(facts, summary, written_at, health, "Undeployed",
					      "a source of %s was edited after its last deploy",
					      sv_feature_name_peek(feature));
	sv_json_set_text(cause, "feature", sv_feature_name_peek(feature));
	health->unapplied = true;
}
