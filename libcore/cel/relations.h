/* Equality and order, and the look-ups that rest on them. */
#pragma once

#include "cel/call.h"

sv_cel_function sv_cel_equality;
sv_cel_function sv_cel_order;
sv_cel_function sv_cel_membership;
sv_cel_function sv_cel_index;

/* False if the map lacks the key. */
bool sv_cel_look_up(struct sv_cel_run *run, struct sv_cel_value map, struct sv_cel_value key,
		    struct sv_cel_value *found);
