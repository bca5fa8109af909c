/* The values that an error message quotes, as the API server and Go's parsers quote them. */
#pragma once

/* For a message that may be older than the Secrets that were read. */
char *sv_mask_quoted_values(const char *message);
