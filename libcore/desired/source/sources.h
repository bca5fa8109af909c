/* The management cluster's objects that a spec refers to. Errors name the object. */
#pragma once

#include "desired/pass/pass.h"

#define SV_SOURCE_SECRET_TYPE "addons.projectsveltos.io/cluster-profile"
#define SV_FLUX_ANY_VERSION "source.toolkit.fluxcd.io/"

/* The proper spelling of a kind of Flux source, given in any case; NULL for any other kind. */
const char *sv_flux_kind_peek(const char *kind);

/* What an entry of policyRefs, kustomizationRefs, valuesFrom or patchesFrom names, unresolved. */
struct sv_ref sv_source_ref(const json_t *entry);
/* "ConfigMap addons/web", or a remoteURL without its credentials. */
char *sv_origin_describe(const struct sv_origin *origin);
/* A failure of one reference. `origin` is NULL when the reference could not be resolved. */
void sv_origin_problem(struct sv_pass *pass, const struct sv_origin *origin,
		       const struct sv_error *err);

/* SV_NOT_FOUND proves absence. */
const json_t *sv_source_get_peek(struct sv_pass *pass, struct sv_ref ref, struct sv_error *err);
/* The same, but a Secret of a type that Sveltos does not read is SV_SOURCE_MISSING. */
const json_t *sv_source_content_peek(struct sv_pass *pass, struct sv_ref ref, struct sv_error *err);
/* The `data` of a ConfigMap or Secret that the two above gave, decoded. */
const struct sv_tree *sv_source_data_peek(struct sv_pass *pass, const json_t *object,
					  struct sv_error *err);
/* One value of `data`, or "". */
const char *sv_source_value_peek(const struct sv_tree *data, const char *key);
struct sv_ref sv_origin_ref(const struct sv_origin *origin);
/* Sveltos skips an optional source that it cannot find, where we may still have a gap. */
void sv_source_excuse_optional(const json_t *entry, struct sv_error *err);
