#include "judge/health/progress.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/holds.h"
#include "controller/status.h"
#include "judge/health/causes.h"
#include "judge/health/suggest.h"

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
	/* Its status lists the clusters that are done, which also covers those that were not read.
	 */
	return sv_at(profile->spec, "maxUpdate")
		       ? sv_later(profile->writes.status, profile->advanced_at)
		       : 0;
}

static bool wait_is_explained(const struct sv_health_facts *facts, const struct sv_summary *summary)
{
	json_auto_t *object = sv_summary_object(summary);
	sv_auto_health cluster = {0};
	sv_cluster_judge(facts, summary->cluster, &cluster);
	sv_auto_free char *poll = sv_summary_next_poll(object, facts->now);
	return cluster.root || poll || summary->paused ||
	       sv_cluster_holds(facts->fleet, summary->cluster);
}

json_t *sv_summary_await_peek(const struct sv_health_facts *facts, const struct sv_summary *summary,
			      int64_t asked_at, struct sv_health *health, const char *reason,
			      const char *format, ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	int64_t since = sv_progress_since(facts, summary, asked_at);
	bool stuck =
		sv_is_stuck(facts, since) && !health->stands && !wait_is_explained(facts, summary);
	json_t *cause = stuck ? sv_health_stuck_peek(health, facts, reason, message)
			      : sv_health_cause_peek(health, SV_PROGRESSING, reason, "%s", message);
	sv_cause_since(cause, since);
	if (stuck)
		sv_suggest_controller_log(cause, facts->fleet, summary);
	else
		sv_suggest_own(cause, "health --wait", summary);
	return cause;
}
