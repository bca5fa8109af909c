#include "browse/loop.h"

#include <unistd.h>

#include "base/clock.h"
#include "browse/browser.h"
#include "browse/screen.h"
#include "cli/terminal.h"

/* Regrouping a large fleet's reports takes a while, so arrivals are taken in batches. */
#define POLL_MS 200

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
	browse_cancel_feeds(&browser);
	browse_dismiss_writer(&browser);
	browse_screen_close();
	json_auto_t *unpaged = json_pack("{s:b}", "noPager", true);
	return cli_show(sv_buffer_peek(&browser.journal.text), unpaged) ? 0 : CLI_EXIT_TROUBLE;
}
