#include "browse/browser.h"

#include "browse/panes.h"
#include "browse/screen.h"

const struct browse_row *browse_row_peek(const struct browser *browser)
{
	size_t cursor = browser->places[browser->level].cursor;
	return cursor < browser->listing.count ? &browser->listing.rows[cursor] : NULL;
}

struct cli_out browse_out(const struct browser *browser)
{
	return (struct cli_out){.flags = browser->flags, .color = true};
}

/* All are cancelled before any is waited for, so that waits for a slow server do not add up. */
void browse_cancel_feeds(struct browser *browser)
{
	for (enum browse_topic topic = 0; topic < BROWSE_TOPIC_COUNT; topic++)
		if (browser->feeds[topic].job)
			browse_job_cancel(browser->feeds[topic].job);
}

void browse_read_diff(struct browser *browser)
{
	if (browser->diff_flags)
		browse_feed_start(&browser->feeds[BROWSE_DIFF], BROWSE_DIFF, browser->diff_flags);
	else
		browse_feed_clear(&browser->feeds[BROWSE_DIFF]);
}

void browse_read_all(struct browser *browser)
{
	browse_cancel_feeds(browser);
	for (enum browse_topic topic = 0; topic < BROWSE_DIFF; topic++)
		browse_feed_start(&browser->feeds[topic], topic, browser->flags);
	browse_read_diff(browser);
}

void browse_repage(struct browser *browser)
{
	sv_auto_out out = browse_out(browser);
	if (browser->view == BROWSE_VIEW_KEYS)
		browse_print_keys(&out);
	else if (browser->view == BROWSE_VIEW_WRITER)
		browse_writer_print(&out, &browser->writer);
	else
		browse_print_detail(&out, browser->feeds, &browser->listing,
				    browse_row_peek(browser));
	browse_text_set(&browser->page, &out, browse_screen_columns());
}

void browse_relist(struct browser *browser)
{
	struct browse_place *place = &browser->places[browser->level];
	struct browse_listing *listing = &browser->listing;
	browse_listing_clear(listing);
	*listing = browse_list(browser->feeds, browser->level, place->scope,
			       sv_buffer_peek(&place->filter));
	if (place->cursor >= listing->count)
		place->cursor = listing->count ? listing->count - 1 : 0;
	for (size_t i = 0; i < listing->count; i++)
		if (sv_equal(listing->rows[i].key, place->selected))
			place->cursor = i;

	sv_auto_out out = browse_out(browser);
	browse_print_rows(&out, browser->feeds, listing, browse_screen_columns());
	browse_text_set(&browser->rows, &out, BROWSE_UNWRAPPED);
	browse_repage(browser);
}

void browse_dismiss_writer(struct browser *browser)
{
	browse_writer_finish(&browser->writer);
	if (sv_at(browser->writer.outcome, "report")) {
		cli_blank_line(&browser->journal);
		cli_line(&browser->journal, CLI_BOLD,
			 "%s:", browser->writer.confirmation.command->spec->name);
		browse_writer_print(&browser->journal, &browser->writer);
	}
	browse_writer_clear(&browser->writer);
}
