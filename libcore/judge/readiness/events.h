/* The causes that only an Event names: a quota, an admission rule, a volume, a provisioner. */
#pragma once

#include "judge/readiness/state.h"

/* The Events that may explain a verdict, as a field selector. */
#define SV_TELLING_EVENTS "type=Warning,reason!=BackOff,reason!=Unhealthy"
/* Keeps an Event in `index`, an object, if it is the latest about its subject. */
void sv_events_index(json_t *index, json_t *event);
/* `index` has the Events of the object's namespace. */
void sv_readiness_weigh_events(struct sv_readiness *state, const json_t *object,
			       const json_t *index);
