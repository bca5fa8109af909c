/* The parsers of one short text. */
#include <stdint.h>

#include "base/clock.h"
#include "base/encoding.h"
#include "base/text.h"
#include "base/url.h"
#include "doc/pointer.h"
#include "doc/quantity.h"
#include "kube/http/proxy.h"
#include "template/go/time.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_pointer(const char *text)
{
	json_auto_t *steps = sv_pointer_split(text);
	sv_auto_buffer written = {0};
	sv_json_each(step, steps) {
		sv_pointer_add(&written, sv_json_text_peek(step));
		sv_pointer_index(sv_json_text_peek(step), &(size_t){0});
	}
	json_auto_t *back = sv_pointer_split(sv_buffer_peek(&written));
	if (steps && !sv_json_equal(steps, back))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	sv_auto_free char *text = sv_copy_bytes(data, size);
	sv_auto_error err = {0};
	sv_auto_buffer bytes = {0};
	json_auto_t *quantity = sv_json_string(text);
	json_auto_t *other = sv_json_string("1500m");
	if (sv_quantity_equal(quantity, other) != sv_quantity_equal(other, quantity))
		abort();
	sv_time_parse(text, &(int64_t){0});
	sv_time_read_duration(sv_slice_of(text), &(int64_t){0});
	sv_base64_decode(&bytes, text, size, &err);
	sv_proxy_bypassed("10.1.2.3", "6443", text);
	sv_proxy_bypassed("api.example.com", "443", text);
	sv_proxy_bypassed(text, "443", "10.0.0.0/8,.example.com,[fd00::1]:443");
	free(sv_url_describe(text));
	check_pointer(text);
	return 0;
}
