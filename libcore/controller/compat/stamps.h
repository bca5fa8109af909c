/* The stamps of older releases. Objects outlive upgrades, so each is judged by its own. */
#pragma once

#include "fleet/fleet.h"

/* Before v1.14 no stamp says Local, but only Local objects are stamped with their cluster. */
bool sv_compat_is_local(const json_t *object);
/* The name in an owner stamp. Before v0.42.1 a Profile's was NAMESPACE/NAME. */
const char *sv_compat_owner_name_peek(const char *stamped);

/* Before v0.52.1 an ownerReference named the profile, where stamps do now. NULL when none does. */
const json_t *sv_compat_owner_reference_peek(const json_t *object);
/* Before v1.2 the reference-* stamps were labels. Gives the labels or the annotations. */
const json_t *sv_compat_reference_stamps_peek(const json_t *object);
/* For any other stamp that used to be a label: the annotation `key`, or else the label. */
const char *sv_compat_stamp_peek(const json_t *object, const char *key);
/* Whether `stamp` is the object's hash as before v1.1, which covered a final newline too. */
bool sv_compat_has_hash(const json_t *object, const char *stamp);

/*
 * Before v1.14 controllers wrote fewer stamps. Gives `metadata` only those that `live` has, and in
 * the same places, so that a diff does not show the difference as a change.
 */
void sv_compat_stamp_alike(json_t *metadata, const json_t *live);
/* Gives `body` exactly the stamps of `live`, old forms too, since an apply drops what it omits. */
void sv_compat_keep_stamps(json_t *body, const json_t *live);

struct sv_stamping {
	const struct sv_install *install;
	const struct sv_cluster *cluster;
	const json_t *hashed;  /* the object that the hash stamp is of */
	const json_t *sibling; /* a live object that the same deploy stamped, or NULL */
	bool local;
};

/*
 * Turns the stamps of v1.14 in `metadata` into those of the running release. An unknown release is
 * told by the sibling. Without one the references are both labels and annotations, so that every
 * release prunes the object.
 */
void sv_compat_stamp_as_running(json_t *metadata, const struct sv_stamping *stamping);

/* Before v1.14 the pruning of a managed cluster ignores which registration a stamp names. */
bool sv_compat_prunes_for_any_cluster(const struct sv_cluster *cluster);
