#include "browse/screen.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <termios.h>
#include <unistd.h>

#include "cli/signals.h"
#include "options/flags.h"

#define ESCAPE_WAIT_MS 50

static const struct {
	short color; /* -1: the terminal's own */
	attr_t with_color, without_color;
} looks[] = {
	[CLI_PLAIN] = {-1, A_NORMAL, A_NORMAL},
	[CLI_BOLD] = {-1, A_BOLD, A_BOLD},
	[CLI_DIM] = {-1, A_DIM, A_NORMAL},
	[CLI_GOOD] = {COLOR_GREEN, A_NORMAL, A_NORMAL},
	[CLI_WARN] = {COLOR_YELLOW, A_NORMAL, A_BOLD},
	[CLI_BAD] = {COLOR_RED, A_NORMAL, A_BOLD},
	[CLI_ACCENT] = {COLOR_CYAN, A_NORMAL, A_NORMAL},
	[CLI_GOOD_MARKED] = {COLOR_GREEN, A_REVERSE, A_REVERSE},
	[CLI_BAD_MARKED] = {COLOR_RED, A_REVERSE, A_REVERSE},
};

/* Global, as the terminal is. */
static struct {
	SCREEN *curses;
	FILE *keyboard; /* stdin as it was */
	int errors;     /* stderr as it was */
	bool color;
	struct termios modes;
	struct sv_buffer leave; /* what endwin() would send, ready for a signal handler */
} terminal;

static void restore_at_once(void)
{
	tcsetattr(STDOUT_FILENO, TCSANOW, &terminal.modes);
	ssize_t written = write(STDOUT_FILENO, terminal.leave.data, terminal.leave.length);
	(void)written;
	dup2(terminal.errors, STDERR_FILENO);
}

static void prepare_to_restore(void)
{
	for (const char *const *name = SV_WORDS("sgr0", "cnorm", "rmkx", "rmcup"); *name; name++)
		sv_buffer_add(&terminal.leave, sv_or(tigetstr(*name), ""));
	cli_guard_screen(restore_at_once);
}

/* NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet */
static void use_utf8(void)
{
	setlocale(LC_CTYPE, "");
	if (!sv_equal(nl_langinfo(CODESET), "UTF-8"))
		setlocale(LC_CTYPE, "C.UTF-8");
}
/* NOLINTEND(concurrency-mt-unsafe) */

static void silence_children(void)
{
	terminal.errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	if (nothing < 0)
		return;
	dup2(nothing, STDIN_FILENO);
	dup2(nothing, STDERR_FILENO);
	close(nothing);
}

bool browse_screen_open(bool color, struct sv_error *err)
{
	use_utf8();
	tcgetattr(STDOUT_FILENO, &terminal.modes);
	int keyboard = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	terminal.keyboard = keyboard < 0 ? NULL : fdopen(keyboard, "r");
	terminal.curses = terminal.keyboard ? newterm(NULL, stdout, terminal.keyboard) : NULL;
	if (!terminal.curses)
		return sv_fail(err, SV_IO, "cannot drive a terminal of this type; try TERM=xterm");
	silence_children();
	prepare_to_restore();
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	curs_set(0);
	set_escdelay(ESCAPE_WAIT_MS);
	terminal.color = color && has_colors() && start_color() == OK && use_default_colors() == OK;
	for (size_t style = 1; terminal.color && style < SV_COUNT(looks); style++)
		init_pair((short)style, looks[style].color, -1);
	return true;
}

void browse_screen_close(void)
{
	endwin();
	cli_guard_screen(NULL);
	delscreen(terminal.curses);
	dup2(terminal.errors, STDERR_FILENO);
	close(terminal.errors);
	dup2(fileno(terminal.keyboard), STDIN_FILENO);
	fclose(terminal.keyboard);
	sv_buffer_clear(&terminal.leave);
}

size_t browse_screen_rows(void)
{
	return (size_t)LINES;
}

size_t browse_screen_columns(void)
{
	return (size_t)COLS;
}

static int special_key(wint_t code)
{
	static const int keys[][2] = {
		{KEY_RESIZE, BROWSE_KEY_RESIZE},   {KEY_UP, BROWSE_KEY_UP},
		{KEY_DOWN, BROWSE_KEY_DOWN},       {KEY_LEFT, BROWSE_KEY_LEFT},
		{KEY_RIGHT, BROWSE_KEY_RIGHT},     {KEY_PPAGE, BROWSE_KEY_PAGE_UP},
		{KEY_NPAGE, BROWSE_KEY_PAGE_DOWN}, {KEY_HOME, BROWSE_KEY_HOME},
		{KEY_END, BROWSE_KEY_END},         {KEY_BACKSPACE, BROWSE_KEY_BACKSPACE},
		{KEY_ENTER, BROWSE_KEY_ENTER},
	};
	for (size_t i = 0; i < SV_COUNT(keys); i++)
		if ((wint_t)keys[i][0] == code)
			return keys[i][1];
	return BROWSE_KEY_NONE;
}

int browse_screen_key(int wait_ms)
{
	wint_t key;
	timeout(wait_ms);
	int got = get_wch(&key);
	if (cli_interrupted() || (got == ERR && !isatty(fileno(terminal.keyboard))))
		return BROWSE_KEY_QUIT;
	if (got == ERR)
		return BROWSE_KEY_NONE;
	if (got == KEY_CODE_YES)
		return special_key(key);
	if (key == BROWSE_CONTROL('L'))
		clearok(curscr, TRUE);
	return key == '\b' || key == 0x7f ? BROWSE_KEY_BACKSPACE : (int)key;
}

void browse_screen_flush_keys(void)
{
	flushinp();
}

void browse_screen_erase(void)
{
	erase();
}

static void set_look(enum cli_style style, bool selected)
{
	if (selected)
		attr_set(A_REVERSE, 0, NULL);
	else if (terminal.color)
		attr_set(looks[style].with_color, (short)style, NULL);
	else
		attr_set(looks[style].without_color, 0, NULL);
}

static void draw(size_t row, size_t column, size_t end, const struct browse_line *line,
		 bool selected)
{
	if (move((int)row, (int)column) == ERR)
		return;
	for (size_t i = 0; i < line->count && column + line->glyphs[i].cells <= end; i++) {
		wchar_t character = (wchar_t)line->glyphs[i].rune;
		set_look(line->glyphs[i].style, selected);
		addnwstr(&character, 1);
		column += line->glyphs[i].cells;
	}
	for (; selected && column < end; column++)
		addch(' ');
	set_look(CLI_PLAIN, false);
}

void browse_screen_line(size_t row, const struct browse_line *line, bool selected)
{
	draw(row, 0, browse_screen_columns(), line, selected);
}

/* Gives the column where the text starts. */
static size_t draw_at_edge(size_t row, const struct cli_out *out, size_t end, bool right)
{
	sv_auto(browse_text_clear) struct browse_text text = {0};
	if (out)
		browse_text_set(&text, out, BROWSE_UNWRAPPED);
	if (!text.count)
		return end;
	size_t cells = 0;
	for (size_t i = 0; i < text.lines[0].count; i++)
		cells += text.lines[0].glyphs[i].cells;
	size_t start = right && cells < end ? end - cells : 0;
	draw(row, start, end, text.lines, false);
	return start;
}

void browse_screen_bar(size_t row, const struct cli_out *left, const struct cli_out *right)
{
	size_t end = draw_at_edge(row, right, browse_screen_columns(), true);
	draw_at_edge(row, left, end ? end - 1 : 0, false);
}

void browse_screen_rule(size_t row)
{
	set_look(CLI_DIM, false);
	mvhline((int)row, 0, ACS_HLINE, COLS);
	set_look(CLI_PLAIN, false);
}

void browse_screen_show(void)
{
	refresh();
}
