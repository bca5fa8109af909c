#include "browse/browser.h"
#include "browse/panes.h"
#include "browse/screen.h"

/* Title and hints; the list adds its heading and a rule. */
#define FRAME_ROWS 2
#define LIST_FRAME_ROWS (FRAME_ROWS + 2)

static size_t rows_left(size_t taken)
{
	return browse_screen_rows() > taken ? browse_screen_rows() - taken : 1;
}

size_t browse_list_height(const struct browser *browser)
{
	size_t most = (rows_left(LIST_FRAME_ROWS) + 1) / 2;
	size_t wanted = browser->listing.count ? browser->listing.count : 1;
	return wanted < most ? wanted : most;
}

size_t browse_page_height(const struct browser *browser)
{
	if (browser->view != BROWSE_VIEW_LIST)
		return rows_left(FRAME_ROWS);
	return rows_left(LIST_FRAME_ROWS + browse_list_height(browser));
}

static void print_path(struct cli_out *out, const struct browser *browser)
{
	for (enum browse_level level = BROWSE_BY_PROFILE; level <= browser->level; level++) {
		sv_auto_free char *name = browse_name(browser->places[level].scope, level - 1);
		cli_print(out, CLI_BOLD, " > %s", name);
	}
}

static void draw_title(const struct browser *browser)
{
	sv_auto_out left = browse_out(browser);
	sv_auto_out right = browse_out(browser);
	const char *from = sv_text_at(browser->flags, "from");
	if (*from)
		cli_print(&left, CLI_WARN, "snapshot");
	else
		cli_print(&left, CLI_ACCENT, "%s",
			  sv_or(sv_text_at(browser->flags, "context"), "sveltos"));
	print_path(&left, browser);
	if (browser->view == BROWSE_VIEW_WRITER)
		cli_print(&right, CLI_WARN, "%s", browser->writer.confirmation.command->spec->name);
	else
		browse_print_status(&right, browser->feeds);
	browse_screen_bar(0, &left, &right);
}

static void draw_list(struct browser *browser)
{
	struct browse_place *place = &browser->places[browser->level];
	size_t height = browse_list_height(browser), count = browser->listing.count;
	if (place->top + height > count)
		place->top = count > height ? count - height : 0;
	if (place->cursor < place->top)
		place->top = place->cursor;
	if (place->cursor >= place->top + height)
		place->top = place->cursor - height + 1;

	sv_auto_out label = browse_out(browser);
	browse_screen_rule(height + 2);
	if (!count) {
		cli_print(&label, CLI_DIM,
			  place->filter.length ? "Nothing matches the filter."
					       : "Nothing to list.");
		browse_screen_bar(2, &label, NULL);
		return;
	}
	browse_screen_line(1, &browser->rows.lines[0], false);
	for (size_t i = place->top; i < place->top + height; i++)
		browse_screen_line(2 + i - place->top, &browser->rows.lines[1 + i],
				   i == place->cursor);
	sv_auto_free char *name =
		browse_name(browser->listing.rows[place->cursor].lead, browser->level);
	cli_print(&label, CLI_BOLD, "%s ", name);
	cli_print(&label, CLI_DIM, "(%zu of %zu) ", place->cursor + 1, count);
	browse_screen_bar(height + 2, &label, NULL);
}

static void draw_page(struct browser *browser, size_t first_row)
{
	size_t height = browse_page_height(browser), count = browser->page.count;
	if (browser->page_top + height > count)
		browser->page_top = count > height ? count - height : 0;
	for (size_t i = 0; i < height && browser->page_top + i < count; i++)
		browse_screen_line(first_row + i, &browser->page.lines[browser->page_top + i],
				   false);
}

static void print_hints(struct cli_out *out, const struct browser *browser)
{
	const struct browse_writer *writer = &browser->writer;
	const char *filter = sv_buffer_peek(&browser->places[browser->level].filter);
	if (writer->change_set) {
		sv_auto_free char *question =
			cli_confirm_question(&writer->confirmation, writer->change_set);
		cli_print(out, CLI_WARN, "%s", question);
	} else if (browser->message) {
		cli_print(out, CLI_WARN, "%s", browser->message);
	} else if (writer->job) {
		cli_print(out, CLI_DIM, "Esc stop");
	} else if (browser->view != BROWSE_VIEW_LIST) {
		cli_print(out, CLI_DIM, "Esc back  j k scroll");
	} else if (browser->typing_filter) {
		cli_print(out, CLI_ACCENT, "/%s", filter);
		cli_print(out, CLI_GOOD_MARKED, " ");
	} else if (*filter) {
		cli_print(out, CLI_ACCENT, "/%s", filter);
		cli_print(out, CLI_DIM, "  Esc clear  ? help");
	} else {
		cli_print(out, CLI_DIM,
			  "? help  Enter open  / filter  r refresh  R reconcile  P prune  q quit");
	}
}

static void draw_hints(const struct browser *browser)
{
	sv_auto_out left = browse_out(browser);
	sv_auto_out right = browse_out(browser);
	print_hints(&left, browser);
	size_t shown = browser->page_top + browse_page_height(browser);
	if (shown < browser->page.count)
		cli_print(&right, CLI_BOLD, "%zu more", browser->page.count - shown);
	browse_screen_bar(browse_screen_rows() - 1, &left, &right);
}

void browse_draw(struct browser *browser)
{
	bool listed = browser->view == BROWSE_VIEW_LIST;
	browse_screen_erase();
	draw_title(browser);
	if (listed)
		draw_list(browser);
	draw_page(browser, listed ? browse_list_height(browser) + 3 : 1);
	draw_hints(browser);
	browse_screen_show();
}
