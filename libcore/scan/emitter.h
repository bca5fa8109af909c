/* The library's one exit: all that reaches the caller passes here, and loses its credentials. */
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

/* From any thread; takes over `event`. */
void sv_emitter_emit(struct sv_emitter *emitter, json_t *event);
/* From any thread. A notice is given once, however often it is raised. */
void sv_emitter_notice(struct sv_emitter *emitter, const char *message);
/* For sv_api_options.log, with the emitter as its context. */
void sv_emitter_log(void *context, int level, const char *line);
void sv_emitter_deliver(struct sv_emitter *emitter);

enum sveltos_answer sv_emitter_confirm(struct sv_emitter *emitter, const json_t *change_set);
