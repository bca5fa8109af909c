/* Values that are live and not wanted: defaults, controllers' work, or somebody's edit. */
#include "judge/compare/walk.h"
#include "patch/defaults.h"

/* A default would be in every item of the list. */
static bool neighbour_lacks(const struct sv_spot *spot)
{
	const struct sv_spot *item = spot->parent;
	if (item->key || !item->parent)
		return false;
	const json_t *neighbour =
		json_array_get(item->parent->live, item->live_index ? item->live_index - 1 : 1);
	return neighbour && !sv_at(neighbour, spot->key);
}

static void judge_within_atomic(const struct sv_spot *spot)
{
	if (sv_spot_is_default(spot) ||
	    (sv_json_is_zero(spot->live) && !sv_spot_keeps_zero(spot, spot->live)))
		return;
	bool doubtful =
		spot->key && (spot->walk->custom || !spot->atomic->role) && !neighbour_lacks(spot);
	/* A creator's write, or an unknown one, is no sign that anything here was changed. */
	if (doubtful && (!spot->atomic->role || spot->atomic->role == SV_AUTHOR_CREATOR))
		return;
	enum sv_standing standing = doubtful ? SV_STANDING_DOUBTFUL : SV_STANDING_DRIFT;
	if (sv_spot_is_controllers(spot, spot->atomic))
		standing = SV_STANDING_NOTE;
	sv_spot_record(spot, SV_ADDED, standing, spot->atomic);
}

void sv_spot_settle_doubts(const struct sv_spot *spot, size_t first)
{
	struct sv_comparison *result = spot->walk->result;
	if (spot->atomic->role == SV_AUTHOR_DEPLOYER)
		return;
	for (size_t i = first; i < result->count; i++)
		if (result->all[i].standing != SV_STANDING_DOUBTFUL)
			return;
	/* The value changed hands, so something in it changed, and nothing else differs. */
	for (size_t i = first; i < result->count; i++)
		result->all[i].standing = SV_STANDING_DRIFT;
}

/* False when the value is a default that came with the author's write. */
static bool weigh(const struct sv_spot *spot, const struct sv_author *author,
		  enum sv_standing *standing)
{
	if (sv_equal(author->writer.manager, "kubectl-client-side-apply")) {
		/* What an object had before Sveltos adopted it is no change since. */
		bool adopted = author->role == SV_AUTHOR_CREATOR && spot->walk->deployed;
		*standing = adopted ? SV_STANDING_NOTE : SV_STANDING_DRIFT;
		return spot->applied != NULL;
	}
	*standing = sv_spot_is_controllers(spot, author) ? SV_STANDING_NOTE : SV_STANDING_DRIFT;
	return author->role == SV_AUTHOR_HAND || author->role == SV_AUTHOR_OTHER;
}

/* Whether its parts may not all have the standing that the author gives the whole. */
static bool is_mixed(const struct sv_spot *spot, const struct sv_author *author,
		     enum sv_standing standing)
{
	for (size_t i = 0; i < spot->owner_count; i++) {
		const struct sv_owner *owner = &spot->owners[i];
		if (!sv_fields_has_parts(owner->node))
			continue;
		if (standing == SV_STANDING_NOTE
			    ? owner->author != author && sv_spot_is_edited_by(spot, owner->author)
			    : owner->author == author &&
				      sv_spot_known_to(spot, author->writer.manager) ==
					      SV_OVERLAP_PART)
			return true;
	}
	return false;
}

/* Whoever made an object that Sveltos adopted owns its defaults, however often it wrote since. */
static bool is_server_default(const struct sv_spot *spot)
{
	sv_auto_free char *pointer = sv_spot_pointer(spot);
	json_auto_t *value = sv_default_at(spot->walk->live, pointer);
	return value && sv_json_equal(value, spot->live);
}

/* A map may have come to be for the sake of a default within it, so its parts are asked. */
static bool is_no_default(const struct sv_spot *spot)
{
	if (spot->key && sv_fields_has_parts(spot->owners[0].node))
		return false;
	return !is_server_default(spot) && !sv_spot_is_default(spot);
}

/*
 * A deploy by Update owns the defaults as well, so its fields do not show what it sent. But Karmada
 * sends those of its own server, and a member has few more.
 */
static bool is_dropped_from_source(const struct sv_spot *spot)
{
	const struct sv_compare_rules *rules = spot->walk->rules;
	if (!rules->source_changed || !spot->owner_count || sv_spot_has_others(spot))
		return false;
	return spot->owners[0].author->writer.applies || (rules->karmada && is_no_default(spot));
}

static bool record_whole(const struct sv_spot *spot)
{
	/* Their keys have nothing to do with each other, and some are not compared. */
	if (json_is_object(spot->live) && sv_one_of(spot->key, "metadata", "labels", "annotations"))
		return false;
	if (is_dropped_from_source(spot)) {
		sv_spot_record(spot, SV_ADDED, SV_STANDING_DRIFT, &sv_author_deployer);
		return true;
	}
	const struct sv_author *author = sv_spot_author_peek(spot);
	enum sv_standing standing = SV_STANDING_NOTE;
	if (sv_spot_deployer_peek(spot) || !weigh(spot, author, &standing) ||
	    is_mixed(spot, author, standing))
		return false;
	if (!is_server_default(spot))
		sv_spot_record(spot, SV_ADDED, standing, author);
	return true;
}

void sv_spot_judge_addition(const struct sv_spot *spot)
{
	if (spot->atomic) {
		judge_within_atomic(spot);
		return;
	}
	const struct sv_compare_rules *rules = spot->walk->rules;
	bool may_hold_dropped = rules->karmada && rules->source_changed && spot->owner_count;
	if (!sv_spot_has_others(spot) && !is_dropped_from_source(spot) && !may_hold_dropped)
		return;
	bool container = json_is_object(spot->live) || json_is_array(spot->live);
	if ((container || json_is_null(spot->live)) && sv_json_is_zero(spot->live) &&
	    !sv_spot_keeps_zero(spot, spot->live))
		return;
	if (!record_whole(spot) && container)
		sv_spot_compare_parts(spot);
}
