/* Reads the input as a TZif file, for times before, among and after its transitions. */
#include <stdint.h>

#include "template/go/zone.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	static const int64_t instants[] = {INT64_MIN, 0, 1700000000, INT64_C(1) << 50, INT64_MAX};
	for (size_t i = 0; i < SV_COUNT(instants); i++) {
		struct sv_time time = {instants[i]};
		sv_zone_apply((struct sv_slice){(const char *)bytes, length}, &time);
		if (time.seconds != instants[i])
			abort();
	}
	return 0;
}
