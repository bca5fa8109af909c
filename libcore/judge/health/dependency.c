#include "judge/health/dependency.h"

#include "base/text.h"
#include "judge/health/feature.h"

#define MAX_CHAIN 64

/* A dependency that is not met. Its profile or summary may be missing. */
struct link {
	const char *name;
	const struct sv_profile *profile;
	const struct sv_summary *summary;
};

static struct link first_unmet(const struct sv_fleet *fleet, const struct sv_summary *summary)
{
	const struct sv_profile *own = summary->profile;
	sv_json_each(name, sv_at(summary->spec, "dependsOn")) {
		struct link link = {.name = sv_json_text_peek(name)};
		link.profile = sv_fleet_profile_peek(fleet, own->kind, own->namespace, link.name);
		if (link.profile)
			link.summary = sv_cluster_summary_peek(summary->cluster, link.profile);
		json_auto_t *object = link.summary ? sv_summary_object(link.summary) : NULL;
		if (!object || !sv_summary_is_provisioned(link.summary, object))
			return link;
	}
	return (struct link){0};
}

static bool is_absent(const struct sv_fleet *fleet, const struct link *link)
{
	return !link->summary && (!link->profile || !link->profile->object) &&
	       fleet->profiles_unread.code == SV_OK;
}

static char *describe_root(const struct sv_summary_judge *judge, const struct link *root)
{
	if (is_absent(judge->fleet, root))
		return sv_copy("does not exist");
	if (!root->summary)
		return sv_copy("is not deployed to this cluster");
	if (root->summary->paused)
		return sv_copy("is paused");
	if (sv_spec_sync_mode(root->summary->spec) == SV_SYNC_DRY_RUN)
		return sv_copy("is in DryRun, and so is never provisioned");

	json_auto_t *object = sv_summary_object(root->summary);
	sv_auto_health health = {0};
	sv_summary_judge_deploys(judge, root->summary, object, &health);
	return sv_format("%s: %s", health.verdict == SV_FAILED ? "fails" : "is not provisioned yet",
			 sv_text_at(health.root, "message"));
}

/* Follows unmet dependencies to their root. False when they run in a circle. */
static bool follow(const struct sv_fleet *fleet, struct link *link, json_t *chain)
{
	while (json_array_size(chain) < MAX_CHAIN) {
		bool seen = sv_json_has_text(chain, link->name);
		json_array_append_new(chain, sv_json_string(link->name));
		if (seen)
			return false;
		struct link next =
			link->summary ? first_unmet(fleet, link->summary) : (struct link){0};
		if (!next.name)
			break;
		*link = next;
	}
	return true;
}

static void blame_chain(const struct sv_summary_judge *judge, const struct sv_summary *summary,
			struct link link, struct sv_health *health)
{
	json_auto_t *chain = json_pack("[o]", sv_json_string(summary->profile->name));
	bool ends = follow(judge->fleet, &link, chain);
	sv_auto_free char *path = sv_json_join(chain, " -> ");
	if (!ends) {
		json_t *cycle = sv_health_cause_peek(health, SV_BLOCKED, "DependencyCycle",
						     "its dependencies form a cycle: %s", path);
		sv_cause_advise(cycle, "remove one of these from dependsOn");
		return;
	}
	sv_auto_free char *state = describe_root(judge, &link);
	sv_auto_free char *through = json_array_size(chain) > 2 ? sv_format(" (%s)", path) : NULL;
	json_t *cause = sv_health_cause_peek(health, SV_BLOCKED, "DependencyUnmet",
					     "waits for %s %s%s, which %s", summary->profile->kind,
					     link.name, sv_or(through, ""), state);
	json_object_set(cause, "chain", chain);
	if (is_absent(judge->fleet, &link))
		sv_cause_advise(cause, "create %s, or remove it from dependsOn", link.name);
	else
		sv_cause_advise(cause, "it deploys by itself once %s is provisioned", link.name);
}

bool sv_dependency_blocks(const struct sv_summary_judge *judge, const struct sv_summary *summary,
			  const json_t *object, struct sv_health *health)
{
	const char *recorded = sv_text_at(object, "status", "dependencies");
	bool said = sv_contains(recorded, "is a dependency");
	if (!said && sv_summary_is_provisioned(summary, object))
		return false;
	struct link link = first_unmet(judge->fleet, summary);
	/* A summary can also wait in silence, but not once Sveltos has found its dependencies met.
	 */
	if (link.name && (said || is_absent(judge->fleet, &link) ||
			  !sv_equal(recorded, "All dependencies deployed")))
		blame_chain(judge, summary, link, health);
	else if (said)
		sv_health_cause_peek(health, SV_BLOCKED, "DependencyUnmet", "%s", recorded);
	return health->verdict == SV_BLOCKED;
}

char *sv_dependency_dependents(const struct sv_summary *summary)
{
	struct sv_buffer names = {0};
	for (size_t i = 0; i < summary->cluster->summary_count; i++) {
		const struct sv_summary *other = summary->cluster->summaries[i];
		if (sv_equal(other->profile->kind, summary->profile->kind) &&
		    sv_json_has_text(sv_at(other->spec, "dependsOn"), summary->profile->name))
			sv_buffer_join(&names, ", ", other->profile->id);
	}
	return sv_buffer_take(&names);
}
