#include "browse/writer.h"

#include "cli/run.h"
#include "print/report.h"

void browse_writer_start(struct browse_writer *writer, const struct cli_command *command,
			 const json_t *flags)
{
	json_auto_t *request = cli_request(command->spec, flags);
	*writer = (struct browse_writer){
		.confirmation = {.command = command},
		.job = browse_job_start(request),
		.remarks = json_array(),
	};
}

static void set_change_set(struct browse_writer *writer, json_t *change_set)
{
	json_decref(writer->change_set);
	writer->change_set = json_incref(change_set);
}

static void absorb(struct browse_writer *writer, const json_t *events)
{
	sv_json_each(event, events) {
		const char *kind = sv_text_at(event, "event");
		if (sv_equal(kind, "confirm")) {
			set_change_set(writer, sv_at(event, "changeSet"));
		} else if (sv_equal(kind, "notice")) {
			json_array_append(writer->remarks, sv_at(event, "message"));
		} else if (sv_equal(kind, "progress")) {
			free(writer->progress);
			writer->progress = sv_copy(sv_text_at(event, "message"));
		} else if (sv_equal(kind, "done")) {
			set_change_set(writer, NULL);
			writer->outcome = json_incref(event);
		}
	}
}

bool browse_writer_poll(struct browse_writer *writer)
{
	json_auto_t *events = writer->job ? browse_job_take(writer->job) : NULL;
	absorb(writer, events);
	if (writer->outcome)
		browse_writer_finish(writer);
	return json_array_size(events) > 0;
}

bool browse_writer_answer(struct browse_writer *writer, const char *typed)
{
	enum sveltos_answer answer;
	if (!cli_confirm_answer(&writer->confirmation, writer->change_set, typed, &answer))
		return false;
	set_change_set(writer, NULL);
	browse_job_answer(writer->job, answer);
	return true;
}

void browse_writer_finish(struct browse_writer *writer)
{
	json_auto_t *events = browse_job_end(writer->job);
	writer->job = NULL;
	absorb(writer, events);
}

void browse_writer_print(struct cli_out *out, const struct browse_writer *writer)
{
	if (writer->change_set) {
		cli_confirm_print(&writer->confirmation, out, writer->change_set);
		return;
	}
	sv_json_each(remark, writer->remarks)
		cli_line(out, CLI_PLAIN, "%s", sv_json_text_peek(remark));
	cli_blank_line(out);
	const struct cli_command *command = writer->confirmation.command;
	const json_t *report = sv_at(writer->outcome, "report");
	if (report) {
		cli_out_begin(out, report);
		command->print(out, report);
		cli_print_closing(out, command, report,
				  (enum sveltos_status)sv_integer_at(writer->outcome, "status"));
	} else if (writer->outcome) {
		cli_block(out, CLI_BAD, sv_text_at(writer->outcome, "error"));
	} else {
		cli_line(out, CLI_DIM, "Working... %s", sv_or(writer->progress, ""));
	}
}

void browse_writer_clear(struct browse_writer *writer)
{
	browse_writer_finish(writer);
	json_decref(writer->change_set);
	json_decref(writer->remarks);
	json_decref(writer->outcome);
	free(writer->progress);
	*writer = (struct browse_writer){0};
}
