/* A snapshot being written beside its destination, where it appears whole or not at all. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

struct sv_draft {
	char *destination;
	char *directory;
	json_t *index;
};

/* Refuses a destination that holds anything. */
bool sv_draft_begin(struct sv_draft *draft, const char *destination, struct sv_error *err);
/* `content` is as sv_recorder_member() gives it, and becomes the member's index entry. */
bool sv_draft_add(struct sv_draft *draft, const char *member, json_t *content,
		  struct sv_error *err);
bool sv_draft_publish(struct sv_draft *draft, struct sv_error *err);
/* Removes what was not published. */
void sv_draft_clear(struct sv_draft *draft);
