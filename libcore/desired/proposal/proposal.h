/* Objects in the user's files, as the management cluster would hold them once applied. */
#pragma once

#include "desired/pass/scope.h"
#include "fleet/management_cache.h"
#include "options/options.h"

struct sv_proposal {
	json_t *objects;  /* converted to v1beta1 and defaulted; each object once */
	json_t *warnings; /* sentences that start with "FILE:LINE: " */
	json_t *entries;  /* what each was made from, by sv_ref_key() */
	json_t *refusals; /* of {object: its name, pointer, message}; see sv_proposal_vet() */
	json_t *refused;  /* as keys, the sv_ref_key() of their objects */
};

/*
 * An object on its way into a proposal: {written, object, faults, file, line, place, later, ...},
 * where `object` is what the API server makes of `written`, or would but for the `faults`, and
 * `later` is its sv_spec_later_fields().
 */
json_t *sv_proposal_entry(const json_t *written, const char *file, json_int_t line);
/* For `render`: fails on a fault that it cannot pass over, and makes warnings of others. */
bool sv_proposal_tolerate(json_t *entries, struct sv_error *err);
/* The entries of what -f, -R and -k name. URLs' credentials go to `secrets`. */
json_t *sv_proposal_read_any(const struct sv_options *options, struct sv_secrets *secrets,
			     const atomic_bool *cancelled, struct sv_error *err);
/* The same, but with no objects it fails as sv_proposal_fail_empty() does. */
json_t *sv_proposal_read(const struct sv_options *options, struct sv_secrets *secrets,
			 const atomic_bool *cancelled, struct sv_error *err);
bool sv_proposal_fail_empty(const struct sv_options *options, struct sv_error *err);

/* Takes its namespace from a cluster-wide object, and gives this one where one is lacking. */
void sv_proposal_give_namespace(json_t *object, enum sv_scope scope, const char *namespace);
/* sv_ref_to_json() of the entry's object, as sv_proposal_new() would place it. */
json_t *sv_proposal_entry_name(const json_t *entry, const char *namespace);

/* `namespace` goes to the objects that need one and name none. */
struct sv_proposal *sv_proposal_new(const json_t *files, const char *namespace);
void sv_proposal_free(struct sv_proposal *proposal);
SV_DEFINE_CLEANUP(struct sv_proposal, sv_proposal_free)

bool sv_proposal_has(const struct sv_proposal *proposal, struct sv_ref ref);
void sv_proposal_refuse(struct sv_proposal *proposal, struct sv_ref ref, const char *pointer,
			const char *message);
bool sv_proposal_refuses(const struct sv_proposal *proposal, struct sv_ref ref);

/* What applying `object` makes of `live`, which keeps its status and what other writers added. */
json_t *sv_proposal_apply(const json_t *live, const json_t *object);
/* The path of a field in which `live` is not as the file's `object` asks; NULL once it is. */
char *sv_proposal_unapplied_field(const json_t *live, const json_t *object);
/*
 * By sv_ref_key(), what each object makes of the live one, unless it is refused or in doubt, or
 * changes nothing.
 */
json_t *sv_proposal_results(const struct sv_proposal *proposal, struct sv_management_cache *cache,
			    struct sv_error *err);
/* Lays those over the cache that, after any dry run, still change something. */
void sv_results_overlay(const json_t *results, struct sv_management_cache *cache);
/* The two in one. */
bool sv_proposal_overlay(const struct sv_proposal *proposal, struct sv_management_cache *cache,
			 struct sv_error *err);
