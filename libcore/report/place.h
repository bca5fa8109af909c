/* Where a finding, gap or note belongs. It needs no ClusterSummary, nor even a cluster. */
#pragma once

#include "fleet/fleet.h"

/* It borrows its texts. Those that do not apply are NULL or "". */
struct sv_place {
	const char *cluster; /* "NAMESPACE/NAME", a Karmada member's name, or "management" */
	const char *cluster_type;
	const char *profile;
	const char *feature;
	struct sv_ref object;
	bool local;         /* deployed to the management cluster, on the cluster's behalf */
	bool in_management; /* the report says that the object is found there */
};

#define SV_NO_PLACE ((struct sv_place){0})
#define SV_MANAGEMENT ((struct sv_place){"management"})

/* The management cluster's place when `cluster` is NULL. */
struct sv_place sv_place_cluster(const struct sv_cluster *cluster);
struct sv_place sv_place_summary(const struct sv_summary *summary);
struct sv_place sv_place_feature(const struct sv_summary *summary, enum sv_feature feature);
struct sv_place sv_place_object(const struct sv_summary *summary, enum sv_feature feature,
				struct sv_ref ref);

/* A copy with texts of its own, none of them NULL. */
struct sv_place sv_place_copy(struct sv_place place);
void sv_place_clear(struct sv_place *copy);

/* How many of a place's texts are compared. */
enum sv_depth {
	SV_TO_FEATURE = 4,
	SV_TO_NAME = 7, /* the object's kind, namespace and name too */
	SV_WHOLE_PLACE,
};

/* The order of a report. */
int sv_place_compare(const struct sv_place *left, const struct sv_place *right,
		     enum sv_depth depth);
/*
 * In a sorted array of structs that begin with a place: how many are at `place`. `*first` is set to
 * the index of the first.
 */
size_t sv_places_find(const void *all, size_t count, size_t size, struct sv_place place,
		      enum sv_depth depth, size_t *first);
/* The keys that begin a report's item, gap or note. */
json_t *sv_place_to_json(struct sv_place place);

/* The value of -c for this cluster alone, quoted for a shell. */
char *sv_place_cluster_word(const struct sv_cluster *cluster);
/* "-c ... -p ...", quoted for a shell, for a command that we suggest.  */
char *sv_place_flags(const struct sv_summary *summary);
/* The `reconcile` that touches only one object or release. `word` is its KIND/NAME, or NULL. */
char *sv_place_repair_command(const struct sv_summary *summary, struct sv_ref ref,
			      const char *word);
