/* How a live object differs from what is wanted, told from managedFields alone. Pure. */
#pragma once

#include <stdint.h>

#include "doc/json.h"

/* What one object's differences may take up: several thousand fields. */
#define SV_COMPARISON_MAX_BYTES ((size_t)4 << 20)
/* A step is one value held against one entry of managedFields, one list key or one exclusion. */
#define SV_COMPARISON_MAX_STEPS ((size_t)5000000)

enum sv_change {
	SV_CHANGED,
	SV_REMOVED, /* wanted, and not live */
	SV_ADDED,   /* live, and not wanted */
};

enum sv_standing {
	SV_STANDING_DRIFT,
	SV_STANDING_NOTE,     /* a controller's addition, or its filling of an empty value */
	SV_STANDING_DOUBTFUL, /* in a list that was replaced whole; it may be a CRD's default */
	SV_STANDING_EXCLUDED, /* by driftExclusions */
	SV_STANDING_IGNORED,  /* by the rules' ignored_managers */
};

struct sv_difference {
	enum sv_change change;
	enum sv_standing standing;
	char *path; /* JSON Pointer into the live object; a removed item has its wanted index */
	char *wanted_path; /* the same into the wanted one; only under source_changed */
	char *label;       /* the same for people: spec.containers[name=web].image */
	json_t *steps;     /* for sv_steps_locate() */
	/* The rest is borrowed from the two objects. Nothing is masked. */
	const json_t *wanted;
	const json_t *live;
	/* The wanted list, if its order has meaning and this is that order or a removed item. */
	const json_t *sequence;
	const char *manager; /* "" when nobody is recorded, as for every removal */
	const char *time;    /* of that manager's latest write, or "" */
	bool by_hand;        /* written after the deploy, with no sign of a controller */
	bool by_scale;       /* written through the scale subresource */
	bool survives;       /* deploying again leaves it as it is */
};

struct sv_compare_rules {
	bool helm;                      /* Helm deploys the object */
	bool karmada;                   /* Karmada does, by replacing it whole */
	int64_t deployed_at;            /* the feature's lastAppliedTime, or 0 */
	const json_t *excluded;         /* array of JSON Pointers, or NULL */
	const json_t *ignored_managers; /* array of shell patterns, or NULL */
	bool strict;                    /* notes are drift */
	/*
	 * `wanted` is not what was deployed. Then a field that Sveltos still owns differs because
	 * of the source and not the server, and one that only Sveltos owns and no longer wants is
	 * added.
	 */
	bool source_changed;
};

struct sv_comparison {
	struct sv_difference *all; /* in the order of the wanted object's fields */
	size_t count;
	bool truncated; /* past a limit; there may be more */
	json_t *folded; /* a wanted Secret with its stringData moved into data */
};

#define sv_auto_comparison sv_auto(sv_comparison_clear) struct sv_comparison

/*
 * `wanted` is from sv_wanted_as_applied(), with its exclusions still in it. Status, the server's
 * metadata and Sveltos' annotations are not compared. Both objects must outlive the result.
 */
struct sv_comparison sv_compare(const json_t *wanted, const json_t *live,
				const struct sv_compare_rules *rules);
void sv_comparison_clear(struct sv_comparison *comparison);

/* A difference as masked copies of the two objects show it. The values are borrowed from those. */
struct sv_location {
	char *path;
	char *label;
	const json_t *wanted; /* NULL when a key on the way is masked, as `live` then is */
	const json_t *live;
};

#define sv_auto_location sv_auto(sv_location_clear) struct sv_location

struct sv_location sv_steps_locate(const json_t *steps, const json_t *wanted, const json_t *live);
void sv_location_clear(struct sv_location *location);

size_t sv_comparison_count(const struct sv_comparison *comparison, enum sv_standing standing);

/* Drops the drift that `doubted` picks, and says whether there was any. */
bool sv_comparison_set_aside(struct sv_comparison *comparison,
			     bool (*doubted)(const void *context, const struct sv_difference *),
			     const void *context);

/* A path of driftExclusions in the live object, where a Secret's stringData is its data. */
char *sv_exclusion_live_path(const json_t *exclusion, bool secret);

/* Whether the manager is a person's tool, or a generic client library that is no controller's. */
bool sv_manager_is_hand(const char *manager, bool writes_status);

/* Whether the items of a list, such as `env`, are in another order. It is SV_CHANGED. */
static inline bool sv_difference_is_order(const struct sv_difference *difference)
{
	return difference->sequence && difference->change == SV_CHANGED;
}

/* Whether deploying again would undo it, unless its path is excluded from the deploy. */
bool sv_difference_is_undone(const struct sv_difference *difference);
/* A copy of `live` with those differences undone: what deploying again should leave. */
json_t *sv_comparison_predict(const struct sv_comparison *comparison, const json_t *live);
