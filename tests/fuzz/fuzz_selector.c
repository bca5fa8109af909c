#include <stdint.h>

#include "base/text.h"
#include "doc/selector.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	sv_auto_free char *text = sv_copy_bytes(data, size);
	sv_auto_error err = {0};
	sv_auto(sv_selector_freep) struct sv_selector *selector = sv_selector_parse(text, &err);
	if (!selector)
		return 0;
	sv_auto_free char *written = sv_selector_format(selector);
	sv_auto(sv_selector_freep) struct sv_selector *back = sv_selector_parse(written, &err);
	if (!back || sv_selector_matches(back, NULL) != sv_selector_matches(selector, NULL))
		abort();
	return 0;
}
