/*
 * Sveltos' patches. `patches` is an array of {"patch": TEXT, "target": {...}} whose templates are
 * already rendered. Numbers in results are integers where whole.
 */
#pragma once

#include "base/error.h"
#include "doc/json.h"

/* Parsed patches. Applying only reads them, so threads can share one set. */
struct sv_patches;

/* NULL or an empty array gives a set that changes nothing. */
struct sv_patches *sv_patches_parse(const json_t *patches, struct sv_error *err);
void sv_patches_free(struct sv_patches *patches);
SV_DEFINE_CLEANUP(struct sv_patches, sv_patches_free)

/* A patched copy of one object of a policyRef, before namespace defaulting and stamping. */
json_t *sv_patches_apply_object(const struct sv_patches *patches, const json_t *object,
				struct sv_error *err);
/* The same as releases did that skip a whole patch by a glance at its text; see patch/glance.h. */
json_t *sv_patches_apply_object_by_glance(const struct sv_patches *patches, const json_t *object,
					  struct sv_error *err);
/* A patched copy of an array of objects, as Helm's post-renderer makes it: some may be deleted. */
json_t *sv_patches_apply_manifest(const struct sv_patches *patches, const json_t *objects,
				  struct sv_error *err);
/* The same for a part of a manifest, which need not hold each object that a patch names. */
json_t *sv_patches_apply_part(const struct sv_patches *patches, const json_t *objects,
			      struct sv_error *err);
/* Whether any has no target, and so names its object itself. */
bool sv_patches_name_objects(const struct sv_patches *patches);
