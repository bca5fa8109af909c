/* Builds a fleet from objects that arrive in any order. For this folder only. */
#pragma once

#include "base/map.h"
#include "fleet/fleet.h"

/* Each takes the index as its context, and may trim and keep the object. */
void sv_index_add_cluster(void *context, json_t *object);
void sv_index_add_profile(void *context, json_t *object);
void sv_index_add_summary(void *context, json_t *object);

/* Works out what is selected and fills the fleet's sorted arrays. It may be called repeatedly. */
void sv_index_settle(struct sv_fleet *fleet);
