/* Reference-counted values, found by key. Thread-safe. */
#pragma once

#include <pthread.h>

struct sv_shared {
	void (*release)(void *value);
	pthread_mutex_t lock;
	struct sv_shared_entry *entries;
};

#define SV_SHARED(release)                                                                         \
	{                                                                                          \
		release, PTHREAD_MUTEX_INITIALIZER                                                 \
	}

/* The value under `key`, which make(context) provides if there is none. NULL if that fails. */
void *sv_shared_hold(struct sv_shared *shared, const char *key, void *(*make)(void *context),
		     void *context);
/* Gives up one hold, and releases the value if that was the last or it was never shared. */
void sv_shared_drop(struct sv_shared *shared, void *value);
