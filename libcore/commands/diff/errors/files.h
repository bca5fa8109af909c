/* What is wrong with the proposed objects themselves, whatever cluster they reach. */
#pragma once

#include "commands/diff/preview.h"

void sv_errors_of_files(const struct sv_preview *preview, struct sv_scan *scan,
			struct sv_findings *findings);
