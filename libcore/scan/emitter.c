#include "scan/emitter.h"

#include "base/text.h"
#include "doc/json_text.h"

void sv_emitter_open(struct sv_emitter *emitter, const struct sv_callbacks *callbacks,
		     const atomic_bool *cancelled, bool show_secrets)
{
	*emitter = (struct sv_emitter){
		.callbacks = *callbacks,
		.cancelled = cancelled,
		.secrets = show_secrets ? NULL : sv_secrets_new(),
		.caller = pthread_self(),
		.waiting = json_array(),
		.noticed = json_object(),
	};
	pthread_mutex_init(&emitter->lock, NULL);
}

void sv_emitter_close(struct sv_emitter *emitter)
{
	sv_emitter_deliver(emitter);
	pthread_mutex_destroy(&emitter->lock);
	json_decref(emitter->noticed);
	json_decref(emitter->waiting);
	sv_secrets_free(emitter->secrets);
}

static char *export(const struct sv_emitter *emitter, json_t *document)
{
	sv_secrets_scrub(emitter->secrets, document);
	return sv_json_dump(document, SV_JSON_PLAIN | SV_JSON_INERT);
}

void sv_emitter_deliver(struct sv_emitter *emitter)
{
	if (!pthread_equal(pthread_self(), emitter->caller))
		return;
	pthread_mutex_lock(&emitter->lock);
	json_auto_t *events = emitter->waiting;
	emitter->waiting = json_array();
	pthread_mutex_unlock(&emitter->lock);
	sv_json_each(event, events) {
		sv_auto_free char *text = export(emitter, event);
		emitter->callbacks.event(text, emitter->callbacks.event_data);
	}
}

void sv_emit(struct sv_emitter *emitter, json_t *event)
{
	if (!emitter->callbacks.event) {
		json_decref(event);
		return;
	}
	pthread_mutex_lock(&emitter->lock);
	json_array_append_new(emitter->waiting, event);
	pthread_mutex_unlock(&emitter->lock);
	sv_emitter_deliver(emitter);
}

static void say(struct sv_emitter *emitter, const char *event, const char *message)
{
	sv_emit(emitter,
		json_pack("{s:s, s:o}", "event", event, "message", sv_json_string(message)));
}

void sv_emit_notice(struct sv_emitter *emitter, const char *format, ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	pthread_mutex_lock(&emitter->lock);
	bool repeated = json_object_get(emitter->noticed, message);
	json_object_set_new_nocheck(emitter->noticed, message, json_true());
	pthread_mutex_unlock(&emitter->lock);
	if (!repeated)
		say(emitter, "notice", message);
}

void sv_emit_progress(struct sv_emitter *emitter, size_t done, size_t total, const char *message)
{
	json_t *event = json_pack("{s:s, s:I, s:I}", "event", "progress", "done", (json_int_t)done,
				  "total", (json_int_t)total);
	sv_json_set_text(event, "message", message);
	sv_emit(emitter, event);
}

void sv_emit_log(void *context, int level, const char *line)
{
	if (level == 0)
		sv_emit_notice(context, "%s", line);
	else
		say(context, "log", line);
}

enum sveltos_answer sv_emitter_confirm(struct sv_emitter *emitter, json_t *change_set)
{
	sv_emitter_deliver(emitter);
	if (!emitter->callbacks.confirm || *emitter->cancelled)
		return SVELTOS_STOP;
	sv_auto_free char *text = export(emitter, change_set);
	enum sveltos_answer answer =
		emitter->callbacks.confirm(text, emitter->callbacks.confirm_data);
	return *emitter->cancelled ? SVELTOS_STOP : answer;
}
