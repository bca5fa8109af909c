#include "commands/diff/errors/audit.h"

#include "commands/diff/proposed/location.h"
#include "desired/lint.h"
#include "judge/gate/blame.h"

struct sv_scan *sv_audit_former_scan_peek(const struct sv_audit *audit)
{
	sv_auto_error ignored = {0}; /* nothing is then the proposal's fault */
	return sv_unproposed_peek(audit->unproposed, audit->changes, audit->scan, &ignored);
}

const struct sv_fleet *sv_audit_former_fleet_peek(const struct sv_audit *audit)
{
	const struct sv_scan *before = sv_audit_former_scan_peek(audit);
	return before ? before->fleet : NULL;
}

const json_t *sv_audit_former_peek(const struct sv_audit *audit, struct sv_ref ref)
{
	const struct sv_scan *before = sv_audit_former_scan_peek(audit);
	sv_auto_error absent = {0};
	return before ? sv_cache_get_peek(before->access.cache, ref, &absent) : NULL;
}

const json_t *sv_audit_object_peek(const struct sv_audit *audit, const json_t *name)
{
	sv_auto_error absent = {0};
	return sv_cache_get_peek(audit->scan->access.cache, sv_ref_from_json(name), &absent);
}

json_t *sv_audit_former_scripts(const struct sv_audit *audit, struct sv_ref ref)
{
	const struct sv_proposed *proposed = sv_proposed_peek(audit->changes, ref);
	json_t *scripts = sv_lint_scripts(sv_audit_former_peek(audit, ref));
	json_auto_t *merged = sv_lint_scripts(proposed ? proposed->base : NULL);
	json_array_extend(scripts, merged);
	return scripts;
}

bool sv_audit_may_bring(const struct sv_audit *audit, const struct sv_problem *problem)
{
	const struct sv_map *all = &audit->changes->all;
	for (size_t i = 0; problem->error.code == SV_SOURCE_MISSING && i < all->count; i++) {
		const struct sv_proposed *proposed = all->values[i];
		if (proposed->created &&
		    sv_problem_awaits(problem, sv_audit_object_peek(audit, proposed->name)))
			return true;
	}
	return false;
}

void sv_audit_blame(const struct sv_audit *audit, struct sv_ref ref, const char *pointer,
		    json_int_t line, const char *message)
{
	struct sv_finding error = sv_management_error(ref, message);
	sv_locate(error.details, audit->changes, ref, pointer, line);
	sv_findings_add(audit->findings, error);
}
