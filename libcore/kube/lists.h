/* A growing batch of lists that owns their texts, so that it can be sent, and later watched. */
#pragma once

#include "kube/api.h"

struct sv_lists {
	struct sv_list *all;
	size_t count;
	json_t *texts;
};

#define sv_auto_lists sv_auto(sv_lists_clear) struct sv_lists

void sv_lists_add(struct sv_lists *lists, struct sv_list list);
/* Adds a copy of `list` for each of `namespaces`, or the list as it is when that is NULL. */
void sv_lists_add_scoped(struct sv_lists *lists, struct sv_list list, const json_t *namespaces);
void sv_lists_clear(struct sv_lists *lists);
