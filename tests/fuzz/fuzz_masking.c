/* Finding Secrets in text: in a diff that Sveltos reported, and in a source's manifests. */
#include <stdint.h>

#include "base/text.h"
#include "judge/diff/reported.h"
#include "judge/snapshot/embedded.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	json_auto_t *input = sv_json_bytes((const char *)data, size);
	const char *text = sv_json_text_peek(input);
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_embedded_register(secrets, input);
	sv_auto_free char *masked = NULL;
	if (sv_embedded_mask(text, &masked) == SV_EMBEDS_MASKED && !masked)
		abort();
	free(sv_reported_mask(text, secrets, SV_EXPOSURE_MIXED));
	free(sv_reported_mask(text, secrets, SV_EXPOSURE_SECRET));
	return 0;
}
