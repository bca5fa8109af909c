/* What keeps a ClusterSummary from going away. */
#include "base/clock.h"
#include "base/text.h"
#include "controller/holds.h"
#include "judge/health/causes.h"
#include "judge/health/suggest.h"
#include "report/quote.h"

struct deletion {
	const struct sv_health_facts *facts;
	const struct sv_summary *summary;
	const json_t *object;
	struct sv_health *health;
};

static json_t *held(const struct deletion *deletion, const char *why, const char *advice)
{
	json_t *cause = sv_health_cause_peek(deletion->health, SV_DELETING, "DeletionBlocked",
					     "its deletion is blocked: %s", why);
	sv_cause_advise(cause, "%s", advice);
	return cause;
}

static json_t *held_by_controller(const struct deletion *deletion)
{
	unsigned holds = sv_summary_holds(deletion->facts->fleet, deletion->summary,
					  deletion->object, SV_FEATURE_COUNT);
	if (holds & SV_HOLD_PAUSED)
		return held(deletion, sv_holds_clause_peek(holds & SV_HOLD_PAUSED), "unpause it");
	if (holds & SV_HOLD_UNSERVED)
		return held(deletion, sv_holds_clause_peek(SV_HOLD_UNSERVED),
			    "start one, or move the cluster to another shard");
	if (holds & SV_HOLD_STOPPED)
		return held(deletion, sv_holds_clause_peek(SV_HOLD_STOPPED), "start it");
	if (holds & SV_HOLD_DRY_RUN)
		return held(
			deletion, "a profile in DryRun never finishes deleting",
			"set its syncMode to Continuous, which also withdraws what it deployed");
	return NULL;
}

static json_t *held_by_dependents(const struct deletion *deletion)
{
	const char *recorded = sv_text_at(deletion->object, "status", "dependencies");
	const char *advice = "delete what depends on it, or take it out of dependsOn there";
	sv_auto_free char *dependents = sv_dependency_dependents(deletion->summary);
	if (!*dependents && !sv_contains(recorded, "still depends on"))
		return NULL;
	sv_auto_free char *why = sv_format("it is still a dependency of %s", dependents);
	json_t *cause = held(deletion, *dependents ? why : recorded, advice);
	sv_suggest_dependencies(cause, deletion->summary->profile);
	return cause;
}

static json_t *held_by_failure(const struct deletion *deletion)
{
	const char *message = sv_text_at(deletion->object, "status", "failureMessage");
	sv_json_each(entry, sv_at(deletion->object, "status", "featureSummaries"))
		if (sv_ends(sv_text_at(entry, "status"), "Removing"))
			message = sv_or(sv_text_at(entry, "failureMessage"), message);
	if (!*message)
		return NULL;
	const char *why = sv_quote_peek(deletion->facts->quotes, deletion->summary, message);
	json_t *cause = held(deletion, why, "Sveltos keeps retrying the removal");
	sv_suggest_controller_log(cause, deletion->facts->fleet, deletion->summary);
	return cause;
}

static json_t *held_by_cluster(const struct deletion *deletion)
{
	sv_auto_health cluster = {0};
	sv_cluster_judge(deletion->facts, deletion->summary->cluster, &cluster);
	if (!cluster.root || !deletion->summary->cluster->object)
		return NULL;
	json_t *cause = held(deletion, sv_text_at(cluster.root, "message"),
			     "bring the cluster back, or deregister it");
	sv_json_copy_member(cause, cluster.root, "command");
	return cause;
}

/*
 * Removing Helm charts from a Cluster API cluster hangs, silently, while another Helm profile names
 * a SveltosCluster of the same name.
 */
static json_t *held_by_namesake(const struct deletion *deletion)
{
	const struct sv_fleet *fleet = deletion->facts->fleet;
	const struct sv_cluster *cluster = deletion->summary->cluster;
	if (!sv_equal(cluster->type, "Capi") ||
	    !sv_spec_entries_peek(deletion->summary->spec, SV_FEATURE_HELM))
		return NULL;
	for (size_t i = 0; i < fleet->profile_count; i++) {
		const struct sv_profile *other = fleet->profiles[i];
		if (other == deletion->summary->profile ||
		    !sv_spec_entries_peek(other->spec, SV_FEATURE_HELM))
			continue;
		sv_json_each(named, sv_at(other->spec, "clusterRefs")) {
			if (!sv_equal(sv_text_at(named, "kind"), "SveltosCluster") ||
			    !sv_equal(sv_text_at(named, "name"), cluster->name) ||
			    !sv_equal(sv_text_at(named, "namespace"), cluster->namespace))
				continue;
			sv_auto_free char *why = sv_format(
				"Helm removal is known to hang while another Helm profile (%s) "
				"names a SveltosCluster with this cluster's name",
				other->id);
			json_t *cause = held(deletion, why,
					     "take that entry out of its clusterRefs for now");
			sv_suggest_kubectl(cause, "describe", sv_ref_of(other->object));
			return cause;
		}
	}
	return NULL;
}

static void explain(const struct deletion *deletion)
{
	if (held_by_controller(deletion) || held_by_dependents(deletion) ||
	    held_by_cluster(deletion) || held_by_failure(deletion) || held_by_namesake(deletion))
		return;
	sv_auto_free char *finalizers =
		sv_json_join(sv_at(deletion->object, "metadata", "finalizers"), ", ");
	json_t *cause = sv_health_cause_peek(deletion->health, SV_DELETING, "Deleting",
					     "it is being deleted");
	if (*finalizers)
		sv_cause_advise(cause, "it goes once these finalizers are done: %s", finalizers);
}

static int64_t deleted_at(const json_t *object)
{
	return sv_time_of(sv_text_at(object, "metadata", "deletionTimestamp"));
}

/* A profile goes before its summaries do. One that is gone left no time of its own. */
static int64_t deleting_since(const struct sv_summary *summary, const json_t *object)
{
	int64_t since = sv_time_or(deleted_at(summary->profile->object), deleted_at(object));
	since = sv_time_or(since, deleted_at(summary->cluster->object));
	return sv_time_or(since, sv_later(summary->writes.edit, summary->writes.status));
}

bool sv_deletion_judge(const struct sv_health_facts *facts, const struct sv_summary *summary,
		       const json_t *object, struct sv_health *health)
{
	if (summary->deleting || summary->profile->deleting)
		explain(&(struct deletion){facts, summary, object, health});
	else if (summary->cluster->deleting)
		sv_health_cause_peek(health, SV_DELETING, "Deleting",
				     "its cluster is being deleted");
	else if (!summary->profile->object && facts->fleet->profiles_unread.code == SV_OK)
		sv_health_cause_peek(health, SV_DELETING, "ProfileGone", "its profile is gone");
	if (health->verdict != SV_DELETING)
		return false;
	sv_cause_since(health->root, deleting_since(summary, object));
	bool with_cluster = summary->cluster->deleting && !summary->deleting;
	if (!sv_at(health->root, "command"))
		sv_suggest_kubectl(health->root, "describe",
				   with_cluster ? sv_ref_of(summary->cluster->object)
						: sv_summary_ref(summary));
	return true;
}
