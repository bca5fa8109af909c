/* The management cluster with the proposal and without it, for those who look for its faults. */
#pragma once

#include "commands/diff/proposed/unproposed.h"

struct sv_audit {
	const struct sv_changes *changes;
	struct sv_unproposed *unproposed;
	const struct sv_scan *scan;
	struct sv_findings *findings;
	const json_t *
		nested; /* what profiles deploy to the management cluster, as in struct sv_nested */
	const struct sv_profile *profile; /* the one at hand, or NULL */
};

/* Each is NULL when it is not known, or not there. The former is as without the proposal. */
struct sv_scan *sv_audit_former_scan_peek(const struct sv_audit *audit);
const struct sv_fleet *sv_audit_former_fleet_peek(const struct sv_audit *audit);
const json_t *sv_audit_former_peek(const struct sv_audit *audit, struct sv_ref ref);
const json_t *sv_audit_object_peek(const struct sv_audit *audit, const json_t *name);

/* The sv_lint_scripts() that the object had before the proposal: live, or merged and on its way. */
json_t *sv_audit_former_scripts(const struct sv_audit *audit, struct sv_ref ref);

/* Whether a controller may yet make the missing source, of an object that the proposal creates. */
bool sv_audit_may_bring(const struct sv_audit *audit, const struct sv_problem *problem);

/* Adds an Error about an object of the management cluster. `line` is as for sv_locate(). */
void sv_audit_blame(const struct sv_audit *audit, struct sv_ref ref, const char *pointer,
		    json_int_t line, const char *message);
