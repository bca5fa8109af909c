/* Maps. set, unset and the merges change their first argument. */
#include "template/functions/functions.h"
#include "template/go/format.h"

static struct sv_value make_dict(const struct sv_go_call *call)
{
	struct sv_value dict = sv_go_map_new(call->go, SV_GO_NIL);
	for (size_t i = 0; i < call->count; i += 2) {
		struct sv_value key = sv_go_to_string(call->go, call->args[i]);
		sv_go_map_set(call->go, dict, key.text,
			      i + 1 < call->count ? call->args[i + 1] : sv_literal(""));
	}
	return dict;
}

static struct sv_value get(const struct sv_go_call *call)
{
	const struct sv_value *found = sv_go_map_find(call->go, call->args[0], call->args[1].text);
	return found ? *found : sv_literal("");
}

static struct sv_value has_key(const struct sv_go_call *call)
{
	return sv_bool(sv_go_map_find(call->go, call->args[0], call->args[1].text) != NULL);
}

static struct sv_value set(const struct sv_go_call *call)
{
	sv_go_map_set(call->go, call->args[0], call->args[1].text, call->args[2]);
	return call->args[0];
}

static struct sv_value unset(const struct sv_go_call *call)
{
	sv_go_map_remove(call->go, call->args[0], call->args[1].text);
	return call->args[0];
}

static struct sv_value pluck(const struct sv_go_call *call)
{
	struct sv_value list = sv_go_list_new(SV_GO_NIL);
	for (size_t i = 1; i < call->count; i++) {
		const struct sv_value *found =
			sv_go_map_find(call->go, call->args[i], call->args[0].text);
		if (found)
			sv_go_list_add(call->go, &list, *found);
	}
	return list;
}

/* The variant is the list's element type: strings for the keys. */
static struct sv_value list_entries(const struct sv_go_call *call)
{
	struct sv_value list = sv_go_list_new(call->function->variant);
	for (size_t i = 0; i < call->count; i++) {
		struct sv_entries entries = sv_go_map_entries(call->go, call->args[i]);
		size_t *order = sv_alloc(entries.count + 1, sizeof(*order));
		sv_go_defer(call->go, free, order);
		sv_trials_draw(&call->go->trials, order, entries.count);
		for (size_t j = 0; j < entries.count; j++) {
			struct sv_entry entry = entries.all[order[j]];
			struct sv_value item =
				list.element == SV_GO_STRING ? sv_string(entry.key) : entry.value;
			list.unordered |=
				j && !sv_value_equal(call->go, item, list.items[list.count - 1]);
			sv_go_list_add(call->go, &list, item);
		}
	}
	return list;
}

static struct sv_value pick(const struct sv_go_call *call)
{
	struct sv_value picked = sv_go_map_new(call->go, SV_GO_NIL);
	for (size_t i = 1; i < call->count; i++) {
		const struct sv_value *found =
			sv_go_map_find(call->go, call->args[0], call->args[i].text);
		if (found)
			sv_go_map_set(call->go, picked, call->args[i].text, *found);
	}
	return picked;
}

static struct sv_value omit(const struct sv_go_call *call)
{
	struct sv_value kept = sv_go_map_new(call->go, SV_GO_NIL);
	struct sv_entries entries = sv_go_map_entries(call->go, call->args[0]);
	for (size_t i = 0; i < entries.count; i++)
		sv_go_map_set(call->go, kept, entries.all[i].key, entries.all[i].value);
	for (size_t i = 1; i < call->count; i++)
		sv_go_map_remove(call->go, kept, call->args[i].text);
	return kept;
}

static struct sv_value dig(const struct sv_go_call *call)
{
	size_t keys = call->count - 2;
	for (size_t i = 0; i < keys; i++)
		if (call->args[i].kind != SV_GO_STRING)
			sv_go_fail(call->go, "key %zu is not a string", i + 1);
	const struct sv_value *at = &call->args[keys + 1];
	for (size_t i = 0; i < keys; i++) {
		if (at->kind != SV_GO_MAP || at->element != SV_GO_NIL)
			sv_go_fail(call->go, "cannot look for key %zu in %s", i + 1,
				   sv_value_type_peek(*at));
		at = sv_go_map_find(call->go, *at, call->args[i].text);
		if (!at)
			return call->args[keys];
	}
	return *at;
}

/* As mergo: an empty value gives way to any other, and nil is copied only when overwriting. */
static void merge_into(struct sv_go *go, struct sv_value target, struct sv_value source,
		       bool overwrite)
{
	struct sv_entries entries = sv_go_map_entries(go, source);
	for (size_t i = 0; i < entries.count; i++) {
		struct sv_entry entry = entries.all[i];
		const struct sv_value *old = sv_go_map_find(go, target, entry.key);
		bool both_maps = old && old->kind == SV_GO_MAP && entry.value.kind == SV_GO_MAP;
		sv_go_enter(go);
		if (both_maps && !old->is_nil)
			merge_into(go, *old, entry.value, overwrite);
		sv_go_leave(go);
		bool filled = old && sv_value_truth(go, *old);
		if (overwrite ? both_maps && filled : filled || entry.value.kind == SV_GO_NIL)
			continue;
		if (target.element != SV_GO_NIL && target.element != source.element)
			sv_go_fail(go, "cannot merge into %s", sv_value_type_peek(target));
		sv_go_map_set(go, target, entry.key, entry.value);
	}
}

static struct sv_value merge(const struct sv_go_call *call)
{
	struct sv_value target = call->args[0];
	for (size_t i = 1; i < call->count; i++) {
		if (target.is_nil && !call->args[i].is_nil)
			target = sv_go_map_new(call->go, SV_GO_NIL);
		merge_into(call->go, target, call->args[i], call->function->variant);
	}
	return target;
}

const struct sv_function sv_dict_functions[] = {
	{"dict", "a*", make_dict, SV_SELECTS},
	{"get", "ms", get, SV_SELECTS},
	{"hasKey", "ms", has_key, SV_SELECTS},
	{"set", "msa", set, SV_SELECTS},
	{"unset", "ms", unset, SV_SELECTS},
	{"pluck", "sm*", pluck, SV_SELECTS},
	{"keys", "m*", list_entries, SV_SELECTS, SV_GO_STRING},
	{"values", "m", list_entries, SV_SELECTS, SV_GO_NIL},
	{"pick", "ms*", pick, SV_SELECTS},
	{"omit", "ms*", omit, SV_SELECTS},
	{"dig", "aaaa*", dig, SV_SELECTS},
	{"merge", "mm*", merge, SV_SELECTS, false, "mustMerge"},
	{"mergeOverwrite", "mm*", merge, SV_SELECTS, true, "mustMergeOverwrite"},
	{0},
};
