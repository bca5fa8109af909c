/* What the panes say, as styled text. */
#pragma once

#include "browse/listing.h"

/* A heading, then one line for each row, meant for a screen of `columns`. */
void browse_print_rows(struct cli_out *out, const struct browse_feed *feeds,
		       const struct browse_listing *listing, size_t columns);
/* Each command's own text for `row`, which may be NULL, and the gaps that bear on it. */
void browse_print_detail(struct cli_out *out, const struct browse_feed *feeds,
			 const struct browse_listing *listing, const struct browse_row *row);
/* Which reports are still on their way, or failed; otherwise whether there are gaps. */
void browse_print_status(struct cli_out *out, const struct browse_feed *feeds);
void browse_print_keys(struct cli_out *out);
