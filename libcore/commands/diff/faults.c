#include "commands/diff/faults.h"

#include "base/text.h"
#include "commands/diff/proposed/location.h"
#include "desired/lint.h"

/* `line` is as for sv_locate(). */
static void blame(const struct sv_preview *preview, struct sv_findings *findings, struct sv_ref ref,
		  const char *pointer, json_int_t line, const char *message)
{
	json_t *details = json_pack("{ss}", "basis", "local");
	sv_json_set_text(details, "message", message);
	sv_locate(details, &preview->changes, ref, pointer, line);
	struct sv_place place = SV_MANAGEMENT;
	place.object = ref;
	place.object.name = sv_or(ref.name, "(unnamed)");
	sv_findings_add(findings, (struct sv_finding){place, SV_WOULD_FAIL, details});
}

void sv_faults_of_files(const struct sv_preview *preview, struct sv_scan *scan,
			struct sv_findings *findings)
{
	sv_json_each(refusal, preview->changes.refusals)
		blame(preview, findings, sv_ref_from_json(sv_at(refusal, "object")),
		      sv_text_at(refusal, "pointer"), 0, sv_text_at(refusal, "message"));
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
