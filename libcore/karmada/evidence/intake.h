/*
 * Takes each object that a list or a watch gives into the plane, which is the context. Members and
 * policies come first, then the bindings, which say what else is wanted.
 */
#pragma once

#include "karmada/plane.h"

void sv_plane_take_member(void *context, json_t *cluster);
void sv_plane_take_policy(void *context, json_t *policy);
void sv_plane_take_binding(void *context, json_t *binding);
void sv_plane_take_work(void *context, json_t *work);
void sv_plane_take_template(void *context, json_t *template);
/* If the template has no generation, its wish is marked "needsContent". */
void sv_plane_take_template_metadata(void *context, json_t *template);
/* Keeps a stand-in for the binding, if a policy selects the template and has made none. */
void sv_plane_take_unbound(void *context, json_t *template);

/* Whether one was seen, selected or not. */
bool sv_plane_has_binding(const struct sv_plane *plane, struct sv_ref template);
