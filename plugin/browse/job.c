#include "browse/job.h"

#include <pthread.h>

#include "base/text.h"
#include "doc/json_text.h"

/* The library recurses into documents; some platforms give a thread very little stack. */
#define STACK_BYTES ((size_t)8 << 20)

struct browse_job {
	struct sveltos_context *context;
	char *request;
	pthread_t thread;
	bool started;

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t changed;
	json_t *events;
	enum sveltos_answer answer;
	bool answered;
	bool cancelled;
};

static json_t *parse(const char *text)
{
	sv_auto_error err = {0};
	return text ? sv_json_parse_own(text, strlen(text), &err) : NULL;
}

static void post(struct browse_job *job, json_t *event)
{
	pthread_mutex_lock(&job->lock);
	json_array_append_new(job->events, event);
	pthread_mutex_unlock(&job->lock);
}

static void post_done(struct browse_job *job, enum sveltos_status status, json_t *report,
		      const char *error)
{
	json_t *event =
		json_pack("{s:s, s:i, s:o*}", "event", "done", "status", status, "report", report);
	if (!report)
		sv_json_set_text(event, "error", sv_or(error, "the report cannot be read"));
	post(job, event);
}

static void on_event(const char *text, void *user_data)
{
	post(user_data, parse(text));
}

static enum sveltos_answer on_confirm(const char *text, void *user_data)
{
	struct browse_job *job = user_data;
	json_t *change_set = parse(text);
	if (!change_set)
		return SVELTOS_STOP;
	pthread_mutex_lock(&job->lock);
	job->answered = false;
	json_array_append_new(job->events,
			      json_pack("{s:s, s:o}", "event", "confirm", "changeSet", change_set));
	while (!job->answered && !job->cancelled)
		pthread_cond_wait(&job->changed, &job->lock);
	enum sveltos_answer answer = job->cancelled ? SVELTOS_STOP : job->answer;
	pthread_mutex_unlock(&job->lock);
	return answer;
}

static void *work(void *argument)
{
	struct browse_job *job = argument;
	enum sveltos_status status = sveltos_run(job->context, job->request);
	post_done(job, status, parse(sveltos_report(job->context)), sveltos_error(job->context));
	return NULL;
}

struct browse_job *browse_job_start(const json_t *request)
{
	struct browse_job *job = sv_alloc(1, sizeof(*job));
	job->context = sveltos_context_new();
	job->request = sv_json_dump(request, SV_JSON_PLAIN);
	job->events = json_array();
	pthread_mutex_init(&job->lock, NULL);
	pthread_cond_init(&job->changed, NULL);
	sveltos_on_event(job->context, on_event, job);
	sveltos_on_confirm(job->context, on_confirm, job);

	pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	job->started = pthread_create(&job->thread, &attributes, work, job) == 0;
	pthread_attr_destroy(&attributes);
	if (!job->started)
		post_done(job, SVELTOS_FATAL, NULL, "cannot start a thread");
	return job;
}

json_t *browse_job_take(struct browse_job *job)
{
	pthread_mutex_lock(&job->lock);
	json_t *events = job->events;
	job->events = json_array();
	pthread_mutex_unlock(&job->lock);
	return events;
}

void browse_job_answer(struct browse_job *job, enum sveltos_answer answer)
{
	pthread_mutex_lock(&job->lock);
	job->answer = answer;
	job->answered = true;
	pthread_cond_signal(&job->changed);
	pthread_mutex_unlock(&job->lock);
}

void browse_job_cancel(struct browse_job *job)
{
	sveltos_cancel(job->context);
	pthread_mutex_lock(&job->lock);
	job->cancelled = true;
	pthread_cond_signal(&job->changed);
	pthread_mutex_unlock(&job->lock);
}

json_t *browse_job_end(struct browse_job *job)
{
	if (!job)
		return NULL;
	browse_job_cancel(job);
	if (job->started)
		pthread_join(job->thread, NULL);
	json_t *events = job->events;
	sveltos_context_free(job->context);
	pthread_cond_destroy(&job->changed);
	pthread_mutex_destroy(&job->lock);
	free(job->request);
	free(job);
	return events;
}
