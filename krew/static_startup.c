/* Linked only into the static Linux binary, which cannot load the modules that a host names. */
#include <nss.h>
#include <openssl/crypto.h>

__attribute__((constructor)) static void ignore_host_modules(void)
{
	/* An NSS module built for another glibc crashes the process. */
	__nss_configure_lookup("hosts", "files dns");
	/* An openssl.cnf that asks for the FIPS provider breaks every TLS handshake. */
	OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
}
