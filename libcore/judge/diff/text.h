/* Two versions of an object, or of a release's values, as a unified diff. Pure. */
#pragma once

#include "report/mask.h"

/* Whether two versions differ only in the hash stamp and in the server's bookkeeping. */
bool sv_diff_is_empty(const json_t *before, const json_t *after);

/* Either version may be NULL. */
char *sv_diff_objects(const struct sv_options *options, const struct sv_mask *mask,
		      const json_t *before, const json_t *after);
char *sv_diff_values(const struct sv_options *options, const struct sv_mask *mask,
		     const json_t *before, const json_t *after);
