#include "commands/diff/faults.h"

#include "desired/lint.h"

void sv_faults_of_files(const struct sv_preview *preview, struct sv_scan *scan,
			struct sv_findings *findings)
{
	for (size_t i = 0; i < scan->fleet->profile_count; i++) {
		const struct sv_profile *profile = scan->fleet->profiles[i];
		if (profile->deleting ||
		    !sv_proposed_peek(&preview->changes, sv_ref_of(profile->object)))
			continue;
		json_auto_t *warnings = sv_lint_profile(scan->fleet, profile);
		sv_json_each(warning, warnings)
			sv_findings_note(findings, SV_NO_PLACE, "%s: %s", profile->id,
					 sv_json_text_peek(warning));
	}
}
