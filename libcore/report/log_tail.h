/* The end of a container's log, fit to be shown. */
#pragma once

#include "base/buffer.h"
#include "doc/masking/secrets.h"

/* Its last lines, as plain text. `cut`: the log goes on, so its last line here is not whole. */
json_t *sv_log_tail(const struct sv_buffer *log, bool cut, struct sv_secrets *secrets);
