/*
 * The objects of a cluster that may hold what a chart made of a Secret that it looked up. Most
 * words that cannot be vouched for are ordinary ones, such as "IfNotPresent", so they are not
 * searched for elsewhere. `tainted` is a JSON object that starts empty.
 */
#pragma once

#include "controller/helm_release.h"

/* Masks what the vocabulary does not spell in a release's documents, and notes which had any. */
void sv_tainted_scrub(json_t *tainted, json_t *documents, const struct sv_release *release,
		      const json_t *rendered_words);
/*
 * Whether a live object is one of those, or was made from one, as a Pod is. If so, its metadata
 * loses what may be such a value.
 */
bool sv_tainted_strip(const json_t *tainted, json_t *object);
/* Whether the Event is about such an object, or about what that has made. */
bool sv_tainted_concerns(const json_t *tainted, const json_t *event);
