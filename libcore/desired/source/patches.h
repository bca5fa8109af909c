#pragma once

#include "desired/pass/pass.h"

struct sv_patch_set {
	const struct sv_patches *parsed; /* NULL when there are none */
	const char *hash;                /* as patchesHash has it, or "" */
	bool secret;
};

/* The spec's patches and patchesFrom, rendered, in Sveltos' order. A failure is a problem. */
bool sv_patch_set_read(struct sv_pass *pass, struct sv_patch_set *set);
