/* Helm's release Secrets, reduced to what judging needs. */
#pragma once

#include "report/redact/masking.h"

/* Registers the secret values in a release's manifest; ignores every other object. */
void sv_helm_secret_register(const struct sv_masking *masking, const json_t *secret);
/*
 * The `release` value for a copy of the Secret: without chart files, hooks and notes, and with its
 * manifest and values masked. NULL when it holds no readable release. The objects that may hold
 * what its chart looked up join `tainted`; see report/redact/tainted.h.
 */
char *sv_helm_secret_reduce(const struct sv_masking *masking, const json_t *secret,
			    json_t *tainted);
