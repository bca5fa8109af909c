/* The terminal under curses. It is given back on every way out, fatal signals included. */
#pragma once

#include "base/error.h"
#include "browse/text.h"

/* Any other key is the character that was typed. */
enum browse_key {
	BROWSE_KEY_NONE = -1,
	BROWSE_KEY_QUIT = -2, /* a signal came, or the terminal is gone */
	BROWSE_KEY_RESIZE = -3,
	BROWSE_KEY_UP = -4,
	BROWSE_KEY_DOWN = -5,
	BROWSE_KEY_LEFT = -6,
	BROWSE_KEY_RIGHT = -7,
	BROWSE_KEY_PAGE_UP = -8,
	BROWSE_KEY_PAGE_DOWN = -9,
	BROWSE_KEY_HOME = -10,
	BROWSE_KEY_END = -11,
	BROWSE_KEY_BACKSPACE = -12,
	BROWSE_KEY_ENTER = '\n',
	BROWSE_KEY_ESCAPE = '\033',
};

#define BROWSE_CONTROL(letter) ((letter) - 'A' + 1)

/* Until it is closed, stdin and stderr are /dev/null: a child must not write over the screen. */
bool browse_screen_open(bool color, struct sv_error *err);
void browse_screen_close(void);

size_t browse_screen_rows(void);
size_t browse_screen_columns(void);
int browse_screen_key(int wait_ms);
/* Drops keys that were typed ahead. */
void browse_screen_flush_keys(void);

void browse_screen_erase(void);
/* A `selected` line is shown in reverse, to the edge of the screen. */
void browse_screen_line(size_t row, const struct browse_line *line, bool selected);
/* One line of each, at the left and the right edge. Either may be NULL. */
void browse_screen_bar(size_t row, const struct cli_out *left, const struct cli_out *right);
void browse_screen_rule(size_t row);
void browse_screen_show(void);
