/* Addresses that cluster content names. */
#pragma once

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
/* Without the user, password and query, which may be credentials. */
char *sv_url_describe(const char *text);
