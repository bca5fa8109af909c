/* What Karmada would give its members, as things stand or with the proposal. Contacts no member. */
#pragma once

#include "commands/diff/preview.h"

/* Once the proposal is laid, and the members and preview->review are there. */
void sv_karmada_preview(struct sv_preview *preview, struct sv_scan *scan,
			struct sv_findings *findings);
