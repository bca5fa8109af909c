/* An item of a StaleReport. It starts out prunable, and any one reason takes that away. */
#pragma once

#include "doc/object.h"

/* Takes over `place`. `object` is the live object's metadata. */
json_t *sv_leftover_new(json_t *place, const json_t *object, const char *verdict,
			const char *format, ...) SV_PRINTF(4);
void sv_leftover_evidence(json_t *item, const char *format, ...) SV_PRINTF(2);
/* Whether Sveltos, or Karmada, will remove it by itself. */
void sv_leftover_removal(json_t *item, bool automatic, const char *format, ...) SV_PRINTF(3);
/* The first reason is the one given. */
void sv_leftover_refuse(json_t *item, const char *format, ...) SV_PRINTF(2);
/* Refuses the kinds whose deletion takes data along, unless `request` opts in. */
void sv_leftover_require_opt_in(json_t *item, const json_t *request);

/* Changes when the object is replaced or edited, but not when a controller updates its status. */
char *sv_leftover_revision(const json_t *object);

bool sv_is_namespace(struct sv_ref ref);
bool sv_is_crd(struct sv_ref ref);
/* Whether deleting `container`, a Namespace or CRD, may take `ref` with it. */
bool sv_may_contain(struct sv_ref container, struct sv_ref ref);
/* Whether `kinds`, from sv_deployed_add_kinds(), has this one in any version. */
bool sv_kinds_include(const json_t *kinds, const char *api_version, const char *kind);
