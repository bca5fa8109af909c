/* One preview of a Karmada control plane. */
#pragma once

#include "commands/diff/review/change_count.h"
#include "commands/diff/review/review.h"
#include "judge/diff/member_step.h"

struct sv_plane_preview {
	struct sv_review *review;
	struct sv_scan *scan;
	struct sv_change_count *shown;
	struct sv_change_count *elsewhere;
	struct sv_findings *findings;
	struct sv_karmada_records records;
	struct sv_karmada_inputs before; /* without the proposal */
	struct sv_karmada_inputs after;
	/* By its key, the reference of each template, and of each that is gone but has Works. */
	json_t *names;
	struct sv_forecasts forecasts;
};

/* Reads the records and the policies. False, with gaps, if any is missing. */
bool sv_plane_preview_read(struct sv_plane_preview *preview);
/* Then the templates. Of a kind that cannot be listed it makes stand-ins, which are unread. */
void sv_plane_preview_read_templates(struct sv_plane_preview *preview);

/* Says which templates each policy gains and loses, and marks the changes that have a bearing. */
void sv_plane_preview_note_claims(struct sv_plane_preview *preview);
/* Says where a proposed policy does less than it asks. */
void sv_plane_preview_note_shortfalls(const struct sv_plane_preview *preview);
/* The items, gaps and notes of one template. */
void sv_plane_preview_publish(struct sv_plane_preview *preview, const char *key);
/* `unread` is what a stand-in has under SV_UNREAD. */
void sv_plane_preview_gap_unread(const struct sv_plane_preview *preview, const json_t *unread);
