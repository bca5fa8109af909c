/* A reconcile or prune that was started from the browser. */
#pragma once

#include "browse/job.h"
#include "cli/confirm.h"

struct browse_writer {
	struct cli_confirmation confirmation;
	struct browse_job *job; /* NULL once it has ended */
	json_t *change_set;     /* while it waits for an answer */
	json_t *remarks;        /* its notices */
	char *progress;
	json_t *outcome; /* its "done" event */
};

void browse_writer_start(struct browse_writer *writer, const struct cli_command *command,
			 const json_t *flags);
/* True if anything has arrived. */
bool browse_writer_poll(struct browse_writer *writer);
/* False if `typed` answers nothing. */
bool browse_writer_answer(struct browse_writer *writer, const char *typed);
/* Cancels the run if it is still going, and waits for its outcome. */
void browse_writer_finish(struct browse_writer *writer);
/* The change set, the progress or the outcome, as the command line shows them. */
void browse_writer_print(struct cli_out *out, const struct browse_writer *writer);
void browse_writer_clear(struct browse_writer *writer);
