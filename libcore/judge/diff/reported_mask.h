/* Masks the diffs in Sveltos' ClusterReports. */
#pragma once

#include "doc/masking/secrets.h"

/* How far the values in a report's diffs can be trusted to be no secrets. */
enum sv_exposure {
	SV_EXPOSURE_OPEN,
	SV_EXPOSURE_MIXED,  /* some come from Secrets, whose present values can be searched for */
	SV_EXPOSURE_SECRET, /* any may be one */
};

/* A diff that Sveltos wrote, in either YAML layout, with the values that may be secret masked. */
char *sv_reported_mask(const char *diff, struct sv_secrets *secrets, const json_t *secret_keys,
		       enum sv_exposure exposure);
