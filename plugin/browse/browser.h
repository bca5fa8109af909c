/* The browser's state. keys.c changes it, draw.c shows it, and browser.c keeps it current. */
#pragma once

#include "browse/listing.h"
#include "browse/text.h"
#include "browse/writer.h"

/* What fills the screen. */
enum browse_view {
	BROWSE_VIEW_LIST,
	BROWSE_VIEW_DETAIL,
	BROWSE_VIEW_KEYS,
	BROWSE_VIEW_WRITER,
};

/* Where the user is on one level; kept while a deeper one is on view. */
struct browse_place {
	json_t *scope;  /* the lead of the row that was opened to get here */
	char *selected; /* a row's key, so that the cursor stays put as rows arrive */
	size_t cursor, top;
	struct sv_buffer filter;
};

struct browser {
	const json_t *flags;
	struct browse_feed feeds[BROWSE_TOPIC_COUNT];
	json_t *diff_flags; /* for the profile on view, if it can be asked for */
	struct browse_writer writer;
	struct cli_out journal; /* what writers did, printed when the screen is gone */

	enum browse_view view;
	enum browse_level level;
	struct browse_place places[BROWSE_LEVEL_COUNT];
	bool typing_filter;
	const char *message; /* in place of the key hints, until the next key */
	bool quit;

	struct browse_listing listing;
	struct browse_text rows;
	struct browse_text page; /* the detail, the keys or the writer's text */
	size_t page_top;
};

/* The selected row, or NULL. */
const struct browse_row *browse_row_peek(const struct browser *browser);
/* Empty, and with styles whether or not the screen has colours. */
struct cli_out browse_out(const struct browser *browser);
void browse_read_all(struct browser *browser);
void browse_read_diff(struct browser *browser);
void browse_cancel_feeds(struct browser *browser);
/* Rebuilds the rows, and then the page. */
void browse_relist(struct browser *browser);
void browse_repage(struct browser *browser);
/* Adds the writer's outcome to the journal, and forgets the writer. */
void browse_dismiss_writer(struct browser *browser);

void browse_handle_key(struct browser *browser, int key);

void browse_draw(struct browser *browser);
/* How many of the rows, and of the page's lines, the screen has room for. */
size_t browse_list_height(const struct browser *browser);
size_t browse_page_height(const struct browser *browser);
