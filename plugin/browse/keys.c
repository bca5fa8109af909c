#include "browse/browser.h"
#include "browse/screen.h"
#include "commands/commands.h"
#include "doc/utf8.h"

/* Where `key` leads from `position` among 0..last, or `position` if it is no movement. */
static size_t moved(size_t position, size_t last, size_t page, int key)
{
	size_t forward = 0, back = 0;
	if (key == 'j' || key == BROWSE_KEY_DOWN)
		forward = 1;
	else if (key == 'k' || key == BROWSE_KEY_UP)
		back = 1;
	else if (key == ' ' || key == BROWSE_CONTROL('F') || key == BROWSE_KEY_PAGE_DOWN)
		forward = page;
	else if (key == BROWSE_CONTROL('B') || key == BROWSE_KEY_PAGE_UP)
		back = page;
	else if (key == 'G' || key == BROWSE_KEY_END)
		return last;
	else if (key == 'g' || key == BROWSE_KEY_HOME)
		return 0;
	position = (position > back ? position - back : 0) + forward;
	return position < last ? position : last;
}

static void scroll_page(struct browser *browser, int key)
{
	size_t height = browse_page_height(browser), lines = browser->page.count;
	browser->page_top =
		moved(browser->page_top, lines > height ? lines - height : 0, height, key);
}

static void show(struct browser *browser, enum browse_view view)
{
	browser->view = view;
	browser->page_top = 0;
	browse_repage(browser);
}

static void remember_row(struct browser *browser)
{
	struct browse_place *place = &browser->places[browser->level];
	const struct browse_row *row = browse_row_peek(browser);
	if (row) {
		free(place->selected);
		place->selected = sv_copy(row->key);
	}
}

static void move_cursor(struct browser *browser, int key)
{
	struct browse_place *place = &browser->places[browser->level];
	size_t count = browser->listing.count;
	size_t cursor =
		moved(place->cursor, count ? count - 1 : 0, browse_list_height(browser), key);
	if (cursor == place->cursor)
		return;
	place->cursor = cursor;
	remember_row(browser);
	show(browser, BROWSE_VIEW_LIST);
}

static void go_to(struct browser *browser, enum browse_level level, json_t *diff_flags)
{
	browser->level = level;
	browser->page_top = 0;
	json_decref(browser->diff_flags);
	browser->diff_flags = diff_flags;
	browse_read_diff(browser);
	browse_relist(browser);
}

static void open_row(struct browser *browser)
{
	const struct browse_row *row = browse_row_peek(browser);
	if (!row || browser->level == BROWSE_BY_OBJECT) {
		show(browser, BROWSE_VIEW_DETAIL);
		return;
	}
	remember_row(browser);
	struct browse_place *place = &browser->places[browser->level + 1];
	json_decref(place->scope);
	free(place->selected);
	sv_buffer_clear(&place->filter);
	*place = (struct browse_place){.scope = json_incref(row->lead)};

	json_t *diff_flags = NULL;
	if (browser->level == BROWSE_BY_PROFILE)
		diff_flags = browse_narrow(browser->flags, &cli_command_diff, row, browser->level);
	json_object_update_new(diff_flags, json_pack("{s:b, s:b}", "all", true, "full", true));
	go_to(browser, browser->level + 1, diff_flags);
}

static void go_back(struct browser *browser)
{
	struct sv_buffer *filter = &browser->places[browser->level].filter;
	if (filter->length) {
		remember_row(browser);
		sv_buffer_clear(filter);
		browse_relist(browser);
	} else if (browser->level != BROWSE_BY_CLUSTER) {
		go_to(browser, browser->level - 1, NULL);
	}
}

static void start_writer(struct browser *browser, const struct cli_command *command)
{
	const struct browse_row *row = browse_row_peek(browser);
	if (sv_at(browser->flags, "from")) {
		browser->message = "A snapshot cannot be changed.";
		return;
	}
	if (row && command->spec->id == SV_RECONCILE && browse_is_karmadas(row->lead)) {
		browser->message =
			"Karmada repairs its copies itself; the detail says what holds it.";
		return;
	}
	json_auto_t *flags =
		row ? browse_narrow(browser->flags, command, row, browser->level) : NULL;
	if (!flags) {
		browser->message =
			"Nothing to do for this row as a whole; open it and choose an object.";
		return;
	}
	remember_row(browser);
	browse_writer_start(&browser->writer, command, flags);
	show(browser, BROWSE_VIEW_WRITER);
}

static bool is_back(int key)
{
	return key == BROWSE_KEY_ESCAPE || key == 'h' || key == BROWSE_KEY_LEFT ||
	       key == BROWSE_KEY_BACKSPACE;
}

static void list_key(struct browser *browser, int key)
{
	switch (key) {
	case BROWSE_KEY_ENTER:
	case BROWSE_KEY_RIGHT:
	case 'l':
		open_row(browser);
		break;
	case 'd':
	case '\t':
		remember_row(browser);
		show(browser, BROWSE_VIEW_DETAIL);
		break;
	case 'J':
	case 'K':
		scroll_page(browser, key == 'J' ? BROWSE_KEY_DOWN : BROWSE_KEY_UP);
		break;
	case '/':
		browser->typing_filter = true;
		break;
	case '?':
		show(browser, BROWSE_VIEW_KEYS);
		break;
	case 'r':
	case BROWSE_CONTROL('R'):
		remember_row(browser);
		browse_read_all(browser);
		browse_relist(browser);
		break;
	case 'R':
	case 'P':
		start_writer(browser, key == 'R' ? &cli_command_reconcile : &cli_command_prune);
		break;
	case 'q':
		browser->quit = true;
		break;
	default:
		if (is_back(key))
			go_back(browser);
		else
			move_cursor(browser, key);
	}
}

static void drop_last_character(struct sv_buffer *text)
{
	size_t length = text->length;
	while (length && (text->data[--length] & 0xC0) == 0x80)
		continue;
	if (text->length)
		sv_buffer_set_length(text, length);
}

static void filter_key(struct browser *browser, int key)
{
	struct sv_buffer *filter = &browser->places[browser->level].filter;
	if (key == BROWSE_KEY_ENTER || key == BROWSE_KEY_ESCAPE)
		browser->typing_filter = false;
	if (key == BROWSE_KEY_ESCAPE || key == BROWSE_CONTROL('U'))
		sv_buffer_clear(filter);
	else if (key == BROWSE_KEY_BACKSPACE)
		drop_last_character(filter);
	else if (key >= ' ')
		sv_utf8_add(filter, (uint32_t)key);
	else if (key < 0)
		move_cursor(browser, key);
	browser->page_top = 0;
	browse_relist(browser);
}

static bool closes_page(int key)
{
	return is_back(key) || key == 'q' || key == BROWSE_KEY_ENTER || key == '\t' || key == 'd' ||
	       key == '?';
}

static void writer_key(struct browser *browser, int key)
{
	struct browse_writer *writer = &browser->writer;
	if (writer->change_set && key > 0 && key < 0x80 && key != ' ') {
		const char typed[] = {(char)(key == BROWSE_KEY_ESCAPE ? 'q' : key), '\0'};
		if (browse_writer_answer(writer, typed)) {
			show(browser, BROWSE_VIEW_WRITER);
			return;
		}
	}
	if (writer->job && (key == BROWSE_KEY_ESCAPE || key == 'q')) {
		browse_job_cancel(writer->job);
		browser->message = "Stopping...";
	} else if (!writer->job && closes_page(key)) {
		browse_dismiss_writer(browser);
		browse_read_all(browser);
		browser->view = BROWSE_VIEW_LIST;
		browser->page_top = 0;
		browse_relist(browser);
	} else {
		scroll_page(browser, key);
	}
}

void browse_handle_key(struct browser *browser, int key)
{
	browser->message = NULL;
	if (key == BROWSE_KEY_QUIT)
		browser->quit = true;
	else if (key == BROWSE_KEY_RESIZE)
		browse_relist(browser);
	else if (browser->typing_filter)
		filter_key(browser, key);
	else if (browser->view == BROWSE_VIEW_LIST)
		list_key(browser, key);
	else if (browser->view == BROWSE_VIEW_WRITER)
		writer_key(browser, key);
	else if (closes_page(key))
		show(browser, BROWSE_VIEW_LIST);
	else
		scroll_page(browser, key);
}
