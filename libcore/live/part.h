/* Wanted objects beside live ones. live/pairing.h makes them. */
#pragma once

#include "desired/pass/wanted.h"
#include "live/lookup.h"

struct sv_pair {
	const struct sv_wanted *wanted;
	struct sv_lookup found; /* `ref` names it; `live` is NULL when it is absent or unread */
};

/* One feature of one summary. */
struct sv_part {
	const struct sv_summary *summary;
	enum sv_feature feature;
	struct sv_api *api;           /* the managed cluster, with the summary's credential */
	struct sv_error unreached;    /* why `api` is NULL */
	struct sv_releases *releases; /* on `api` */
	struct sv_desired *desired;   /* NULL when there is no `api` and nothing Local to look at */
	/* Each object once. Of two definitions: the one with the live hash, or else the last. */
	struct sv_pair *pairs;
	size_t pair_count;
};
