#include "run/outlet.h"

#include "base/text.h"
#include "doc/json_text.h"

void sv_outlet_open(struct sv_outlet *outlet, const struct sv_callbacks *callbacks,
		    const atomic_bool *cancelled, bool show_secrets)
{
	*outlet = (struct sv_outlet){
		.callbacks = *callbacks,
		.cancelled = cancelled,
		.secrets = show_secrets ? NULL : sv_secrets_new(),
		.caller = pthread_self(),
		.waiting = json_array(),
		.noticed = json_object(),
	};
	pthread_mutex_init(&outlet->lock, NULL);
}

void sv_outlet_close(struct sv_outlet *outlet)
{
	sv_outlet_deliver(outlet);
	pthread_mutex_destroy(&outlet->lock);
	json_decref(outlet->noticed);
	json_decref(outlet->waiting);
	sv_secrets_free(outlet->secrets);
}

static char *export(const struct sv_outlet *outlet, json_t *document)
{
	sv_secrets_scrub(outlet->secrets, document);
	return sv_json_dump(document, SV_JSON_PLAIN | SV_JSON_INERT);
}

void sv_outlet_deliver(struct sv_outlet *outlet)
{
	pthread_mutex_lock(&outlet->lock);
	json_auto_t *events = outlet->waiting;
	outlet->waiting = json_array();
	pthread_mutex_unlock(&outlet->lock);
	sv_json_each(event, events) {
		sv_auto_free char *text = export(outlet, event);
		outlet->callbacks.event(text, outlet->callbacks.event_data);
	}
}

void sv_outlet_emit(struct sv_outlet *outlet, json_t *event)
{
	if (!outlet->callbacks.event) {
		json_decref(event);
		return;
	}
	pthread_mutex_lock(&outlet->lock);
	json_array_append_new(outlet->waiting, event);
	pthread_mutex_unlock(&outlet->lock);
	if (pthread_equal(pthread_self(), outlet->caller))
		sv_outlet_deliver(outlet);
}

static void say(struct sv_outlet *outlet, const char *event, const char *message)
{
	sv_outlet_emit(outlet,
		       json_pack("{s:s, s:o}", "event", event, "message", sv_json_string(message)));
}

void sv_outlet_notice(struct sv_outlet *outlet, const char *message)
{
	pthread_mutex_lock(&outlet->lock);
	bool repeated = json_object_get(outlet->noticed, message);
	json_object_set_new_nocheck(outlet->noticed, message, json_true());
	pthread_mutex_unlock(&outlet->lock);
	if (!repeated)
		say(outlet, "notice", message);
}

void sv_outlet_log(void *context, int level, const char *line)
{
	if (level == 0)
		sv_outlet_notice(context, line);
	else
		say(context, "log", line);
}

enum sveltos_answer sv_outlet_confirm(struct sv_outlet *outlet, const json_t *change_set)
{
	sv_outlet_deliver(outlet);
	if (!outlet->callbacks.confirm || *outlet->cancelled)
		return SVELTOS_STOP;
	json_auto_t *copy = json_deep_copy(change_set);
	sv_auto_free char *text = export(outlet, copy);
	enum sveltos_answer answer =
		outlet->callbacks.confirm(text, outlet->callbacks.confirm_data);
	return *outlet->cancelled ? SVELTOS_STOP : answer;
}
