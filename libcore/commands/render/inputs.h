/* Where `render` reads from: the management cluster, the user's files, or one over the other. */
#pragma once

#include "desired/proposal/proposal.h"
#include "scan/scan.h"

/* Jobs share it. */
struct sv_render_inputs {
	struct sv_scan *scan;
	struct sv_proposal *proposal; /* NULL without files */
	bool offline;                 /* the files are all there is */
};

/* Loads the scan: from the files if they suffice, or else from the cluster with them on top. */
bool sv_render_inputs_load(struct sv_render_inputs *inputs, struct sv_findings *findings,
			   struct sv_error *err);
void sv_render_inputs_clear(struct sv_render_inputs *inputs);

/* Whether the user named this profile, with -p or by a file that holds it. */
bool sv_render_inputs_name(const struct sv_render_inputs *inputs, const struct sv_profile *profile);
/* Whether the files hold any object of that sort. */
bool sv_render_inputs_hold(const struct sv_render_inputs *inputs, bool (*is)(const json_t *object));
