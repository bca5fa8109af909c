/* Finds in a cluster the objects that KIND/NAME arguments name, and what made them. */
#pragma once

#include "scan/jobs.h"

struct sv_object_search {
	struct sv_job *job;
	json_t *found; /* the caller's; gains the objects' metadata, by sv_located_key() */

	/* Results. */
	struct sv_api *api; /* NULL when the cluster does not answer */
	bool complete;
};

/* What cannot be read is a gap of the job. */
void sv_object_search_run(struct sv_object_search *search);
/* An object's metadata, under its own apiVersion and kind. */
json_t *sv_object_search_get(struct sv_api *api, struct sv_ref ref, struct sv_error *err);
/*
 * The first object on the way up from `live` that a deploy made, or the last. `item` gains the
 * "parents". NULL when the way is broken, and its "message" then says why.
 */
json_t *sv_object_search_owners(struct sv_job *job, struct sv_api *api, const json_t *live,
				bool (*is_deployed)(const json_t *object), json_t *item);
