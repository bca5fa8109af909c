/* URLs, as libcurl reads them. */
#pragma once

#include <curl/curl.h>

#include "base/error.h"

struct sv_url {
	char *scheme;
	char *host;
	char *port;
	char *path; /* decoded */
};

#define sv_auto_url sv_auto(sv_url_clear) struct sv_url

/* Only http and https. */
bool sv_url_parse(struct sv_url *url, const char *text, struct sv_error *err);
void sv_url_clear(struct sv_url *url);
/* Of any scheme. NULL when `text` is no URL. */
CURLU *sv_url_open(const char *text, const char *default_scheme);
SV_DEFINE_CLEANUP(CURLU, curl_url_cleanup)
/* "" when the URL is NULL, or has no such part. */
char *sv_url_part(CURLU *url, CURLUPart which, unsigned flags);
/* "host" or "host:port", as in a registry login's key; "" when `text` is no URL. */
char *sv_url_authority(const char *text);

/*
 * `text` as written, less the user, password and query, which may be credentials. It is not parsed,
 * since messages also name addresses that are malformed, or in git's own syntax.
 */
char *sv_url_describe(const char *text);
