/* Runs the input as a content script, which reaches the pattern matcher and the modules. */
#include <stdint.h>

#include "base/text.h"
#include "lua/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	sv_auto_error err = {0};
	sv_auto_free char *text = sv_copy_bytes(bytes, length);
	sv_auto_free char *result =
		sv_lua_render(&(struct sv_lua_script){"input", text}, NULL, &err);
	if (!result && !err.text)
		abort();
	return 0;
}
