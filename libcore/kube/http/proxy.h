/* Which proxy Go's net/http would use. libcurl's own rules differ. */
#pragma once

#include <stdbool.h>

/* `host` is a name or a bare address; `no_proxy` is the value of $NO_PROXY. */
bool sv_proxy_bypassed(const char *host, const char *port, const char *no_proxy);
/* From $HTTPS_PROXY or $HTTP_PROXY, and $NO_PROXY; "" for a direct connection. */
const char *sv_proxy_from_environment_peek(bool tls, const char *host, const char *port);
