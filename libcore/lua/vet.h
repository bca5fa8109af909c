/* Whether a health check is broken whatever its objects are, which is told without any. */
#pragma once

#include "lua/script.h"

/*
 * Fails with SV_RENDER_FAILED if it is. `kind` is that of the objects that it selects, or "". A
 * failure that another object might not bring about, such as a missing field, passes.
 */
bool sv_lua_vet_check(const struct sv_lua_script *script, const char *kind, struct sv_error *err);
/* The same for a check that also passes by selecting nothing: it need only define evaluate(). */
bool sv_lua_vet_delete_check(const struct sv_lua_script *script, struct sv_error *err);
