/* Renders what Sveltos would deploy. desired/pass/wanted.h describes the result. */
#pragma once

#include "desired/pass/pass.h"
#include "desired/pass/wanted.h"

/* From the values of --source: each Flux source's directory, by sv_flux_source_name(). */
json_t *sv_checkouts_read(const json_t *sources, struct sv_error *err);

/* It keeps what it reads from the management cache, so make it after any overlay. */
struct sv_renderer *sv_renderer_new(const struct sv_renderer_options *options);
/* Free every struct sv_desired first. */
void sv_renderer_free(struct sv_renderer *renderer);

/* Whether --source stands in for this Flux source, or for a part of it. */
bool sv_renderer_has_checkout(const struct sv_renderer *renderer, struct sv_ref ref);

/* Announces the sources whose names are not templates, so that they are read in one batch. */
void sv_renderer_expect(struct sv_renderer *renderer, const struct sv_summary *summary,
			enum sv_feature feature);
/* Never NULL: what fails is among the problems, and the other sources are still rendered. */
struct sv_desired *sv_desired_new(struct sv_renderer *renderer, const struct sv_summary *summary,
				  enum sv_feature feature, const struct sv_target *target);
