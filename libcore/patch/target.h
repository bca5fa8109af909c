/* Which objects a patch or a drift exclusion is for. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

struct sv_patch_target;

/* Refuses a list, such as "patches", with too many entries: each may have a costly target. */
bool sv_target_check_count(const json_t *entries, const char *what, struct sv_error *err);

/* From {group, version, kind, name, namespace, labelSelector, annotationSelector}. */
struct sv_patch_target *sv_target_parse(const json_t *source, struct sv_error *err);
void sv_target_free(struct sv_patch_target *target);

/* Sveltos' own test, made before any patch: expressions are not anchored. */
bool sv_target_admits(const struct sv_patch_target *target, const json_t *object, bool *matches,
		      struct sv_error *err);
/*
 * Kustomize's test: expressions are anchored, no namespace means "default", and an object that
 * earlier patches renamed also answers to the name that it had as `original`.
 */
bool sv_target_selects(const struct sv_patch_target *target, const json_t *object,
		       const json_t *original, bool *matches, struct sv_error *err);
/* Whether a strategic merge patch without a target names this object. */
bool sv_target_is_named_by(const json_t *patch, const json_t *object);
