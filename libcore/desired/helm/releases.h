/* The releases that Helm stored in one cluster. One thread owns the set. */
#pragma once

#include "controller/helm_release.h"
#include "kube/transport/transport.h"

struct sv_releases;

/* Sends nothing yet. */
struct sv_releases *sv_releases_new(struct sv_api *api);
void sv_releases_free(struct sv_releases *releases);
SV_DEFINE_CLEANUP(struct sv_releases, sv_releases_free)

/* Announces a summary's releases, so that the next read fetches them all in one batch. */
void sv_releases_expect(struct sv_releases *releases, const struct sv_summary *summary);

/* The latest revision, or SV_NOT_FOUND. One metadata list serves the whole cluster. */
const struct sv_release *sv_releases_get_peek(struct sv_releases *releases, const char *namespace,
					      const char *name, struct sv_error *err);
/* The first revision that is still kept of a release that has been read; NULL if that fails. */
const struct sv_release *sv_releases_oldest_peek(struct sv_releases *releases,
						 const char *namespace, const char *name);
