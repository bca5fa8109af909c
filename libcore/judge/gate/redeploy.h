/* Whether a change makes Sveltos deploy again, which is what undoes hand edits. Pure. */
#pragma once

#include "judge/diff/intent.h"

/* Whether the feature would be deployed once the hash of its inputs changes. */
bool sv_intent_can_redeploy(const struct sv_intent *intent, enum sv_feature feature);
/* Whether the intent's spec gives the feature another hash than `earlier_spec` does. */
bool sv_intent_rehashes(const struct sv_intent *intent, const json_t *earlier_spec,
			enum sv_feature feature);
/* Whether two versions of a source give other hashes. A template input is hashed whole. */
bool sv_source_rehashes(const json_t *before, const json_t *after, const json_t *spec);
