/*
 * The decoy is the same feature rendered again, with stand-ins for the values of Secrets and
 * without the sources and patches that are Secrets. What both renders have did not come from a
 * Secret. It is made when first asked for, from what the real render has read, and feeds no
 * verdict.
 */
#pragma once

#include "desired/pass/wanted.h"

/* `wanted` itself if no Secret could reach it; NULL if the decoy has nothing in its place. */
const struct sv_wanted *sv_wanted_decoy_peek(const struct sv_desired *desired,
					     const struct sv_wanted *wanted);
/* The same for a release's values, and for its hooks. */
const json_t *sv_release_decoy_values_peek(const struct sv_desired *desired,
					   const struct sv_wanted_release *release);
const struct sv_wanted_list *sv_release_decoy_hooks_peek(const struct sv_desired *desired,
							 const struct sv_wanted_release *release);

/* Cuts each problem that may quote a Secret down to what the decoy's failure says too. */
void sv_desired_mask_problems(struct sv_desired *desired);
