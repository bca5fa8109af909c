/* Events and questions for the caller, scrubbed of credentials and sent on its own thread. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "doc/masking/secrets.h"
#include "sveltos/sveltos.h"

struct sv_callbacks {
	sveltos_event_callback *event;
	void *event_data;
	sveltos_confirm_callback *confirm;
	void *confirm_data;
};

struct sv_emitter {
	struct sv_callbacks callbacks;
	const atomic_bool *cancelled;
	struct sv_secrets *secrets; /* NULL when the caller asked to see them */
	pthread_t caller;

	pthread_mutex_t lock;
	json_t *waiting; /* other threads' events */
	json_t *noticed;
};

/* On the thread that the callbacks are to run on. */
void sv_emitter_open(struct sv_emitter *emitter, const struct sv_callbacks *callbacks,
		     const atomic_bool *cancelled, bool show_secrets);
/* Delivers what still waits. */
void sv_emitter_close(struct sv_emitter *emitter);

/* Takes over `event`. Any thread may emit; only the caller's thread delivers. */
void sv_emit(struct sv_emitter *emitter, json_t *event);
/* A notice is given once, however often it is raised. */
void sv_emit_notice(struct sv_emitter *emitter, const char *format, ...) SV_PRINTF(2);
void sv_emit_progress(struct sv_emitter *emitter, size_t done, size_t total, const char *message);
/* For sv_api_options.log, with the emitter as its context. */
void sv_emit_log(void *context, int level, const char *line);
/* Delivers other threads' events, if this is the caller's thread. */
void sv_emitter_deliver(struct sv_emitter *emitter);

/* Shows {kind: "ChangeSet", items, ...}, which it scrubs. On the caller's thread only. */
enum sveltos_answer sv_emitter_confirm(struct sv_emitter *emitter, json_t *change_set);
