#include "commands/diff/review/registrations.h"

#include "base/text.h"
#include "commands/diff/review/reach.h"
#include "doc/prose/phrases.h"
#include "fleet/credentials.h"
#include "judge/gate/blame.h"

#define CLUSTERS_NAMED 3

static void weigh_deletion(struct sv_review *review, const struct sv_cluster *cluster,
			   struct sv_findings *findings)
{
	struct sv_proposed *proposed =
		sv_proposed_peek(review->changes, sv_ref_of(cluster->object));
	if (!proposed || !proposed->deleted)
		return;
	proposed->used = true;
	sv_review_add_reached(review, cluster);
	if (sv_equal(cluster->type, "Capi"))
		sv_findings_topic_note(
			findings, sv_place_cluster(cluster), SV_TOPIC_CONTENTS,
			"deleting Cluster %s has Cluster API destroy that cluster: its "
			"machines, and all that runs on them",
			cluster->id);
}

/* Cluster API writes its own kubeconfigs anew, and the proposal may bring an ExternalSecret. */
static bool comes_back(const struct sv_review *review, const struct sv_cluster *cluster,
		       struct sv_ref secret)
{
	if (sv_equal(cluster->type, "Capi") &&
	    sv_at(sv_review_earlier_peek(review, secret), "metadata", "ownerReferences"))
		return true;
	for (size_t i = 0; i < review->changes->all.count; i++) {
		const struct sv_proposed *proposed = review->changes->all.values[i];
		if (!proposed->deleted && !proposed->refused &&
		    sv_object_makes_secret(
			    sv_review_proposed_peek(review, sv_ref_from_json(proposed->name)),
			    secret))
			return true;
	}
	return false;
}

/* `lockouts` is {sv_ref_key(): {secret, clusters}}, since clusters may share a Secret. */
static void weigh_kubeconfig(struct sv_review *review, const struct sv_cluster *cluster,
			     json_t *lockouts)
{
	sv_auto_free char *name = sv_cluster_kubeconfig_name(cluster);
	struct sv_ref secret = {"v1", "Secret", cluster->namespace, name};
	struct sv_proposed *proposed = name ? sv_proposed_peek(review->changes, secret) : NULL;
	if (!proposed || !proposed->deleted)
		return;
	proposed->used = true;
	if (cluster->deleting || comes_back(review, cluster, secret))
		return;
	sv_review_add_reached(review, cluster);
	sv_auto_free char *key = sv_ref_key(secret);
	json_t *lockout = sv_json_ensure_object_peek(lockouts, key);
	json_object_set(lockout, "secret", proposed->name);
	sv_json_add_unique(sv_json_ensure_array_peek(lockout, "clusters"), cluster->id);
}

static void publish_lockout(const json_t *lockout, struct sv_findings *findings)
{
	sv_auto_free char *clusters =
		sv_phrase_some(sv_at(lockout, "clusters"), CLUSTERS_NAMED, ", ");
	sv_auto_free char *message =
		sv_format("it is deleted, but Sveltos needs its kubeconfig to reach %s; "
			  "keep it, or deregister the cluster too",
			  clusters);
	sv_findings_add(findings,
			sv_management_error(sv_ref_from_json(sv_at(lockout, "secret")), message));
}

void sv_review_registrations(struct sv_review *review, struct sv_findings *findings)
{
	const struct sv_fleet *fleet = review->scan->fleet;
	json_auto_t *lockouts = json_object();
	for (size_t i = 0; review->changes->all.count && i < fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = fleet->clusters[i];
		if (!cluster->selected || !cluster->object)
			continue;
		weigh_deletion(review, cluster, findings);
		weigh_kubeconfig(review, cluster, lockouts);
	}
	sv_json_each_member(key, lockout, lockouts)
		publish_lockout(lockout, findings);
}
