/* Without consent, loading a kubeconfig from a Secret opens no file and sends nothing. */
#include <stdint.h>

#include "kube/endpoint.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	sv_auto(sv_secrets_freep) struct sv_secrets *secrets = sv_secrets_new();
	sv_auto_error err = {0};
	sv_auto(sv_endpoint_freep) struct sv_endpoint *endpoint = sv_endpoint_load_untrusted(
		(const char *)data, size, "a Secret", false, secrets, &err);
	if (!endpoint && err.code != SV_NO_ACCESS)
		abort();
	return 0;
}
