/* Tells the entries of managedFields apart: Sveltos, people and other controllers. */
#include "base/clock.h"
#include "controller/stamps.h"
#include "judge/compare/walk.h"
#include "karmada/member/stamps.h"

/* lastAppliedTime is by the controller's clock, and managedFields by the cluster's. */
#define CLOCK_SLACK_SECONDS 5

static const struct sv_author nobody = {.writer = {"", "", ""}};
const struct sv_author sv_author_deployer = {{"", "", ""}, SV_AUTHOR_DEPLOYER};

static bool has_deployer_name(const struct sv_walk *walk, const struct sv_writer *writer)
{
	if (*writer->subresource)
		return false;
	if (walk->rules->karmada)
		return sv_manager_is_karmada(writer->manager);
	if (sv_equal(writer->manager, SV_MANAGER_APPLY))
		return true;
	if (walk->rules->helm)
		return sv_one_of(writer->manager, SV_MANAGER_BINARY, "helm");
	return walk->replaced && sv_equal(writer->manager, SV_MANAGER_BINARY);
}

/*
 * CRDs, and releases of Helm 3, are written by Update under a name that many operators share.
 * Such an entry is Sveltos' alone only if it has not moved since the deploy.
 */
static enum sv_author_role role_of_update(const struct sv_walk *walk,
					  const struct sv_writer *writer)
{
	int64_t time = 0;
	return sv_time_parse(writer->time, &time) &&
			       time <= walk->rules->deployed_at + CLOCK_SLACK_SECONDS
		       ? SV_AUTHOR_DEPLOYER
		       : SV_AUTHOR_CREATOR;
}

static bool is_creator(const struct sv_writer *writer, const char *created, const char *deployed)
{
	if (sv_one_of(writer->manager, "kubectl-create", "before-first-apply"))
		return true;
	/* Times are in seconds, and an edit can follow the creation within one. */
	return *created && sv_equal(writer->time, created) && !sv_equal(deployed, created) &&
	       !*writer->subresource &&
	       !sv_one_of(writer->manager, "kubectl-edit", "kubectl-patch", "kubectl-set",
			  "kubectl-label", "kubectl-annotate", "kubectl-rollout");
}

/* Gives the time of the deployer's entry, or NULL when it has none. */
static const char *find_deployer(struct sv_walk *walk, bool applies)
{
	const char *time = NULL;
	for (size_t i = 0; i < walk->author_count; i++) {
		struct sv_author *author = &walk->authors[i];
		if (author->writer.applies != applies || !has_deployer_name(walk, &author->writer))
			continue;
		author->role = applies || walk->rules->karmada
				       ? SV_AUTHOR_DEPLOYER
				       : role_of_update(walk, &author->writer);
		time = author->writer.time;
	}
	return time;
}

/* Helm 3 sends whole objects by Update, and that entry stays beside a later apply. */
static bool is_helm_3(const struct sv_walk *walk, const struct sv_writer *writer)
{
	return walk->rules->helm && !writer->applies && has_deployer_name(walk, writer) &&
	       sv_at(writer->fields, "f:metadata", "f:annotations", "f:meta.helm.sh/release-name");
}

/* Gives the names of the managers that write the status, as keys. */
static json_t *read_writers(struct sv_walk *walk, const json_t *live)
{
	json_t *status_writers = json_object();
	sv_json_each(entry, sv_at(live, "metadata", "managedFields")) {
		struct sv_writer writer = sv_writer_of(entry);
		bool status_only = sv_equal(writer.subresource, "status");
		if (status_only || sv_fields_has_parts(sv_at(writer.fields, "f:status")))
			json_object_set_new(status_writers, writer.manager, json_true());
		if (writer.fields && !status_only)
			SV_APPEND(walk->authors, walk->author_count)->writer = writer;
	}
	return status_writers;
}

void sv_walk_read_authors(struct sv_walk *walk, const json_t *live)
{
	json_auto_t *status_writers = read_writers(walk, live);
	const char *deployed = find_deployer(walk, true);
	if (!deployed)
		deployed = find_deployer(walk, false);
	walk->deployed = deployed != NULL;

	const char *created = sv_text_at(live, "metadata", "creationTimestamp");
	for (size_t i = 0; i < walk->author_count; i++) {
		struct sv_author *author = &walk->authors[i];
		if (author->role)
			continue;
		author->writes_status = sv_at(status_writers, author->writer.manager) != NULL;
		bool hand = sv_manager_is_hand(author->writer.manager, author->writes_status);
		if (is_creator(&author->writer, created, deployed) ||
		    is_helm_3(walk, &author->writer))
			author->role = SV_AUTHOR_CREATOR;
		else
			author->role = hand ? SV_AUTHOR_HAND : SV_AUTHOR_OTHER;
		walk->reencoded = walk->reencoded || (!hand && !author->writer.applies);
	}
}

const json_t *sv_spot_deployer_peek(const struct sv_spot *spot)
{
	for (size_t i = 0; i < spot->owner_count; i++)
		if (spot->owners[i].author->role == SV_AUTHOR_DEPLOYER)
			return spot->owners[i].node;
	return NULL;
}

bool sv_spot_has_others(const struct sv_spot *spot)
{
	for (size_t i = 0; i < spot->owner_count; i++)
		if (spot->owners[i].author->role != SV_AUTHOR_DEPLOYER)
			return true;
	return false;
}

const struct sv_author *sv_spot_author_peek(const struct sv_spot *spot)
{
	if (spot->atomic)
		return spot->atomic;
	/* Of those who share a value, the later ones only repeated it. */
	const struct sv_author *first = &nobody;
	for (size_t i = 0; i < spot->owner_count; i++) {
		const struct sv_author *author = spot->owners[i].author;
		if (author->role == SV_AUTHOR_DEPLOYER ||
		    !sv_fields_owns_whole(spot->owners[i].node))
			continue;
		if (!first->role || (first->writer.applies && !author->writer.applies))
			first = author;
	}
	return first;
}

/* Many controllers put labels, annotations or finalizers on objects that they only watch. */
static bool is_marking(const struct sv_spot *spot)
{
	for (; spot->parent; spot = spot->parent)
		if (sv_equal(spot->parent->key, "metadata") &&
		    sv_one_of(spot->key, "labels", "annotations", "finalizers", "ownerReferences"))
			return true;
	return false;
}

bool sv_spot_is_controllers(const struct sv_spot *spot, const struct sv_author *author)
{
	/* Whoever wrote an atomic list last owns all of it, with the items that others put in. */
	bool own_write = !spot->atomic || spot->key;
	if (author->role == SV_AUTHOR_OTHER &&
	    (is_marking(spot) || (author->writes_status && own_write)))
		return true;
	return sv_spot_known_to(spot, author->writer.manager) == SV_OVERLAP_WHOLE;
}

bool sv_spot_is_edited_by(const struct sv_spot *spot, const struct sv_author *author)
{
	if (author->role != SV_AUTHOR_HAND && author->role != SV_AUTHOR_OTHER)
		return false;
	/* Applying stringData overwrites a Secret's data, yet leaves it in its editor's fields. */
	for (size_t i = 0; i < spot->owner_count; i++) {
		const struct sv_author *owner = spot->owners[i].author;
		if (spot->walk->secret && owner->role == SV_AUTHOR_DEPLOYER &&
		    strcmp(owner->writer.time, author->writer.time) > 0)
			return false;
	}
	bool controller = author->role == SV_AUTHOR_OTHER && author->writes_status;
	return !controller && !sv_spot_is_controllers(spot, author);
}
