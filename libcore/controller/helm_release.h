/* A release as Helm stores it in a Secret. */
#pragma once

#include "fleet/fleet.h"

#define SV_RELEASE_LIMIT ((size_t)64 << 20)

/* One revision. Texts are never NULL. */
struct sv_release {
	char *name;
	char *namespace;
	long revision;
	char *status; /* "deployed", "failed", "pending-upgrade", "uninstalled", ... */
	char *description;
	char *deployed_at;
	char *chart;
	char *version;
	char *app_version;
	json_t *config;   /* the values that it was given; an object */
	json_t *defaults; /* the chart's own values; an object */
	char *manifest;
	bool foreign; /* a program other than Sveltos stored it */
	/* Then the newest revision that Sveltos did store, if that can still be read. */
	struct sv_release *displaced;
};

/* From the `release` value of Helm's Secret, as it stands in `data`. */
struct sv_release *sv_release_decode(const char *data, size_t length, struct sv_error *err);
void sv_release_free(struct sv_release *release);
SV_DEFINE_CLEANUP(struct sv_release, sv_release_free)
