/* Compiles the input as a CEL rule, and runs it on an object with a value of each kind. */
#include <stdint.h>

#include "base/text.h"
#include "cel/cel.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	sv_auto_error err = {0};
	sv_auto_free char *text = sv_copy_bytes(bytes, length);
	json_auto_t *object = json_pack("{si sf ss sn sb s[i{ss}] s{}}", "i", 3, "d", 0.5, "s",
					"1h", "n", "b", 1, "l", 1, "s", "a", "m");
	sv_cel_refuses(text, object, object);
	sv_auto(sv_cel_freep) struct sv_cel *rule = sv_cel_compile(text, SV_WORDS("self"), &err);
	/* What compiled is never found invalid later. */
	if (rule && !sv_cel_test(rule, (const json_t *[]){object}, &(bool){false}, &err) &&
	    err.code == SV_INVALID)
		abort();
	return 0;
}
