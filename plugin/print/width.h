/* The cells that text takes on a terminal. */
#pragma once

#include <stddef.h>

/* `text` holds no control characters. */
size_t cli_width(const char *text);
/* How many bytes of `text` fit in `cells`. */
size_t cli_fitting_length(const char *text, size_t cells);
