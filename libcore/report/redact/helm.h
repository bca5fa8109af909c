/* Helm's release Secrets, reduced to what judging needs. */
#pragma once

#include "report/redact/masking.h"

/* Registers the Secrets in a release's manifest; ignores every other object. */
void sv_helm_secret_register(struct sv_secrets *secrets, const json_t *secret);
/*
 * The `release` value for a copy of the Secret: without chart files, hooks and notes, and with its
 * manifest and values masked. NULL when it holds no readable release.
 */
char *sv_helm_secret_reduce(const struct sv_masking *masking, const json_t *secret);
