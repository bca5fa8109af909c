/* A release of Sveltos, as a number that compares. */
#pragma once

#include <stdint.h>

#define SV_V(major, minor, patch) ((int64_t)(major) << 40 | (int64_t)(minor) << 20 | (patch))

/* The releases whose behaviour is known: from the oldest up to, but not, the first unknown one. */
#define SV_OLDEST_KNOWN SV_V(1, 0, 0)
#define SV_FIRST_UNKNOWN SV_V(1, 15, 0)

/* From "v1.2.0", "1.2" or "v1.2.0-beta.0"; 0 for text that names no release, such as "main". */
int64_t sv_version_number(const char *text);
/* "v1.2" */
char *sv_version_minor_text(int64_t number);
