/* Renders what Sveltos would deploy. desired/pass/wanted.h describes the result. */
#pragma once

#include "desired/pass/pass.h"
#include "desired/pass/wanted.h"

/* It caches what it reads from the store, so make it after any overlay. */
struct sv_renderer *sv_renderer_new(const struct sv_renderer_options *options,
				    struct sv_error *err);
/* Free every wanted set first. */
void sv_renderer_free(struct sv_renderer *renderer);
SV_DEFINE_CLEANUP(struct sv_renderer, sv_renderer_free)

/* Whether --source stands in for this Flux source. */
bool sv_renderer_has_checkout(const struct sv_renderer *renderer, struct sv_ref ref);

/* Never NULL: what fails is among the problems, and the other sources are still rendered. */
struct sv_desired *sv_desired_new(struct sv_renderer *renderer, const struct sv_summary *summary,
				  enum sv_feature feature, const struct sv_target *target);
