/*
 * Whom a render may contact, and with which of the cluster's logins. The live management cluster is
 * trusted to name both; a proposed file or a snapshot may be anybody's.
 */
#pragma once

#include "desired/pass/pass.h"

/* For an address that is fetched only with --allow-remote, whoever names it. */
bool sv_contact_check_remote(const struct sv_renderer *renderer, struct sv_error *err);
/* For the artifact that a Flux source's status names. A `proxied` one is replayed by a snapshot. */
bool sv_contact_check_artifact(struct sv_pass *pass, const json_t *source, bool proxied,
			       struct sv_error *err);
/* For an entry of helmCharts, as its templates give it and as it is `written`. */
bool sv_contact_check_chart(struct sv_pass *pass, const json_t *entry, const json_t *written,
			    struct sv_error *err);

/* Those members of `entry` that name its chart or release, and that a Secret's value shaped. */
json_t *sv_chart_shaped_fields(struct sv_pass *pass, const json_t *entry, const json_t *written);
/* The members of an entry that locate its chart, each rendered alone. Failed ones are left out. */
json_t *sv_chart_address(struct sv_pass *pass, const json_t *written);
