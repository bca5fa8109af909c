/* An item of a StaleReport, and the proofs that are gathered for it. */
#pragma once

#include "doc/object.h"
#include "judge/stale/prunable.h"
#include "report/finding.h"

struct sv_leftover {
	struct sv_finding finding; /* its place is a copy */
	struct sv_proofs proofs;
};

/*
 * `object` is the live object's metadata, and names the place's object unless that is set. Settles
 * SV_PROOF_NOT_DELETING.
 */
struct sv_leftover *sv_leftover_new(struct sv_place place, const json_t *object,
				    enum sv_verdict verdict, const char *format, ...) SV_PRINTF(4);
void sv_leftover_free(struct sv_leftover *leftover);
SV_DEFINE_CLEANUP(struct sv_leftover, sv_leftover_free)

void sv_leftover_evidence(json_t *item, const char *format, ...) SV_PRINTF(2);
/* Whether Sveltos, or Karmada, will remove it by itself. */
void sv_leftover_removal(json_t *item, bool automatic, const char *format, ...) SV_PRINTF(3);

/* Changes when the object is replaced or edited, but not when a controller updates its status. */
char *sv_leftover_revision(const json_t *object);

bool sv_is_namespace(struct sv_ref ref);
/* A Namespace or CRD, which takes others along when it is deleted. */
bool sv_is_container(struct sv_ref ref);
/* Whether deleting `container` may take `ref` with it. */
bool sv_may_contain(struct sv_ref container, struct sv_ref ref);
/* Whether `kinds`, from sv_deployed_add_kinds(), has this one in any version. */
bool sv_kinds_include(const json_t *kinds, const char *api_version, const char *kind);
void sv_kinds_add(json_t *kinds, struct sv_ref ref);
