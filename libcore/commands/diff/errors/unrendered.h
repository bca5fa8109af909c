/* What is surely wrong with sources that no cluster renders as yet. */
#pragma once

#include "commands/diff/preview.h"

/* Comes after all clusters, unready ones too. */
void sv_errors_of_unrendered(const struct sv_preview *preview, struct sv_scan *scan,
			     struct sv_findings *findings);
