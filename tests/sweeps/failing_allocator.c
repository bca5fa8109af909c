/*
 * Preloaded, it fails the first allocation from the Nth place that allocates, where N is
 * $FAILING_PLACE. With $FAILING_AFTER, it fails every allocation once that file exists.
 */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

enum {
	OWN_FRAMES = 4, /* three here, and the plugin's own malloc() */
	/* Libraries wrap malloc(), and it is the wrapper's callers that handle a failure. */
	LIBRARY_FRAMES = 3,
	MOST_PLACES = 1 << 14,
	PROGRAM_REACH = 32 << 20,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t places[MOST_PLACES];
static long place_count, failing_place;
static const char *trigger;
static __thread bool inside __attribute__((tls_model("initial-exec")));

/* NOLINTBEGIN(concurrency-mt-unsafe): before main() */
__attribute__((constructor)) static void arm(void)
{
	const char *place = getenv("FAILING_PLACE");
	failing_place = place ? strtol(place, NULL, 10) : 0;
	trigger = getenv("FAILING_AFTER");
	unsetenv("LD_PRELOAD");
}
/* NOLINTEND(concurrency-mt-unsafe) */

static uintptr_t current_place(void)
{
	void *frames[OWN_FRAMES + LIBRARY_FRAMES] = {0};
	int count = backtrace(frames, OWN_FRAMES + LIBRARY_FRAMES);
	uintptr_t place = (uintptr_t)frames[OWN_FRAMES];
	if (labs((long)(place - getauxval(AT_ENTRY))) < PROGRAM_REACH)
		return place;
	for (int i = OWN_FRAMES; i < count; i++)
		place = place * 31 + (uintptr_t)frames[i];
	return place;
}

static bool is_chosen(uintptr_t place)
{
	pthread_mutex_lock(&lock);
	long at = 0;
	while (at < place_count && places[at] != place)
		at++;
	bool is_new = at == place_count && place_count < failing_place;
	if (is_new)
		places[place_count++] = place;
	bool chosen = is_new && place_count == failing_place;
	pthread_mutex_unlock(&lock);
	return chosen;
}

static bool fails(void)
{
	static const char mark[] = "[an allocation fails]\n";
	if (inside)
		return false;
	int cause = errno;
	inside = true;
	bool failing =
		trigger ? access(trigger, F_OK) == 0 : failing_place && is_chosen(current_place());
	inside = false;
	failing = failing && write(STDERR_FILENO, mark, sizeof(mark) - 1) > 0;
	errno = failing ? ENOMEM : cause;
	return failing;
}

#define REPLACE(name, parameters, arguments)                                                       \
	void *name parameters                                                                      \
	{                                                                                          \
		static __typeof__(name) *_Atomic next;                                             \
		if (!next)                                                                         \
			next = dlsym(RTLD_NEXT, #name);                                            \
		return fails() ? NULL : next arguments;                                            \
	}

REPLACE(malloc, (size_t size), (size))
REPLACE(calloc, (size_t nmemb, size_t size), (nmemb, size))
REPLACE(realloc, (void *ptr, size_t size), (ptr, size))
