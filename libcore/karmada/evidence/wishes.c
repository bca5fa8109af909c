#include "karmada/evidence/wishes.h"

#include "base/text.h"
#include "doc/selector.h"

/* Up to this many, asking for just what is wanted is cheaper than listing all of a kind. */
#define MAX_NAMED_TEMPLATES 8

static char *kind_key(struct sv_ref template)
{
	return sv_format("%s/%s", template.api_version, template.kind);
}

static struct sv_ref first_of(const json_t *wish)
{
	return sv_ref_from_json(json_array_get(sv_at(wish, "first"), 0));
}

void sv_wishes_add(json_t *wishes, struct sv_ref template)
{
	sv_auto_free char *kind = kind_key(template);
	json_t *wish = sv_json_ensure_object_peek(wishes, kind);
	json_t *first = sv_json_ensure_array_peek(wish, "first");
	if (!sv_at(wish, "many"))
		json_array_append_new(first, sv_ref_to_json(template));
	if (!*template.name || json_array_size(first) > MAX_NAMED_TEMPLATES)
		json_object_set_new(wish, "many", json_true());
	if (!sv_equal(first_of(wish).namespace, template.namespace))
		json_object_set_new(wish, "spread", json_true());
}

json_t *sv_wish_peek(const json_t *wishes, struct sv_ref template)
{
	sv_auto_free char *kind = kind_key(template);
	return json_object_get(wishes, kind);
}

static const char *scope_peek(const json_t *wish)
{
	return sv_at(wish, "spread") ? "" : first_of(wish).namespace;
}

bool sv_wish_covers(const json_t *wish, struct sv_ref template)
{
	return sv_at(wish, "many") && sv_one_of(scope_peek(wish), "", template.namespace);
}

void sv_wish_plan(json_t *wish, struct sv_list model, struct sv_lists *lists)
{
	const json_t *first = sv_at(wish, "first");
	bool named = !sv_at(wish, "many");
	size_t count = named ? json_array_size(first) : 1;
	json_object_set_new(wish, "list", json_integer((json_int_t)lists->count));
	json_object_set_new(wish, "listCount", json_integer((json_int_t)count));
	for (size_t i = 0; i < count; i++) {
		struct sv_ref ref = sv_ref_from_json(json_array_get(first, i));
		sv_auto_free char *selector = named ? sv_name_selector(ref.name) : NULL;
		model.api_version = ref.api_version;
		model.kind = ref.kind;
		model.namespace = named ? ref.namespace : scope_peek(wish);
		model.field_selector = selector;
		sv_lists_add(lists, model);
	}
}

struct sv_list_run sv_wish_lists(const json_t *wish)
{
	return (struct sv_list_run){(size_t)sv_integer_at(wish, "list"),
				    (size_t)sv_integer_at(wish, "listCount")};
}
