#include "desired/proposal/fault.h"

#include "base/text.h"

json_t *sv_fault_add_peek(json_t *faults, unsigned traits, const char *pointer, const char *format,
			  ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	json_t *fault = json_pack("{so so sI}", "pointer", sv_json_string(pointer), "message",
				  sv_json_string(message), "traits", (json_int_t)traits);
	json_array_append_new(faults, fault);
	return fault;
}

bool sv_fault_is(const json_t *fault, unsigned traits)
{
	return sv_integer_at(fault, "traits") & traits;
}
