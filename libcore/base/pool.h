/* Worker threads for jobs that mostly wait. */
#pragma once

#include <stddef.h>

/*
 * Runs job(context, 0 .. jobs - 1) on up to `threads` threads, starting them in order, and returns
 * when all have ended. `tick`, which may be NULL, runs on the caller's thread after jobs end, the
 * last one included, and at least every 100 ms.
 */
void sv_pool_run(size_t jobs, size_t threads, void (*job)(void *context, size_t index),
		 void (*tick)(void *context), void *context);
