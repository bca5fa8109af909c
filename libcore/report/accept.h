/* A file of known findings, which are still shown but do not raise the exit status. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "report/finding.h"

struct sv_accepted;

/* Entries expire by `now`, in Unix seconds. Threads may share the result. */
struct sv_accepted *sv_accepted_load(const char *path, int64_t now, struct sv_error *err);
struct sv_accepted *sv_accepted_new(const json_t *documents, int64_t now, struct sv_error *err);
void sv_accepted_free(struct sv_accepted *accepted);
SV_DEFINE_CLEANUP(struct sv_accepted, sv_accepted_free)

/* Marks an accepted finding. If its entry has expired or no longer fits, it gets a note. */
void sv_accepted_apply(const struct sv_accepted *accepted, struct sv_finding *finding);
/*
 * The same for one of health's, which is accepted when all its causes are. Causes with a verdict
 * that is not in `fail_on` need not be.
 */
void sv_accepted_apply_to_binding(const struct sv_accepted *accepted, const char *fail_on,
				  struct sv_finding *binding);
/*
 * Whether an entry that has not expired names the place's cluster and object, whatever it says of
 * the verdict, profile or fields. Somebody wants such an object kept. `accepted` may be NULL.
 */
bool sv_accepted_protects(const struct sv_accepted *accepted, struct sv_place place);
