/*
 * What the event manager makes of an edited EventTrigger. It copies part of the spec into each
 * ClusterProfile, and runs the rest as templates on an event that we do not have.
 */
#pragma once

#include "doc/json.h"

#define SV_TRIGGER_KEY(name) "eventtrigger.lib.projectsveltos.io/" name
#define SV_TRIGGER_LABEL SV_TRIGGER_KEY("eventtriggername")
/* On a source that is a template of the event. Profiles name the copies that are made of it. */
#define SV_INSTANTIATE "projectsveltos.io/instantiate"

/* The members of an EventTrigger's spec that a ClusterProfile's spec gets too. */
json_t *sv_trigger_profile_part(const json_t *spec);
/* The first other member that differs, or NULL. Such members decide which profiles there are. */
const char *sv_trigger_other_edit_peek(const json_t *before, const json_t *after);

struct sv_trigger_edit {
	const json_t *before; /* sv_trigger_profile_part(), with a profile's defaults */
	const json_t *after;
	json_t *new_sources; /* gains the {kind, namespace, name} that profiles now name */
};

/* Edits a profile that `before` made. Gives the member that needs the event, or NULL if none. */
const char *sv_trigger_carry_over(const struct sv_trigger_edit *edit, json_t *profile);
