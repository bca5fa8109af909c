/* dependsOn, on one cluster. */
#include "base/clock.h"
#include "base/text.h"
#include "controller/holds.h"
#include "controller/spec_copy.h"
#include "judge/health/causes.h"
#include "judge/health/suggest.h"

#define MAX_CHAIN 64

/* Leaves in `health` what the root's own deploy shows. */
static char *describe_root(const struct sv_health_facts *facts, const struct sv_dependency *root,
			   struct sv_health *health)
{
	if (root->absent)
		return sv_copy("does not exist");
	if (!root->summary)
		return sv_copy("is not deployed to this cluster");

	json_auto_t *object = sv_summary_object(root->summary);
	unsigned holds = sv_summary_holds(facts->fleet, root->summary, object, SV_FEATURE_COUNT);
	if (holds & SV_HOLD_PAUSED)
		return sv_copy("is paused");
	if (holds & SV_HOLD_DRY_RUN)
		return sv_copy("is in DryRun, and so is never provisioned");
	/* Whether the root is stuck, its own item says. */
	struct sv_health_facts own = *facts;
	own.stuck_seconds = 0;
	sv_summary_judge_deploys(&own, root->summary, object, health);
	return sv_format("%s: %s",
			 health->verdict == SV_FAILED ? "fails" : "is not provisioned yet",
			 sv_text_at(health->root, "message"));
}

/* Follows unmet dependencies to their root. False when they run in a circle. */
static bool follow(const struct sv_fleet *fleet, struct sv_dependency *link, json_t *chain)
{
	while (json_array_size(chain) < MAX_CHAIN) {
		bool seen = sv_json_has_text(chain, link->name);
		json_array_append_new(chain, sv_json_string(link->name));
		if (seen)
			return false;
		struct sv_dependency next =
			link->summary ? sv_summary_unmet_dependency(fleet, link->summary)
				      : (struct sv_dependency){0};
		if (!next.name)
			break;
		*link = next;
	}
	return true;
}

static void point_to_root(json_t *cause, const struct sv_summary *summary,
			  const struct sv_dependency *root)
{
	if (root->summary)
		sv_suggest_own(cause, "health", root->summary);
	else if (root->profile && root->profile->object)
		sv_suggest_kubectl(cause, "describe", sv_ref_of(root->profile->object));
	else
		sv_suggest_dependencies(cause, summary->profile);
}

/* A chain is read off the summaries, which an edit of the profiles may have yet to reach. */
static bool chain_is_current(const struct sv_summary *summary, const json_t *chain)
{
	for (size_t i = 0; i < summary->cluster->summary_count; i++) {
		const struct sv_summary *member = summary->cluster->summaries[i];
		if (sv_json_has_text(chain, member->profile->name) &&
		    sv_summary_is_outdated(member))
			return false;
	}
	return true;
}

static void blame_chain(const struct sv_health_facts *facts, const struct sv_summary *summary,
			struct sv_dependency link, struct sv_health *health)
{
	json_auto_t *chain = json_pack("[o]", sv_json_string(summary->profile->name));
	bool ends = follow(facts->fleet, &link, chain);
	sv_auto_free char *path = sv_json_join(chain, " -> ");
	if (!ends) {
		json_t *cycle = sv_health_cause_peek(health, SV_BLOCKED, "DependencyCycle",
						     "its dependencies form a cycle: %s", path);
		sv_cause_advise(cycle, "remove one of these from dependsOn");
		sv_cause_since(cycle, summary->writes.edit);
		sv_suggest_dependencies(cycle, summary->profile);
		if (chain_is_current(summary, chain))
			sv_cause_final(cycle);
		return;
	}
	sv_auto_health of_root = {0};
	sv_auto_free char *state = describe_root(facts, &link, &of_root);
	sv_auto_free char *through = json_array_size(chain) > 2 ? sv_format(" (%s)", path) : NULL;
	json_t *cause = sv_health_cause_peek(health, SV_BLOCKED, "DependencyUnmet",
					     "waits for %s %s%s, which %s", summary->profile->kind,
					     link.name, sv_or(through, ""), state);
	json_object_set(cause, "chain", chain);
	sv_cause_since(cause, sv_later(summary->writes.edit,
				       sv_time_of(sv_text_at(of_root.root, "since"))));
	if (sv_true_at(of_root.root, "final") && chain_is_current(summary, chain))
		sv_cause_final(cause);
	point_to_root(cause, summary, &link);
	if (link.absent)
		sv_cause_advise(cause, "create %s, or remove it from dependsOn", link.name);
	else
		sv_cause_advise(cause, "it deploys by itself once %s is provisioned", link.name);
}

const struct sv_summary *sv_dependency_root_peek(const struct sv_fleet *fleet,
						 const struct sv_summary *summary)
{
	struct sv_dependency link = sv_summary_unmet_dependency(fleet, summary);
	json_auto_t *chain = json_array();
	return link.name && follow(fleet, &link, chain) ? link.summary : NULL;
}

void sv_dependency_blame(const struct sv_health_facts *facts, const struct sv_summary *summary,
			 const json_t *object, struct sv_health *health)
{
	struct sv_dependency link = sv_summary_unmet_dependency(facts->fleet, summary);
	if (link.name) {
		blame_chain(facts, summary, link, health);
		return;
	}
	json_t *cause = sv_health_cause_peek(health, SV_BLOCKED, "DependencyUnmet", "%s",
					     sv_text_at(object, "status", "dependencies"));
	sv_cause_since(cause, summary->writes.edit);
	sv_suggest_for_cluster(cause, "health", summary->cluster);
}

char *sv_dependency_dependents(const struct sv_summary *summary)
{
	struct sv_buffer names = {0};
	for (size_t i = 0; i < summary->cluster->summary_count; i++) {
		const struct sv_summary *other = summary->cluster->summaries[i];
		if (other != summary &&
		    sv_json_has_text(sv_at(other->spec, "dependsOn"), summary->profile->name))
			sv_buffer_join(&names, ", ", other->profile->id);
	}
	return sv_buffer_take(&names);
}
