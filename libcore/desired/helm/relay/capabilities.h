/* What a chart's .Capabilities say: the target cluster's version, and the APIs that it serves. */
#pragma once

#include "desired/pass/pass.h"

struct sv_capabilities {
	const json_t *version;   /* the reply to /version; without gitVersion if that is unknown */
	const json_t *discovery; /* NULL when the chart is rendered without a cluster */
	const char *digest;      /* of both */
};

/* The results last as long as the pass's `desired`. */
bool sv_capabilities_read(struct sv_pass *pass, struct sv_capabilities *capabilities,
			  struct sv_error *err);
/* Adds the kinds that these objects define, for a deploy that writes crds/ before it renders. */
void sv_capabilities_add_crds(struct sv_pass *pass, struct sv_capabilities *capabilities,
			      const json_t *objects);

/* The reply to /api, or with `groups` to /apis, in the aggregated form. */
json_t *sv_capabilities_root(const json_t *discovery, bool groups);
/* The reply to /api/v1 or /apis/GROUP/VERSION; NULL if that is not served. */
json_t *sv_capabilities_resources(const json_t *discovery, const char *api_version);
