#include "browse/members.h"

#include "base/text.h"

/* A cause that names no member is the binding's own, and bears on all of them. */
static json_t *causes_for(const json_t *binding, const char *member)
{
	json_t *causes = json_array();
	sv_json_each(cause, sv_at(binding, "causes"))
		if (sv_equal(sv_or(sv_text_at(cause, "cluster"), member), member))
			json_array_append(causes, cause);
	return causes;
}

/* The binding's verdict is the worst of all, and the target's the worst of its own. */
static const json_t *root_cause_peek(const json_t *causes, const json_t *binding,
				     const json_t *target)
{
	const json_t *root = sv_json_find_peek(causes, "verdict", sv_text_at(binding, "verdict"));
	if (!root)
		root = sv_json_find_peek(causes, "verdict", sv_text_at(target, "verdict"));
	if (!root)
		root = json_array_get(causes, 0);
	return root ? root : target;
}

static json_t *as_seen_from(json_t *binding, json_t *target)
{
	const char *member = sv_text_at(target, "name");
	json_t *causes = causes_for(binding, member);
	const json_t *root = root_cause_peek(causes, binding, target);
	json_t *item = json_copy(binding);
	for (const char *const *key =
		     SV_WORDS("verdict", "reason", "message", "since", "next", "command");
	     *key; key++)
		sv_json_mirror_member(item, root, *key);
	sv_json_set_text(item, "cluster", member);
	json_object_set_new(item, "causes", causes);
	json_object_set_new(item, "clusters", json_pack("[O]", target));
	return item;
}

json_t *browse_split_bindings(const json_t *items)
{
	json_t *split = json_array();
	sv_json_each(item, items) {
		const json_t *targets = sv_at(item, "cluster") ? NULL : sv_at(item, "clusters");
		if (!json_array_size(targets))
			json_array_append(split, item);
		sv_json_each(target, targets)
			json_array_append_new(split, as_seen_from(item, target));
	}
	return split;
}
