/* The values that an error message quotes, as the API server and Go's parsers quote them. */
#pragma once

#include "doc/json.h"

/* Masks them all: the message may quote a value that a Secret no longer has. */
char *sv_mask_quoted_values(const char *message);
/* For a message about `object`, any of whose values but its identity may be secret. */
char *sv_mask_message_about(const json_t *object, const char *message);
