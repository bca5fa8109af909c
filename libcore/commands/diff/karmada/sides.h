/* A preview's inputs without the proposal and with it, which the lists leave alike. */
#pragma once

#include "commands/diff/karmada/plane_preview.h"

/* Each gives the two sides their own versions of what the proposal changes. */
void sv_sides_part_policies(struct sv_plane_preview *preview);
void sv_sides_part_templates(struct sv_plane_preview *preview);
/* Takes out the templates that go with a deleted Namespace or CRD. */
void sv_sides_drop_contents(struct sv_plane_preview *preview);

/* Shares `template`. One that is NULL or being deleted is taken out. */
void sv_side_put(struct sv_karmada_inputs *inputs, const char *key, const json_t *template);
/* For a template whose stored stamps are not known. */
void sv_sides_claim_by_binding(const struct sv_plane_preview *preview, const char *key,
			       json_t *template);
/* What a stand-in has under SV_UNREAD. */
json_t *sv_unread_cause(enum sv_code code, const char *message);
