#include <stdint.h>

#include "base/text.h"
#include "doc/line_diff/unified.h"
#include "doc/masking/secrets.h"
#include "doc/regex.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Two texts with a NUL between them. */
	sv_auto_free char *first = sv_copy_bytes(data, size);
	const char *second = first + strlen(first) + (strlen(first) < size);
	free(sv_unified_diff((struct sv_unified_side){"a", first, true},
			     (struct sv_unified_side){"b", second, true}, size % 4));

	sv_auto_error err = {0};
	sv_auto(sv_regex_freep) struct sv_regex *regex = sv_regex_compile(first, &err);
	sv_auto(sv_matches_clear) struct sv_matches matches = {0};
	if (regex)
		sv_regex_find(regex, second, strlen(second), SIZE_MAX, &matches, &err);

	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_secrets_add(secrets, first, strlen(first));
	free(sv_secrets_scrub_text(secrets, second));
	sv_auto_free char *hidden = sv_secrets_scrub_text(secrets, first);
	if (hidden[strspn(hidden, "*\n")])
		abort();
	return 0;
}
