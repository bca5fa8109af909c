#include <stdint.h>

#include "base/clock.h"
#include "base/encoding.h"
#include "base/text.h"
#include "doc/quantity.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	sv_auto_free char *text = sv_copy_bytes(data, size);
	sv_auto_error err = {0};
	sv_auto_buffer bytes = {0};
	json_auto_t *quantity = sv_json_string(text);
	sv_quantity_equal(quantity, quantity);
	sv_time_parse(text, &(int64_t){0});
	sv_duration_parse(text, &(int64_t){0}, &err);
	sv_base64_decode(&bytes, text, size, &err);
	return 0;
}
