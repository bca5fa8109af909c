#include "browse/browser.h"

#include <unistd.h>

#include "base/clock.h"
#include "browse/panes.h"
#include "browse/screen.h"
#include "cli/terminal.h"

/* Regrouping a large fleet's reports takes a while, so arrivals are taken in batches. */
#define POLL_MS 200

const struct browse_row *browse_row_peek(const struct browser *browser)
{
	size_t cursor = browser->places[browser->level].cursor;
	return cursor < browser->listing.count ? &browser->listing.rows[cursor] : NULL;
}

struct cli_out browse_out(const struct browser *browser)
{
	return (struct cli_out){.flags = browser->flags, .color = true};
}

/* Together, so that their waits for a slow server do not add up. */
static void cancel_feeds(struct browser *browser)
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
	cancel_feeds(browser);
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
			 "%s:", browser->writer.confirmation.command->name);
		browse_writer_print(&browser->journal, &browser->writer);
	}
	browse_writer_clear(&browser->writer);
}

static void take_arrivals(struct browser *browser)
{
	bool arrived = false;
	for (enum browse_topic topic = 0; topic < BROWSE_TOPIC_COUNT; topic++)
		arrived |= browse_feed_poll(&browser->feeds[topic]);
	if (arrived)
		browse_relist(browser);

	bool was_asking = browser->writer.change_set;
	if (!browse_writer_poll(&browser->writer))
		return;
	browse_repage(browser);
	if (!browser->writer.job)
		browser->message = NULL;
	if (browser->writer.change_set && !was_asking) {
		/* A key that was typed before the question appeared is no answer to it. */
		browser->page_top = 0;
		browse_screen_flush_keys();
	}
}

static void interact(struct browser *browser)
{
	browse_read_all(browser);
	browse_relist(browser);
	for (int64_t next_poll = 0; !browser->quit;) {
		if (sv_monotonic_ms() >= next_poll) {
			take_arrivals(browser);
			next_poll = sv_monotonic_ms() + POLL_MS;
		}
		browse_draw(browser);
		int key = browse_screen_key(POLL_MS);
		if (key != BROWSE_KEY_NONE)
			browse_handle_key(browser, key);
	}
}

static void clear_browser(struct browser *browser)
{
	for (enum browse_topic topic = 0; topic < BROWSE_TOPIC_COUNT; topic++)
		browse_feed_clear(&browser->feeds[topic]);
	for (enum browse_level level = 0; level < BROWSE_LEVEL_COUNT; level++) {
		json_decref(browser->places[level].scope);
		free(browser->places[level].selected);
		sv_buffer_clear(&browser->places[level].filter);
	}
	json_decref(browser->diff_flags);
	browse_listing_clear(&browser->listing);
	browse_text_clear(&browser->rows);
	browse_text_clear(&browser->page);
	cli_out_clear(&browser->journal);
}

int browse_run(const json_t *flags)
{
	sv_auto(clear_browser) struct browser browser = {
		.flags = flags,
		.journal = cli_out_for(STDOUT_FILENO, flags),
	};
	sv_auto_error err = {0};
	if (!browse_screen_open(browser.journal.color, &err)) {
		cli_complain("%s", err.text);
		return CLI_EXIT_TROUBLE;
	}
	interact(&browser);
	cancel_feeds(&browser);
	browse_dismiss_writer(&browser);
	browse_screen_close();
	json_auto_t *unpaged = json_pack("{s:b}", "noPager", true);
	return cli_show(sv_buffer_peek(&browser.journal.text), unpaged) ? 0 : CLI_EXIT_TROUBLE;
}
