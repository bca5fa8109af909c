/* What --direct may write in the controller's place, and the objects that it then sends. Pure. */
#pragma once

#include "live/pairing.h"
#include "report/finding.h"

struct sv_direct_case {
	const struct sv_install *install;
	const struct sv_part *part;
	const struct sv_pair *pair;       /* NULL when the finding is not about one wanted object */
	const struct sv_finding *finding; /* of `drift` */
	bool source_in_doubt; /* it has undeployed changes, or a checkout stands in for it */
	bool remove_added;
	unsigned holds; /* sv_summary_holds() for the part */
};

/* All that is needed to put one object back, once its render is gone. */
struct sv_restoration {
	json_t *wanted; /* as Sveltos applies it */
	json_t *excluded;
	json_t *extras; /* {"labels" or "annotations": {key of an extra of the profile: true}} */
	json_t *undecorated; /* a chart's own metadata, if Sveltos adds extras to it; else NULL */
	json_t *drifted;     /* {label or path of a field that was shown: whether to remove it} */
	char *revision;      /* of the live object that was judged; NULL when it was absent */
	const char *manager;
	bool helm;
	bool local;
	bool confidential;    /* a Secret may have fed it */
	bool replaced;        /* by PUT, as a CRD is */
	bool patched;         /* by a client-side patch, or POST, as Helm 3 does */
	bool stamped;         /* the live hash is this render's */
	bool makes_namespace; /* when that is absent */
	int64_t deployed_at;
};

void sv_restoration_clear(struct sv_restoration *restoration);

/* While the repair is open, `restoration` is set. Its place is borrowed from the finding. */
struct sv_finding sv_direct_plan(const struct sv_direct_case *facts,
				 struct sv_restoration *restoration);

/* What to apply over `live`, which is NULL for an absent object. */
json_t *sv_restoration_body(const struct sv_restoration *restoration, const json_t *live);
/*
 * `live` less the added fields that are to go, or NULL when there are none. `mend` also undoes the
 * other drift, for an addition that took the place of something required.
 */
json_t *sv_restoration_trim(const struct sv_restoration *restoration, const json_t *live,
			    bool mend);
/* A merge patch that undoes the drift of `live` that was shown, and removes what is to go. */
json_t *sv_restoration_patch(const struct sv_restoration *restoration, const json_t *live);
/* `body` as Helm sends it: without the extras, which Sveltos applies afterwards. */
json_t *sv_restoration_undecorate(const struct sv_restoration *restoration, const json_t *body);
/* Whether the server's reply to a write still has drift that an apply would undo. */
bool sv_restoration_falls_short(const struct sv_restoration *restoration, const json_t *written);
