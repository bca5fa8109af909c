#include "base/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

#include "base/memory.h"

enum {
	STACK_BYTES = 8 << 20,
	TICK_NS = 100 * 1000 * 1000,
	SECOND_NS = 1000 * 1000 * 1000,
};

struct pool {
	size_t jobs;
	void (*job)(void *context, size_t index);
	void *context;
	atomic_size_t next;
	pthread_mutex_t lock;
	pthread_cond_t progress;
	size_t ended;
};

static bool run_next(struct pool *pool)
{
	size_t index = pool->next++;
	if (index >= pool->jobs)
		return false;
	pool->job(pool->context, index);
	pthread_mutex_lock(&pool->lock);
	pool->ended++;
	pthread_cond_signal(&pool->progress);
	pthread_mutex_unlock(&pool->lock);
	return true;
}

static void *work(void *pool)
{
	while (run_next(pool))
		continue;
	return NULL;
}

/* How many jobs have ended, once that is more than `seen` or a tick has passed. */
static size_t await_progress(struct pool *pool, size_t seen)
{
	struct timespec until;
	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_nsec += TICK_NS;
	until.tv_sec += until.tv_nsec / SECOND_NS;
	until.tv_nsec %= SECOND_NS;
	pthread_mutex_lock(&pool->lock);
	if (pool->ended == seen)
		pthread_cond_timedwait(&pool->progress, &pool->lock, &until);
	size_t ended = pool->ended;
	pthread_mutex_unlock(&pool->lock);
	return ended;
}

static size_t start_workers(struct pool *pool, pthread_t *workers, size_t wanted)
{
	pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	size_t started = 0;
	while (started < wanted && pthread_create(&workers[started], &attributes, work, pool) == 0)
		started++;
	pthread_attr_destroy(&attributes);
	return started;
}

void sv_pool_run(size_t jobs, size_t threads, void (*job)(void *context, size_t index),
		 void (*tick)(void *context), void *context)
{
	struct pool pool = {jobs, job, context, .lock = PTHREAD_MUTEX_INITIALIZER,
			    .progress = PTHREAD_COND_INITIALIZER};
	size_t wanted = threads < jobs ? threads : jobs;
	sv_auto_free pthread_t *workers = sv_alloc(wanted + 1, sizeof(pthread_t));
	size_t started = start_workers(&pool, workers, wanted);
	for (size_t ended = 0; ended < jobs;) {
		/* A process at its limit of threads still gets its work done. */
		if (started == 0)
			run_next(&pool);
		ended = await_progress(&pool, ended);
		if (tick)
			tick(context);
	}
	for (size_t i = 0; i < started; i++)
		pthread_join(workers[i], NULL);
	pthread_cond_destroy(&pool.progress);
	pthread_mutex_destroy(&pool.lock);
}
