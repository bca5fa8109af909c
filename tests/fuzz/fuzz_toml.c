/* Reads the input as TOML. What is written of it must read back, and be written the same again. */
#include <stdint.h>

#include "template/go/toml.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void go_round(struct sv_go *go, void *context)
{
	struct sv_value map;
	if (!sv_toml_read(go, *(struct sv_slice *)context, &map))
		return;
	struct sv_slice written = sv_toml_write(go, map).text;
	if (!sv_toml_read(go, written, &map) ||
	    !sv_slice_equal(written, sv_toml_write(go, map).text))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	sv_auto(sv_go_clear) struct sv_go go = {0};
	sv_auto_error err = {0};
	sv_go_try(&go, go_round, &(struct sv_slice){(const char *)bytes, length}, &err);
	return 0;
}
