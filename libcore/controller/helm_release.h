/* A release as Helm stores it in a Secret. */
#pragma once

#include "fleet/fleet.h"

#define SV_RELEASE_LIMIT ((size_t)64 << 20)

enum sv_release_state {
	SV_RELEASE_UNFINISHED, /* pending, or being uninstalled: applied in part, if at all */
	SV_RELEASE_DEPLOYED,
	SV_RELEASE_FAILED,
	SV_RELEASE_UNINSTALLED, /* only its history is left */
};

/* From Helm's own word for it. */
enum sv_release_state sv_release_state(const char *status);
/* From the metadata of one of Helm's Secrets. The highest number is the release's present state. */
long sv_revision_number(const json_t *secret);
struct sv_ref sv_revision_release(const json_t *secret);

/* One revision. Texts are never NULL. */
struct sv_release {
	char *name;
	char *namespace;
	long revision;
	char *status; /* Helm's word, for messages */
	enum sv_release_state state;
	char *description;
	char *deployed_at;
	char *chart;
	char *version;
	char *app_version;
	json_t *config;   /* the values that it was given; an object */
	json_t *defaults; /* the chart's own values; an object */
	char *manifest;
	/* As controller/stored_chart.h gives them. */
	json_t *crds;
	json_t *dependencies;
	bool may_lack_crds;
	bool may_look_up;
	json_t *files; /* only if it may look up */

	bool foreign; /* a program other than Sveltos stored it */
	/* If `foreign`: the newest revision that Sveltos stored, if it can still be read. */
	struct sv_release *displaced;
};

/* From the `release` value of Helm's Secret, as it stands in `data`. */
struct sv_release *sv_release_decode(const char *data, size_t length, struct sv_error *err);
void sv_release_free(struct sv_release *release);
SV_DEFINE_CLEANUP(struct sv_release, sv_release_free)
