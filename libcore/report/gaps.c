#include "report/gaps.h"

void sv_findings_read_gap(struct sv_findings *findings, const struct sv_summary *summary,
			  struct sv_place place, bool entered, const struct sv_error *err)
{
	sv_auto_free char *tenant = sv_summary_tenant(summary);
	bool shut_out = !entered || err->code == SV_UNREACHABLE || err->code == SV_UNAUTHORIZED;
	sv_findings_gap(findings, shut_out && !tenant ? sv_place_cluster(summary->cluster) : place,
			err);
}

void sv_findings_part_gap(struct sv_findings *findings, const struct sv_part *part,
			  const struct sv_error *err)
{
	sv_findings_read_gap(findings, part->summary,
			     sv_place_feature(part->summary, part->feature), !part->unreached.code,
			     err);
}

bool sv_findings_list_gaps(struct sv_findings *findings, struct sv_place place,
			   const struct sv_lists *lists)
{
	bool complete = true;
	for (size_t i = 0; i < lists->count; i++) {
		if (lists->all[i].error.code)
			sv_findings_gap(findings, place, &lists->all[i].error);
		complete &= !lists->all[i].error.code;
	}
	return complete;
}

void sv_findings_render_gaps(struct sv_findings *findings, const struct sv_desired *desired)
{
	for (size_t i = 0; i < desired->problem_count; i++)
		sv_findings_gap(findings, sv_place_feature(desired->summary, desired->feature),
				&desired->problems[i].error);
}

void sv_findings_render_notes(struct sv_findings *findings, const struct sv_desired *desired)
{
	sv_json_each(warning, desired->warnings)
		sv_findings_note(findings, sv_place_feature(desired->summary, desired->feature),
				 "%s: %s", desired->summary->profile->id,
				 sv_json_text_peek(warning));
}

bool sv_gap_is_out_of_scope(const struct sv_cluster *cluster, const struct sv_error *err)
{
	return cluster->namespaces && (err->code == SV_FORBIDDEN || err->code == SV_NO_ACCESS);
}
