/* What one pass of the controller over a summary's charts does, whatever started it. Pure. */
#pragma once

#include "controller/compat/repairs.h"
#include "desired/pass/wanted.h"

struct sv_chart_pass {
	const struct sv_install *install;
	const struct sv_desired *charts; /* the summary's Helm feature, with its stored releases */
};

/* The one that `ref` names as a HelmRelease, or NULL. */
const struct sv_wanted_release *sv_chart_pass_release_peek(const struct sv_chart_pass *pass,
							   struct sv_ref ref);

struct sv_release_fate {
	/* Why it is upgraded although nothing marks it, as a clause; or NULL. */
	const char *upgraded_since;
	enum sv_odds upgraded; /* for that reason */
	bool by_hashes;        /* that reason shows only in the hashes of its status */
	/* Why it is uninstalled, as it is or once its upgrade has failed, as a clause; or NULL. */
	const char *uninstalled_since;
	enum sv_odds uninstalled;
	bool only_if_upgraded; /* otherwise that does not happen */
	bool purged;           /* its latest revision is unfinished, and is deleted */
	bool loops;            /* the deploy fails after its upgrade, and so does every retry */
	bool misdirected;      /* its objects are applied to the management cluster too */
};

struct sv_release_fate sv_release_fate(const struct sv_chart_pass *pass,
				       const struct sv_wanted_release *release);
/* An earlier release at which the pass fails, so that it never gets to this one; or NULL. */
const struct sv_wanted_release *sv_release_blocker_peek(const struct sv_chart_pass *pass,
							const struct sv_wanted_release *release);
/* Whether an upgrade that fails leaves a release that the controller's retry uninstalls. */
enum sv_odds sv_release_falls_with_upgrade(const struct sv_chart_pass *pass,
					   const struct sv_wanted_release *release);
/* Why an upgrade does not put back this edited or `missing` object, as a clause; or NULL. */
const char *sv_release_neglect_peek(const struct sv_chart_pass *pass,
				    const struct sv_wanted_release *release, struct sv_ref object,
				    bool missing);
/* Whether its chart is read from a Flux source, where content changes under one version. */
bool sv_release_is_from_flux(const struct sv_wanted_release *release);
