/*
 * Decides which values of an object may be shown: those that a decoy render has too, and other
 * values in their places once they have been searched. `{0}` masks nothing.
 */
#pragma once

#include "desired/pass/wanted.h"
#include "report/explain.h"
#include "report/finding.h"

/* What is proposed, what is deployed, and what would be deployed without the proposal. */
#define SV_MASK_MAX_RENDERS 3

struct sv_mask {
	struct sv_explanation renders[SV_MASK_MAX_RENDERS];
	struct sv_secrets *secrets[SV_MASK_MAX_RENDERS]; /* borrowed */
	size_t count;
	struct sv_secrets *strange; /* of a stored object, as in desired/vocabulary.h; or NULL */
	json_t *held;               /* what the renders point into */
	bool guarded;   /* some place is masked, so the hash and live-only values are too */
	bool of_values; /* it is for a release's values, and not for an object */
	json_t *copied; /* then, as a set: the values that its chart puts into a Secret as they are
			 */
	/* Set when the present render has no decoy, though its source is no Secret. */
	const struct sv_desired *undecoyed;
	/* Then too, if its chart looked up a Secret: any of its keys and names may spell that. */
	bool sealed;
	bool unserved;          /* the cluster lacks its kind, which may then be any word */
	const char *shown_name; /* in place of one that ends in a hash of secret content, or NULL */
	const char *note;       /* why only keys are shown, or NULL */
};

#define sv_auto_mask sv_auto(sv_mask_clear) struct sv_mask

void sv_mask_clear(struct sv_mask *mask);

/*
 * These two may run the decoy render, and do nothing under --show-secrets. The first one added is
 * the present render; any other is an earlier one.
 */
void sv_mask_add_wanted(struct sv_mask *mask, const struct sv_desired *desired,
			const struct sv_wanted *wanted);
void sv_mask_add_values(struct sv_mask *mask, const struct sv_desired *desired,
			const struct sv_wanted_release *release);
/* For a live object that no render explains. Unless it is `plain`, only its keys are shown. */
void sv_mask_add_unrendered(struct sv_mask *mask, const json_t *live, bool plain,
			    struct sv_secrets *secrets);
/* For a live object made by a render that we no longer have, from a source that sees Secrets. */
void sv_mask_distrust_live(struct sv_mask *mask, const struct sv_desired *desired);

/*
 * True if the source of `live` is there, is neither a template nor Lua, and has no Secret within
 * reach, so it cannot have copied one. `spec` is NULL when the profile is gone.
 */
bool sv_source_is_plain(struct sv_management_cache *cache, const json_t *spec, const json_t *live);

/* A masked copy; NULL stays NULL. */
json_t *sv_mask_object(const struct sv_mask *mask, const json_t *object);
/* Replaces two versions with such copies, in which a masked value that differs says so. */
void sv_mask_versions(const struct sv_mask *mask, json_t **before, json_t **after);

/*
 * Adds to `secrets` the values that the mask hides, so that text about the object can be searched
 * for them. Gives the set of keys that they stand under, which includes "" if it has any.
 */
json_t *sv_mask_register(const struct sv_mask *mask, struct sv_secrets *secrets);
/* Adds to `names` the keys that the mask hides, which a server's refusal may quote. */
void sv_mask_register_keys(const struct sv_mask *mask, const json_t *object,
			   struct sv_secrets *names);

/* For an object that no cluster has: what a Secret shaped of its identity is masked too. */
struct sv_ref sv_mask_ref(const struct sv_mask *mask, struct sv_ref ref);
/*
 * Adds to `names` the parts of `ref` that the finding's place has masked, and
 * scrubs all of `names` from the finding's message and notes.
 */
void sv_mask_names(struct sv_secrets *names, struct sv_finding *finding, struct sv_ref ref);
