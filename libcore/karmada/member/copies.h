/* The copies that one member should have: the manifests of its Works. */
#pragma once

#include "base/map.h"
#include "fleet/management_cache.h"

/* One manifest, and how its Work stands. Its texts are its own. */
struct sv_wanted_copy {
	struct sv_ref ref;
	struct sv_ref work;
	struct sv_ref binding; /* its name is "" for a Namespace and Karmada's own objects */
	const char *work_id;
	const char *refusal; /* why the last write failed, or NULL */
	int64_t edited_at;   /* the Work's spec, or 0 */
	int64_t switched_at; /* when Karmada last saw dispatch suspended or resumed, or 0 */
	bool suspended;
	bool was_applied; /* at some time; perhaps an earlier manifest */
	bool overridden;  /* an override policy has shaped it, now or earlier */
	bool withdrawn;   /* the Work is being deleted */

	json_t *manifest; /* as text, which is a fraction of a tree's size */
	json_t *names;    /* holds the texts above */
};

struct sv_copies {
	struct sv_map by_key;       /* of struct sv_wanted_copy, by sv_ref_key() */
	struct sv_secrets *secrets; /* if the caller sets it, it gains the Secrets' values */
};

#define sv_auto_copies sv_auto(sv_copies_clear) struct sv_copies

/* One list, which holds this member's Works alone. */
bool sv_copies_load(struct sv_copies *copies, struct sv_management_cache *cache, const char *member,
		    struct sv_error *err);
void sv_copies_clear(struct sv_copies *copies);
/* NULL when no Work has it. */
const struct sv_wanted_copy *sv_copies_find_peek(const struct sv_copies *copies, struct sv_ref ref);
json_t *sv_wanted_copy_manifest(const struct sv_wanted_copy *copy);
