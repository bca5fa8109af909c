#include "commands/version/version.h"

bool sv_version_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!sv_scan_load_sveltos(scan, SV_EXTENT_INSTALL, findings, err))
		return false;
	sv_findings_set(findings, "version", json_string(SV_VERSION));
	sv_findings_set(findings, "sveltos", sv_install_describe_release(&scan->fleet->install));
	return true;
}
