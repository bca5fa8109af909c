/* The installed release, where no controller's Deployment tells it. */
#pragma once

#include "fleet/management_cache.h"

enum sv_evidence {
	SV_EVIDENCE_NONE,
	SV_EVIDENCE_CRDS,   /* they may be ahead of the controller */
	SV_EVIDENCE_AGENTS, /* they may lag behind it */
	SV_EVIDENCE_CONTROLLER,
};

struct sv_installed {
	enum sv_evidence evidence;
	int64_t number; /* as SV_V(); the newest that the evidence allows, and 0 without any */
	char *name;     /* "v1.1.1", or from the CRDs "v1.3 to v1.4" */
	bool certain;   /* the controller names a whole release, and its image no other */
};

/* Asks the management cluster alone. `namespace` is Sveltos' own. The caller frees the name. */
struct sv_installed sv_release_from_clues(struct sv_management_cache *cache, const char *namespace);
