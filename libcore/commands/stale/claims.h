/*
 * Who wants what in one physical cluster: by an object's key or hash, an array of
 * {profile, kind, name}. Under a feature's name are those for which it did not render whole.
 * What profiles' records list is kept beside that.
 */
#pragma once

#include "controller/stamps.h"
#include "desired/pass/wanted.h"

/* Adds the wanted objects that are Local, or else those that are not and the Helm releases. */
void sv_claims_add(json_t *claims, const struct sv_desired *desired, bool local);
/*
 * Renders the summary for the cluster behind `api` and adds that. What fails claims nothing. With
 * no `api`, charts give only their release names, and only sv_claims_may_include() is reliable.
 */
void sv_claims_render(json_t *claims, struct sv_renderer *renderer,
		      const struct sv_summary *summary, struct sv_api *api, bool local);
/* Adds what a cluster's record lists for those of the fleet's profiles that exist. */
void sv_claims_add_record(json_t *claims, const json_t *record, const struct sv_fleet *fleet,
			  bool local);

/* Whether the owner that the object is stamped with wants it, or anyone does when it has none. */
bool sv_claims_own(const json_t *claims, const json_t *object, const struct sv_stamps *stamps);
/* Whether the stamped feature failed in some summary of the owner, which may want anything. */
bool sv_claims_lack_owner(const json_t *claims, const struct sv_stamps *stamps);
/* The id of a profile that wants it, or NULL. */
const char *sv_claims_holder_peek(const json_t *claims, struct sv_ref ref);
/* Whether any profile wants the object, or its owner may, where the scope of kinds is a guess. */
bool sv_claims_may_include(const json_t *claims, const json_t *object);
/*
 * The id of a profile whose record lists it, or NULL. For an `orphan`, whose own profile is gone,
 * only that profile's namesake or a profile that cannot be rendered counts.
 */
const char *sv_claims_recorder_peek(const json_t *claims, struct sv_ref ref,
				    const struct sv_stamps *stamps, bool orphan);
/* Whether the problem leaves the name of a release unknown, which is all that matters here. */
bool sv_problem_hides_releases(const struct sv_problem *problem);
