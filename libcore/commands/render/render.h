#pragma once

#include "desired/pass/wanted.h"
#include "desired/proposal/proposal.h"
#include "fleet/match.h"
#include "scan/run.h"

/* What one `render` reads from. Jobs share it. */
struct sv_rendering {
	struct sv_proposal *proposal; /* NULL without files */
	bool offline;                 /* the files are all there is */
	struct sv_matcher *matcher;
	struct sv_renderer *renderer;
};

/* Loads run->fleet: from the files if they suffice, or else from the cluster with them on top. */
bool sv_rendering_open(struct sv_rendering *rendering, struct sv_run *run, struct sv_error *err);
void sv_rendering_close(struct sv_rendering *rendering);

/* Whether the user named this profile, with -p or by a file that holds it. */
bool sv_rendering_names(const struct sv_rendering *rendering, const struct sv_run *run,
			const struct sv_profile *profile);
/* Whether the files hold any profile, or any cluster. */
bool sv_rendering_holds(const struct sv_rendering *rendering, bool (*is)(const json_t *object));
