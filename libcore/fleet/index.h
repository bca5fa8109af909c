/* Builds a fleet from objects that arrive in any order. For this folder only. */
#pragma once

#include "base/map.h"
#include "fleet/fleet.h"

struct sv_fleet_index {
	struct sv_filter *filter; /* while loading */
	bool keep_unselected;
	struct sv_map clusters;  /* by "TYPE/NAMESPACE/NAME" */
	struct sv_map profiles;  /* by id */
	struct sv_map summaries; /* by "NAMESPACE/NAME" */
	json_t *specs;           /* by digest */
};

/* Each takes the index as its context, and may trim and keep the object. */
void sv_index_add_cluster(void *context, json_t *object);
void sv_index_add_profile(void *context, json_t *object);
void sv_index_add_summary(void *context, json_t *object);

/* Works out what is selected and fills the fleet's sorted arrays. It may be called repeatedly. */
void sv_index_settle(struct sv_fleet *fleet);
void sv_index_free(struct sv_fleet_index *index);

char *sv_index_cluster_key(const char *type, const char *namespace, const char *name);
char *sv_index_cluster_key_of_ref(const json_t *reference);
