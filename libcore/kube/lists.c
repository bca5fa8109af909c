#include "kube/lists.h"

#include "base/text.h"

static const char *keep(struct sv_lists *lists, const char *text)
{
	if (sv_empty(text))
		return NULL;
	json_t *copy = sv_json_string(text);
	json_array_append_new(lists->texts, copy);
	return json_string_value(copy);
}

void sv_lists_add(struct sv_lists *lists, struct sv_list list)
{
	if (!lists->texts)
		lists->texts = json_array();
	list.api_version = sv_or(keep(lists, list.api_version), "");
	list.kind = sv_or(keep(lists, list.kind), "");
	list.namespace = keep(lists, list.namespace);
	list.label_selector = keep(lists, list.label_selector);
	list.field_selector = keep(lists, list.field_selector);
	*SV_APPEND(lists->all, lists->count) = list;
}

void sv_lists_add_scoped(struct sv_lists *lists, struct sv_list list, const json_t *namespaces)
{
	if (!namespaces)
		sv_lists_add(lists, list);
	sv_json_each(namespace, namespaces) {
		list.namespace = sv_json_text_peek(namespace);
		sv_lists_add(lists, list);
	}
}

void sv_lists_clear(struct sv_lists *lists)
{
	for (size_t i = 0; i < lists->count; i++)
		sv_list_clear(&lists->all[i]);
	free(lists->all);
	json_decref(lists->texts);
	*lists = (struct sv_lists){0};
}
