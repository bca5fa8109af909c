/* Runs the input as a content script and as a check, through the translator and the modules. */
#include <stdint.h>

#include "base/text.h"
#include "lua/vet.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	sv_auto_error err = {0};
	sv_auto_free char *text = sv_copy_bytes(bytes, length);
	sv_auto_free char *result =
		sv_lua_render(&(struct sv_lua_script){"input", text}, NULL, &(bool){false}, &err);
	/* Valid Lua stays valid when it is translated, short of Lua's own limits. */
	if (!result && (!err.text || (err.code == SV_LIMIT && sv_contains(err.text, "expected"))))
		abort();
	sv_lua_vet_check(&(struct sv_lua_script){"input", text}, "Pod", &err);
	return 0;
}
