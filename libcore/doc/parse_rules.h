/* What the JSON and the YAML reader do alike, so that a file's form never changes its meaning. */
#pragma once

#include "base/error.h"

struct sv_parse_rules {
	/* A repeated key is an SV_CONFLICT, where otherwise the last one wins. */
	bool unique_keys;
	/*
	 * The limit of weight holds for each object of a List, and each member of a snapshot's
	 * index, not for their sum: a cluster may hold any number of objects.
	 */
	bool weigh_items;
};

/* How many containers enclose such an item: the document, and its list or map. */
#define SV_ITEM_DEPTH 2

#define SV_REPEATED_KEY                                                                            \
	"the key \"%.*s\" is repeated, and one would hide the other; merge the two, or put a "     \
	"line of --- between joined files"
