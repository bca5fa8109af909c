#include "judge/health/progress.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/freshness.h"
#include "controller/holds.h"
#include "controller/spec_copy.h"
#include "controller/status.h"
#include "judge/health/causes.h"
#include "judge/health/suggest.h"
#include "template/go/time.h"

/* From one failure to the next: the least back-off, and the most with Helm's default timeout. */
#define QUICKEST_RETRY_SECONDS 10
#define SLOWEST_RETRY_SECONDS 360
/* Times are whole seconds, so a write in the second of an attempt may have come after it. */
#define REACTION_SECONDS 5

static int64_t dependencies_met_at(const struct sv_fleet *fleet, const struct sv_summary *summary)
{
	const struct sv_profile *own = summary->profile;
	int64_t latest = 0;
	sv_json_each(name, sv_at(summary->spec, "dependsOn")) {
		const struct sv_profile *profile = sv_fleet_profile_peek(
			fleet, own->kind, own->namespace, sv_json_text_peek(name));
		const struct sv_summary *needed =
			profile ? sv_cluster_summary_peek(summary->cluster, profile) : NULL;
		json_auto_t *object = needed ? sv_summary_object(needed) : NULL;
		for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
			latest = sv_later(latest, sv_feature_applied_at(object, feature));
	}
	return latest;
}

int64_t sv_progress_since(const struct sv_health_facts *facts, const struct sv_summary *summary,
			  int64_t asked_at)
{
	if (!asked_at)
		return 0;
	const struct sv_cluster *cluster = summary->cluster;
	const struct sv_controller *controller =
		sv_install_controller_peek(&facts->fleet->install, SV_ROLE_ADDONS, cluster->shard);
	const int64_t times[] = {
		summary->writes.edit,
		cluster->writes.edit,
		cluster->pull ? 0 : cluster->writes.status, /* each heartbeat is such a write */
		controller ? controller->changed_at : 0,
		dependencies_met_at(facts->fleet, summary),
	};
	for (size_t i = 0; i < SV_COUNT(times); i++)
		asked_at = sv_later(asked_at, times[i]);
	return asked_at;
}

int64_t sv_rollout_advanced_at(const struct sv_profile *profile)
{
	/* Its status lists the clusters that are done, even those that were not read. */
	return sv_at(profile->spec, "maxUpdate")
		       ? sv_later(profile->writes.status, profile->advanced_at)
		       : 0;
}

int64_t sv_release_timeout_seconds(const json_t *entry)
{
	int64_t timeout = 0;
	return sv_time_read_duration(sv_slice_of(sv_text_at(entry, "options", "timeout")), &timeout)
		       ? timeout / SV_TIME_SECOND
		       : 0;
}

bool sv_summary_is_stuck(const struct sv_health_facts *facts, const struct sv_summary *summary,
			 int64_t since)
{
	if (!sv_is_stuck(facts, since))
		return false;
	json_auto_t *object = sv_summary_object(summary);
	sv_auto_health cluster = {0};
	sv_cluster_judge(facts, summary->cluster, &cluster);
	sv_auto_free char *poll = sv_summary_next_poll(object, facts->now);
	return !cluster.root && !poll && !summary->paused &&
	       !sv_cluster_holds(facts->fleet, summary->cluster);
}

json_t *sv_summary_await_peek(const struct sv_health_facts *facts, const struct sv_summary *summary,
			      int64_t asked_at, struct sv_health *health, const char *reason,
			      const char *format, ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	int64_t since = sv_progress_since(facts, summary, asked_at);
	bool stuck = !health->stands && sv_summary_is_stuck(facts, summary, since);
	json_t *cause = sv_health_await_peek(health, facts, since, stuck, reason, "%s", message);
	if (stuck)
		sv_suggest_controller_log(cause, facts->fleet, summary);
	else
		sv_suggest_own(cause, "health --wait", summary);
	return cause;
}

int64_t sv_feature_asked_at(const struct sv_health_facts *facts, const struct sv_summary *summary,
			    const json_t *object, enum sv_feature feature)
{
	const struct sv_feature_inputs *inputs = &facts->inputs[feature];
	const json_t *entry = sv_feature_status_peek(object, feature);
	/* Whoever erased the status took the time of that along. */
	if (inputs->status_erased && !entry)
		return 0;
	/* Without a nextReconcileTime to move on, the status was last written when it changed. */
	bool rewritten = sv_summary_deaf_until(object) && (!entry || sv_at(entry, "hash"));
	bool traced = rewritten && !inputs->sources_unseen && !inputs->drift_unseen &&
		      !inputs->status_erased;
	int64_t asked_at = traced ? summary->writes.status_before : summary->writes.status;
	asked_at = sv_later(asked_at, sv_later(summary->writes.edit, inputs->written_at));
	return sv_later(asked_at, sv_feature_applied_at(object, feature));
}

const char *sv_feature_untraced_peek(const struct sv_health_facts *facts,
				     const struct sv_summary *summary, const json_t *object,
				     enum sv_feature feature)
{
	const struct sv_feature_inputs *inputs = &facts->inputs[feature];
	struct sv_health_facts all_seen = *facts;
	all_seen.inputs[feature] = (struct sv_feature_inputs){inputs->written_at};
	int64_t earliest = sv_feature_asked_at(&all_seen, summary, object, feature);
	if (sv_is_stuck(facts, sv_feature_asked_at(facts, summary, object, feature)) ||
	    !sv_summary_is_stuck(facts, summary, sv_progress_since(facts, summary, earliest)))
		return NULL;
	if (inputs->status_erased)
		return "its status may just have been erased, as by sveltosctl redeploy";
	return inputs->sources_unseen
		       ? "a source that could not be read may just have changed"
		       : "its drift report was not read, and a repair may just have begun";
}

int64_t sv_feature_failing_since(const struct sv_health_facts *facts,
				 const struct sv_summary *summary, const json_t *object,
				 enum sv_feature feature)
{
	int64_t last = sv_feature_applied_at(object, feature);
	if (!last)
		return sv_time_or(summary->writes.status, summary->writes.edit);
	/* Each attempt writes lastAppliedTime anew, so only their count leads back to the first. */
	int64_t failures =
		sv_integer_at(sv_feature_status_peek(object, feature), "consecutiveFailures");
	failures = sv_earlier(sv_later(failures, 1), last / SLOWEST_RETRY_SECONDS);
	int64_t latest = last - (failures - 1) * QUICKEST_RETRY_SECONDS;
	int64_t edited = sv_later(summary->writes.spec, facts->inputs[feature].written_at);
	bool began_with_edit = edited <= last && edited >= last - failures * SLOWEST_RETRY_SECONDS;
	return began_with_edit ? edited : latest;
}

bool sv_feature_failure_is_current(const struct sv_health_facts *facts,
				   const struct sv_summary *summary, const json_t *object,
				   enum sv_feature feature)
{
	const struct sv_feature_inputs *inputs = &facts->inputs[feature];
	if (inputs->sources_unseen || sv_summary_is_outdated(summary))
		return false;
	int64_t attempted = sv_feature_applied_at(object, feature);
	int64_t edited = sv_later(sv_later(summary->writes.edit, summary->cluster->writes.edit),
				  inputs->written_at);
	return edited < attempted ||
	       facts->now - edited >= (edited == attempted ? REACTION_SECONDS : SV_SETTLE_SECONDS);
}
