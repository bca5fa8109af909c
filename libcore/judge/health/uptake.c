#include "judge/health/uptake.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/compat/deploys.h"
#include "controller/freshness.h"
#include "controller/spec_copy.h"
#include "controller/status.h"
#include "doc/json_text.h"
#include "judge/health/progress.h"
#include "template/template.h"

/* From a controller's first writes to its being available. */
#define START_SECONDS 300

static bool has_templates(const json_t *part)
{
	sv_auto_free char *text = part ? sv_json_dump(part, SV_JSON_PLAIN) : NULL;
	return text && sv_template_has_actions(text);
}

/* Names, patches and values are rendered before they are hashed, unlike a policy's content. */
bool sv_feature_hashes_cluster(const struct sv_summary *summary, enum sv_feature feature,
			       const struct sv_feature_inputs *inputs)
{
	const json_t *spec = summary->spec;
	if (has_templates(sv_spec_entries_peek(spec, feature)) ||
	    has_templates(sv_at(spec, "templateResourceRefs")))
		return true;
	return sv_compat_hashes_rendered_patches(summary->cluster) &&
	       (has_templates(sv_at(spec, "patches")) ||
		(inputs->templated &&
		 (feature != SV_FEATURE_RESOURCES || sv_at(spec, "patchesFrom"))));
}

/* Each look hashes every feature, so the result of any one of them dates it. */
int64_t sv_summary_looked_at(const struct sv_summary *summary, const json_t *object)
{
	int64_t looked_at = sv_summary_deaf_until(object) ? summary->writes.status : 0;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		looked_at = sv_later(looked_at, sv_feature_applied_at(object, feature));
	return looked_at;
}

json_t *sv_controllers_caught_up(const struct sv_fleet *fleet)
{
	json_t *by_shard = json_object();
	for (size_t c = 0; c < fleet->cluster_count; c++) {
		const struct sv_cluster *cluster = fleet->clusters[c];
		int64_t latest = sv_integer_at(by_shard, cluster->shard);
		for (size_t s = 0; s < cluster->summary_count; s++) {
			const struct sv_writes *writes = &cluster->summaries[s]->writes;
			if (writes->status > writes->spec)
				latest = sv_later(latest, writes->spec);
		}
		json_object_set_new(by_shard, cluster->shard, json_integer(latest));
	}
	return by_shard;
}

static const struct sv_feature_inputs *inputs_peek(const struct sv_edit_case *edit)
{
	return &edit->facts->inputs[edit->feature];
}

static int64_t edited_at(const struct sv_edit_case *edit)
{
	const struct sv_summary *summary = edit->summary;
	int64_t edited = sv_later(inputs_peek(edit)->written_at, summary->writes.spec);
	/* The controller copies a spec by an update, which leaves no time if it only removes. */
	if (summary->profile->writes.spec > edited && !sv_summary_is_outdated(summary))
		edited = summary->profile->writes.spec;
	return sv_feature_hashes_cluster(summary, edit->feature, inputs_peek(edit))
		       ? sv_later(edited, summary->cluster->writes.edit)
		       : edited;
}

/* As it starts, the controller writes the present hash of Helm, and deploys nothing for it. */
static bool may_be_rehashed(const struct sv_edit_case *edit, int64_t edited, int64_t looked)
{
	const struct sv_summary *summary = edit->summary;
	const struct sv_controller *controller = sv_install_controller_peek(
		&edit->facts->fleet->install, SV_ROLE_ADDONS, summary->cluster->shard);
	return edit->feature == SV_FEATURE_HELM && controller && edited > looked &&
	       controller->changed_at > edited && summary->writes.status > edited &&
	       llabs(summary->writes.status - controller->changed_at) <= START_SECONDS;
}

/* The controller has yet to notice that the cluster's pause is over. */
static bool is_resuming(const struct sv_edit_case *edit)
{
	return sv_true_at(edit->object, "status", "reconciliationSuspended");
}

/* The controller works through its queue in order, so it is past whatever joined it well before. */
static bool is_passed(const struct sv_edit_case *edit, int64_t edited)
{
	int64_t queued = sv_progress_since(edit->facts, edit->summary, edited);
	return !is_resuming(edit) && !sv_summary_deaf_until(edit->object) &&
	       inputs_peek(edit)->caught_up_at - queued >= SV_SETTLE_SECONDS;
}

enum sv_uptake sv_uptake_of(const struct sv_edit_case *edit)
{
	const struct sv_feature_inputs *inputs = inputs_peek(edit);
	if (sv_spec_sync_mode(edit->summary->spec) == SV_SYNC_ONE_TIME)
		return SV_TAKEN_UP;
	if (inputs->hash == SV_HASH_CHANGED || inputs->unfetched)
		return SV_UPTAKE_DUE;
	int64_t edited = edited_at(edit);
	int64_t looked = sv_summary_looked_at(edit->summary, edit->object);
	if (may_be_rehashed(edit, edited, looked))
		return SV_UPTAKE_UNTOLD;
	if (inputs->hash == SV_HASH_SAME)
		return SV_TAKEN_UP;
	bool differs = inputs->hash == SV_HASH_DIFFERS;
	/* Within one second, a hash that differs tells that the edit came last. */
	bool seen = edited < looked || (edited == looked && !differs) || !edited ||
		    is_passed(edit, edited);
	if (seen && !inputs->sources_unseen)
		return SV_TAKEN_UP;
	return differs ? SV_UPTAKE_LIKELY_DUE : SV_UPTAKE_UNTOLD;
}

static bool is_worth_awaiting(const struct sv_edit_case *edit, enum sv_uptake uptake, int64_t since)
{
	if (uptake == SV_UPTAKE_DUE)
		return true;
	if (uptake == SV_UPTAKE_LIKELY_DUE && edit->gated)
		return is_resuming(edit) || !sv_is_stuck(edit->facts, since);
	return edited_at(edit) > sv_summary_looked_at(edit->summary, edit->object) &&
	       edit->facts->now - since < SV_SETTLE_SECONDS;
}

static bool doubt(const struct sv_edit_case *edit, struct sv_error *err)
{
	const char *feature = sv_feature_name_peek(edit->feature);
	enum sv_code unseen = inputs_peek(edit)->sources_unseen;
	/* With a hash to compare, all of them were read. */
	if (unseen && inputs_peek(edit)->hash == SV_HASH_UNKNOWN)
		return sv_fail(
			err, unseen,
			"a source of %s was not read as Sveltos has it, so nothing shows "
			"whether an edit of it is deployed; a remoteURL takes --allow-remote, "
			"and --allow-gaps does without",
			feature);
	return sv_fail(err, SV_NO_REPORT,
		       "%s was edited after its last deploy, and nothing shows whether Sveltos has "
		       "yet to see that or found nothing to do; kubectl sveltos reconcile --force "
		       "deploys it again",
		       feature);
}

static void await(const struct sv_edit_case *edit, int64_t edited, const char *last,
		  struct sv_health *health)
{
	const char *feature = sv_feature_name_peek(edit->feature);
	json_t *cause =
		sv_summary_await_peek(edit->facts, edit->summary, edited, health, "Undeployed",
				      "%s was edited after its last %s", feature, last);
	sv_json_set_text(cause, "feature", feature);
	health->unapplied = true;
}

static bool judge(const struct sv_edit_case *edit, const char *last, struct sv_health *health,
		  struct sv_error *err)
{
	enum sv_uptake uptake = sv_uptake_of(edit);
	if (uptake == SV_TAKEN_UP)
		return true;
	int64_t edited = edited_at(edit);
	int64_t looked = sv_summary_looked_at(edit->summary, edit->object);
	if (!is_worth_awaiting(edit, uptake, sv_later(edited, looked)))
		return doubt(edit, err);
	/* An edit that left no time of its own may have come a moment ago. */
	await(edit, edited >= looked || inputs_peek(edit)->unfetched ? edited : 0, last, health);
	return true;
}

bool sv_uptake_judge(const struct sv_edit_case *edit, struct sv_health *health,
		     struct sv_error *err)
{
	return judge(edit, "deploy", health, err);
}

bool sv_retry_judge(const struct sv_edit_case *edit, struct sv_health *health, struct sv_error *err)
{
	/* Once it has given up, only some edits start it again. */
	if (sv_feature_state(edit->summary, edit->object, edit->feature) == SV_FEATURE_GAVE_UP)
		return inputs_peek(edit)->sources_unseen || judge(edit, "attempt", health, err);
	int64_t attempted = sv_feature_applied_at(edit->object, edit->feature);
	bool is_dated = attempted && edited_at(edit) > attempted;
	if (is_dated || inputs_peek(edit)->hash == SV_HASH_CHANGED)
		await(edit, is_dated ? edited_at(edit) : 0, "attempt", health);
	return true;
}
