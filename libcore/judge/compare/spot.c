/* Moving through both objects, and writing down where they differ. */
#include <fnmatch.h>

#include "doc/pointer.h"
#include "judge/compare/walk.h"

bool sv_walk_afford(struct sv_walk *walk, size_t steps)
{
	walk->steps += steps;
	walk->result->truncated |= walk->steps > SV_COMPARISON_MAX_STEPS;
	return walk->steps <= SV_COMPARISON_MAX_STEPS;
}

static void inherit_owners(struct sv_spot *spot, const char *key)
{
	for (size_t i = 0; i < spot->parent->owner_count; i++) {
		const struct sv_owner *owner = &spot->parent->owners[i];
		const json_t *node = sv_fields_member_peek(owner->node, key);
		if (node)
			*SV_APPEND(spot->owners, spot->owner_count) =
				(struct sv_owner){owner->author, node};
	}
}

struct sv_spot sv_spot_member(const struct sv_spot *parent, const char *key)
{
	struct sv_spot spot = {
		.walk = parent->walk,
		.parent = parent,
		.key = key,
		.wanted = json_object_get(parent->wanted, key),
		.live = json_object_get(parent->live, key),
		.applied = json_object_get(parent->applied, key),
		.atomic = parent->atomic,
	};
	inherit_owners(&spot, key);
	/* Whoever applies stringData owns that, while the object has only data. */
	if (spot.walk->secret && sv_spot_is(&spot, "data", NULL))
		inherit_owners(&spot, "stringData");
	return spot;
}

void sv_spot_clear(struct sv_spot *spot)
{
	free(spot->owners);
}

bool sv_spot_is(const struct sv_spot *spot, const char *first, const char *second)
{
	if (!spot || !spot->parent)
		return false;
	if (second)
		return sv_equal(spot->key, second) && sv_spot_is(spot->parent, first, NULL);
	return sv_equal(spot->key, first) && !spot->parent->parent;
}

static void add_pointer(struct sv_buffer *pointer, const struct sv_spot *spot, bool as_wanted)
{
	if (!spot->parent)
		return;
	add_pointer(pointer, spot->parent, as_wanted);
	if (spot->key)
		sv_pointer_add(pointer, spot->key);
	else if (spot->live_index == SV_UNPAIRED || (as_wanted && spot->wanted))
		sv_pointer_add_index(pointer, spot->wanted_index);
	else
		sv_pointer_add_index(pointer, spot->live_index);
}

static char *pointer_to(const struct sv_spot *spot, bool as_wanted)
{
	struct sv_buffer pointer = {0};
	add_pointer(&pointer, spot, as_wanted);
	return sv_buffer_take(&pointer);
}

char *sv_spot_pointer(const struct sv_spot *spot)
{
	return pointer_to(spot, false);
}

static bool is_hollow(const json_t *value)
{
	sv_json_each_member(key, member, value)
		if (!is_hollow(member))
			return false;
	sv_json_each(item, value)
		if (!is_hollow(item))
			return false;
	return !value || json_is_object(value) || json_is_array(value);
}

char *sv_exclusion_live_path(const json_t *exclusion, bool secret)
{
	const char *path = sv_json_text_peek(exclusion);
	if (secret && sv_pointer_within(path, "/stringData"))
		return sv_format("/data%s", path + strlen("/stringData"));
	return sv_copy(path);
}

/* Exclusions may cover the place itself, or all that differs below it. */
static bool is_excluded_at(const struct sv_spot *spot, const char *pointer)
{
	json_auto_t *wanted = NULL;
	json_auto_t *live = NULL;
	sv_json_each(exclusion, spot->walk->rules->excluded) {
		sv_auto_free char *path = sv_exclusion_live_path(exclusion, spot->walk->secret);
		if (*path && sv_pointer_within(pointer, path))
			return true;
		if (!sv_pointer_within(path, pointer))
			continue;
		if (!wanted && !live) {
			wanted = json_deep_copy(spot->wanted);
			live = json_deep_copy(spot->live);
		}
		sv_pointer_remove(wanted, path + strlen(pointer));
		sv_pointer_remove(live, path + strlen(pointer));
	}
	return (wanted || live) &&
	       (sv_json_equal(wanted, live) || (is_hollow(wanted) && is_hollow(live)));
}

/* Sveltos applies an exclusion to the wanted object, and its agent to the live one. */
bool sv_spot_is_excluded(const struct sv_spot *spot)
{
	if (!spot->walk->rules->excluded)
		return false;
	sv_auto_free char *live_pointer = pointer_to(spot, false);
	sv_auto_free char *wanted_pointer = pointer_to(spot, true);
	return is_excluded_at(spot, live_pointer) || is_excluded_at(spot, wanted_pointer);
}

static bool is_ignored(const struct sv_compare_rules *rules, const char *manager)
{
	sv_json_each(pattern, rules->ignored_managers)
		if (*manager && fnmatch(sv_json_text_peek(pattern), manager, 0) == 0)
			return true;
	return false;
}

void sv_spot_record(const struct sv_spot *spot, enum sv_change change, enum sv_standing standing,
		    const struct sv_author *author)
{
	struct sv_walk *walk = spot->walk;
	if (walk->spent > SV_COMPARISON_MAX_BYTES ||
	    !sv_walk_afford(walk, json_array_size(walk->rules->excluded))) {
		walk->result->truncated = true;
		return;
	}
	const struct sv_spot *root = spot;
	while (root->parent)
		root = root->parent;
	json_t *steps = sv_spot_steps(spot);
	struct sv_location location = sv_steps_locate(steps, root->wanted, root->live);
	walk->spent +=
		sizeof(struct sv_difference) + strlen(location.path) + strlen(location.label);

	if (sv_spot_is_excluded(spot))
		standing = SV_STANDING_EXCLUDED;
	else if (is_ignored(walk->rules, author->writer.manager))
		standing = SV_STANDING_IGNORED;
	else if (standing == SV_STANDING_NOTE && walk->rules->strict)
		standing = SV_STANDING_DRIFT;
	bool known = change != SV_REMOVED && author->role != SV_AUTHOR_DEPLOYER;
	*SV_APPEND(walk->result->all, walk->result->count) = (struct sv_difference){
		.change = change,
		.standing = standing,
		.path = location.path,
		.wanted_path = walk->rules->source_changed ? pointer_to(spot, true) : NULL,
		.label = location.label,
		.steps = steps,
		.wanted = change == SV_ADDED ? NULL : spot->wanted,
		.live = change == SV_REMOVED ? NULL : spot->live,
		.sequence = spot->sequence,
		.manager = known ? author->writer.manager : "",
		.time = known ? author->writer.time : "",
		.by_hand = known && sv_spot_is_edited_by(spot, author),
		.by_scale = known && sv_equal(author->writer.subresource, "scale"),
		.survives = change == SV_ADDED && !spot->atomic && !walk->replaced &&
			    author->role != SV_AUTHOR_DEPLOYER,
	};
}

static void difference_clear(struct sv_difference *difference)
{
	free(difference->path);
	free(difference->wanted_path);
	free(difference->label);
	json_decref(difference->steps);
}

void sv_comparison_cut(struct sv_comparison *comparison, size_t keep)
{
	while (comparison->count > keep)
		difference_clear(&comparison->all[--comparison->count]);
}

bool sv_comparison_set_aside(struct sv_comparison *comparison,
			     bool (*doubted)(const void *context, const struct sv_difference *),
			     const void *context)
{
	size_t kept = 0;
	for (size_t i = 0; i < comparison->count; i++) {
		struct sv_difference *difference = &comparison->all[i];
		if (difference->standing == SV_STANDING_DRIFT && doubted(context, difference))
			difference_clear(difference);
		else
			comparison->all[kept++] = *difference;
	}
	bool any = kept < comparison->count;
	comparison->count = kept;
	return any;
}
