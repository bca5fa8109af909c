/* One run of the library on a thread of its own, so that the screen stays alive. */
#pragma once

#include <sveltos/sveltos.h>

#include "doc/json.h"

struct browse_job;

struct browse_job *browse_job_start(const json_t *request);
/*
 * The events since the last call. Beside the library's own there is {"event": "confirm",
 * "changeSet"}, which waits for an answer. The last is {"event": "done", "status"}, with a "report"
 * or an "error".
 */
json_t *browse_job_take(struct browse_job *job);
void browse_job_answer(struct browse_job *job, enum sveltos_answer answer);
/* Also answers every question with SVELTOS_STOP. */
void browse_job_cancel(struct browse_job *job);
/* Cancels the run and waits for it. Gives the events that were not taken yet. */
json_t *browse_job_end(struct browse_job *job);
