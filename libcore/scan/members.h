/* Karmada's members in a scan, for commands that serve both systems. */
#pragma once

#include "scan/jobs.h"

/*
 * sv_scan_load(), then `scan->members` if the server has Karmada and -c or -p leaves room. One
 * of the two systems must be there, and -c, -l and -p must match. Beside Sveltos, members that
 * cannot be listed are a gap.
 */
bool sv_scan_load_members(struct sv_scan *scan, enum sv_extent extent, struct sv_findings *findings,
			  struct sv_error *err);
/* The two steps that follow sv_scan_load() there. */
bool sv_scan_read_members(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
bool sv_scan_check_selection(const struct sv_scan *scan, bool has_karmada, struct sv_error *err);
/* As sv_scan_examine(), on the selected members. */
void sv_scan_examine_members(struct sv_scan *scan, struct sv_work work);
