/*
 * The templates that are to be read, and the few lists that do it. A set of wishes is a JSON
 * object, with an entry for each kind.
 */
#pragma once

#include "karmada/plane.h"

/* An empty name stands for all of the kind, and an empty namespace for any. */
void sv_wishes_add(json_t *wishes, struct sv_ref template);
/* The entry of the template's kind, or NULL. */
json_t *sv_wish_peek(const json_t *wishes, struct sv_ref template);
/* Whether its list also yields what was not wished for, `template` included. */
bool sv_wish_covers(const json_t *wish, struct sv_ref template);
/* Adds its lists, in place of any earlier ones. `model` says how to read, but not what. */
void sv_wish_plan(json_t *wish, struct sv_list model, struct sv_lists *lists);
struct sv_list_run sv_wish_lists(const json_t *wish);
