#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/terminal.h"
#include "doc/json_text.h"
#include "print/width.h"

#define FIRST_SHOWN_MS 500
#define REDRAWN_MS 100
#define LAST_FEW 64
#define ERASE_LINE "\r\033[K"

struct cli_progress cli_progress_start(const json_t *flags)
{
	return (struct cli_progress){flags, sv_monotonic_ms() + FIRST_SHOWN_MS, false};
}

void cli_progress_erase(struct cli_progress *progress)
{
	if (progress->on_screen)
		fputs(ERASE_LINE, stderr);
	progress->on_screen = false;
}

static void draw(struct cli_progress *progress, const json_t *event)
{
	size_t done = (size_t)sv_integer_at(event, "done");
	size_t total = (size_t)sv_integer_at(event, "total");
	/* Draw each of the last few: the next event may be long in coming. */
	bool near_end = done + LAST_FEW >= total;
	if (!cli_is_terminal(STDERR_FILENO) ||
	    (sv_monotonic_ms() < progress->quiet_until && !near_end))
		return;
	sv_auto_out line = {0};
	if (total)
		cli_print(&line, CLI_PLAIN, "[%zu/%zu] ", done, total);
	cli_print(&line, CLI_PLAIN, "%s", sv_or(sv_text_at(event, "message"), "clusters"));
	size_t length = cli_fitting_length(line.text.data, cli_terminal_columns(STDERR_FILENO) - 1);
	fprintf(stderr, ERASE_LINE "%.*s", (int)length, line.text.data);
	progress->on_screen = true;
	progress->quiet_until = sv_monotonic_ms() + REDRAWN_MS;
}

void cli_progress_event(const char *text, void *user_data)
{
	struct cli_progress *progress = user_data;
	sv_auto_error err = {0};
	json_auto_t *event = sv_json_parse_own(text, strlen(text), &err);
	const char *kind = sv_text_at(event, "event");
	if (sv_equal(kind, "progress")) {
		draw(progress, event);
	} else if (sv_one_of(kind, "notice", "log")) {
		sv_auto_out out = cli_out_for(STDERR_FILENO, progress->flags);
		cli_line(&out, sv_equal(kind, "log") ? CLI_DIM : CLI_PLAIN, "%s",
			 sv_text_at(event, "message"));
		cli_progress_erase(progress);
		cli_tell(&out);
	}
}
