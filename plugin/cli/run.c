#include "cli/run.h"

#include <unistd.h>

#include "cli/confirm.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "doc/json_text.h"
#include "print/notes.h"
#include "print/report.h"

struct dialogue {
	struct cli_progress progress;
	struct cli_confirmation confirmation;
};

static enum sveltos_answer confirm(const char *text, void *user_data)
{
	struct dialogue *dialogue = user_data;
	cli_progress_erase(&dialogue->progress);
	sv_auto_error err = {0};
	json_auto_t *change_set = sv_json_parse_own(text, strlen(text), &err);
	if (!change_set) {
		cli_complain("cannot show the changes: %s", err.text);
		return SVELTOS_STOP;
	}
	return cli_confirm_ask(&dialogue->confirmation, change_set, dialogue->progress.flags);
}

void cli_print_closing(struct cli_out *out, const struct cli_command *command, const json_t *report,
		       enum sveltos_status status)
{
	cli_print_notes(out, report);
	cli_print_gaps(out, report);
	const char *caution = command->caution_peek ? command->caution_peek(report) : NULL;
	if (command->all_clear)
		cli_print_summary(out, report,
				  sv_or(caution, status == SVELTOS_CLEAN ? command->all_clear
									 : "Not finished"));
}

static const struct cli_format *own_format(const struct cli_command *command, const char *name)
{
	for (const struct cli_format *own = command->formats; own && own->name; own++)
		if (sv_equal(own->name, name))
			return own;
	return NULL;
}

int cli_fail(const struct cli_invocation *invocation, const char *format, ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	cli_complain("%s", message);
	const char *output = sv_text_at(invocation->flags, "output");
	const struct cli_format *own =
		invocation->command ? own_format(invocation->command, output) : NULL;
	if (own && own->print_failure) {
		sv_auto_out out = cli_out_for(STDOUT_FILENO, invocation->flags);
		own->print_failure(&out, message);
		cli_show(sv_buffer_peek(&out.text), invocation->flags);
	}
	return CLI_EXIT_TROUBLE;
}

/* What a format for programs has no place for goes to `aside`. */
static void print_report(struct cli_out *out, struct cli_out *aside,
			 const struct cli_command *command, const json_t *report,
			 enum sveltos_status status)
{
	const char *format = sv_text_at(out->flags, "output");
	const struct cli_format *own = own_format(command, format);
	out->status = status;
	cli_out_begin(out, report);
	cli_out_begin(aside, report);
	if (own || sv_equal(format, "name")) {
		(own ? own->print : cli_print_names)(out, report);
		if (!own || !own->shows_gaps) {
			cli_print_notes(aside, report);
			cli_print_gaps(aside, report);
		}
	} else if (sv_equal(format, "yaml")) {
		cli_yaml(out, report);
	} else {
		command->print(out, report);
		cli_print_closing(command->prints_data || out->no_headers ? aside : out, command,
				  report, status);
	}
}

int cli_present(const struct cli_invocation *invocation, const char *text,
		enum sveltos_status status)
{
	const json_t *flags = invocation->flags;
	if (sv_equal(sv_text_at(flags, "output"), "json") &&
	    !own_format(invocation->command, "json")) {
		bool shown =
			cli_show(text, flags) && (sv_ends(text, "\n") || cli_show("\n", flags));
		return shown ? (int)status : CLI_EXIT_TROUBLE;
	}
	sv_auto_error err = {0};
	json_auto_t *report = sv_json_parse_own(text, strlen(text), &err);
	if (!report)
		return cli_fail(invocation,
				"cannot show the report: %s; -o json prints it as it is", err.text);
	sv_auto_out out = cli_out_for(STDOUT_FILENO, flags);
	sv_auto_out aside = cli_out_for(STDERR_FILENO, flags);
	print_report(&out, &aside, invocation->command, report, status);
	bool shown = cli_show(sv_buffer_peek(&out.text), flags);
	cli_tell(&aside);
	return shown && !out.failed ? (int)status : CLI_EXIT_TROUBLE;
}

int cli_run(const struct cli_invocation *invocation)
{
	const struct cli_command *command = invocation->command;
	json_auto_t *request = cli_request(command->spec, invocation->flags);
	sv_auto_free char *request_text = sv_json_dump(request, SV_JSON_PLAIN);
	struct dialogue dialogue = {cli_progress_start(invocation->flags), {.command = command}};

	struct sveltos_context *context = sveltos_context_new();
	sveltos_on_event(context, cli_progress_event, &dialogue.progress);
	if (isatty(STDIN_FILENO))
		sveltos_on_confirm(context, confirm, &dialogue);
	cli_cancel_on_signal(context);
	enum sveltos_status status = sveltos_run(context, request_text);
	cli_cancel_on_signal(NULL);
	cli_progress_erase(&dialogue.progress);

	int exit_status = status == SVELTOS_FATAL
				  ? cli_fail(invocation, "%s", sveltos_error(context))
				  : cli_present(invocation, sveltos_report(context), status);
	sveltos_context_free(context);
	return exit_status;
}

json_t *cli_ask(const json_t *request, const json_t *flags, struct sv_error *err)
{
	sv_auto_free char *text = sv_json_dump(request, SV_JSON_PLAIN);
	struct cli_progress progress = cli_progress_start(flags);
	struct sveltos_context *context = sveltos_context_new();
	if (flags)
		sveltos_on_event(context, cli_progress_event, &progress);
	json_t *report = NULL;
	if (sveltos_run(context, text) == SVELTOS_FATAL)
		sv_error_set(err, SV_INVALID, "%s", sveltos_error(context));
	else
		report = sv_json_parse_own(sveltos_report(context), strlen(sveltos_report(context)),
					   err);
	sveltos_context_free(context);
	return report;
}

json_t *cli_ask_names(const char *what, const json_t *flags, struct sv_error *err)
{
	json_auto_t *request = cli_request(&sv_command_names, flags);
	json_object_set_new(request, "arguments", json_pack("[s]", what));
	return cli_ask(request, NULL, err);
}
