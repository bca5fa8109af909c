/* Linked only into the static Linux binary, which cannot load the modules that a host names. */
#include <nss.h>
#include <openssl/crypto.h>

#include "base/allocators.h"

__attribute__((constructor)) static void ignore_host_modules(void)
{
	/* An NSS module built for another glibc crashes the process. */
	__nss_configure_lookup("hosts", "files dns");
	/* OpenSSL takes no other allocator once it has used its own. */
	sv_allocators_guard();
	/* An openssl.cnf that asks for the FIPS provider breaks every TLS handshake. */
	OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
}
