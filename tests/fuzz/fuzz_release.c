#include <stdint.h>
#include <string.h>

#include "base/encoding.h"
#include "controller/helm_release.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void decode(const char *text, size_t length)
{
	sv_auto_error err = {0};
	sv_auto(sv_release_freep) struct sv_release *release =
		sv_release_decode(text, length, &err);
	if (release ? !*release->name || !json_is_object(release->config) : !err.text)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	decode((const char *)data, size);
	sv_auto_free char *inner = sv_base64_encode(data, size);
	sv_auto_free char *outer = sv_base64_encode(inner, strlen(inner));
	decode(outer, strlen(outer));
	return 0;
}
