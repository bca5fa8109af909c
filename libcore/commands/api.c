/* The public API. */
#include "base/text.h"
#include "doc/json_text.h"
#include "kube/startup.h"
#include "scan/run.h"

struct sveltos_context {
	struct sv_callbacks callbacks;
	atomic_bool cancelled;
	char *report;
	char *error;
};

const char *sveltos_version(void)
{
	return SV_VERSION;
}

struct sveltos_context *sveltos_context_new(void)
{
	return sv_alloc(1, sizeof(struct sveltos_context));
}

static void forget_result(struct sveltos_context *context)
{
	free(context->report);
	free(context->error);
	context->report = NULL;
	context->error = NULL;
}

void sveltos_context_free(struct sveltos_context *context)
{
	if (context)
		forget_result(context);
	free(context);
}

void sveltos_on_event(struct sveltos_context *context, sveltos_event_callback *callback,
		      void *user_data)
{
	context->callbacks.event = callback;
	context->callbacks.event_data = user_data;
}

void sveltos_on_confirm(struct sveltos_context *context, sveltos_confirm_callback *callback,
			void *user_data)
{
	context->callbacks.confirm = callback;
	context->callbacks.confirm_data = user_data;
}

enum sveltos_status sveltos_run(struct sveltos_context *context, const char *request)
{
	sv_startup();
	forget_result(context);
	sv_auto_error err = {0};
	request = sv_or(request, "");
	json_auto_t *parsed = sv_json_parse(request, strlen(request), &err);
	if (!parsed) {
		/* The parser's message would quote the request, which can hold a token. */
		context->error = sv_copy("the request is not JSON; write {\"command\": ...}");
		return SVELTOS_FATAL;
	}
	struct sv_emitter emitter;
	sv_emitter_open(&emitter, &context->callbacks, &context->cancelled,
			sv_true_at(parsed, "showSecrets"));
	enum sveltos_status status = sv_run_execute(&emitter, NULL, parsed, &context->report, &err);
	if (status == SVELTOS_FATAL)
		context->error = sv_secrets_scrub_text(emitter.secrets, sv_or(err.text, "failed"));
	sv_emitter_close(&emitter);
	context->cancelled = false;
	return status;
}

const char *sveltos_report(const struct sveltos_context *context)
{
	return context->report;
}

const char *sveltos_error(const struct sveltos_context *context)
{
	return context->error;
}

void sveltos_cancel(struct sveltos_context *context)
{
	context->cancelled = true;
}
