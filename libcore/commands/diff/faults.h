/* What the proposal would break. */
#pragma once

#include "commands/diff/preview.h"

/* Reports what is wrong with the proposed objects themselves, whatever cluster they reach. */
void sv_faults_of_files(const struct sv_preview *preview, struct sv_scan *scan,
			struct sv_findings *findings);
/* After all clusters, unready ones too: what is surely wrong with sources that none rendered. */
void sv_faults_of_unrendered(const struct sv_preview *preview, struct sv_scan *scan,
			     struct sv_findings *findings);
