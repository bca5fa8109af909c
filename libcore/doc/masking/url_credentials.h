/* Finds the credentials in URLs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * Sets covered[i] for each byte of the user, password and token-like query values of each URL in a
 * text; true if there is any. URLs in running text are often malformed, so none is parsed whole.
 */
bool sv_url_credentials_find(const char *text, size_t length, bool *covered);
