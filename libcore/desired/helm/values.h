#pragma once

#include "desired/pass/pass.h"

/* The merged values of an entry of helmCharts, as the YAML that Sveltos hashes. */
char *sv_helm_values_text(struct sv_pass *pass, const json_t *entry, struct sv_error *err);
/* Of that text, as helmReleaseSummaries has it. */
char *sv_helm_values_hash(const char *text);
