/*
 * Ends the run when an allocation fails anywhere in the process. nghttp2, the resolver and ncurses
 * take no allocator of ours, and would crash or blame the network or the terminal.
 */
#include <dlfcn.h>
#include <stdlib.h>

#include "cli/signals.h"

#ifdef __GLIBC__

#ifdef SV_WRAPPED_MALLOC
/* In a static program, the linker's --wrap leads every call here. */
#define OURS(name) __wrap_##name
#define THEIRS(name)                                                                               \
	extern __typeof__(name) __real_##name;                                                     \
	__typeof__(name) *theirs = __real_##name
#else
/* The next in line may be a preloaded allocator. Threads that race store the same address. */
#define OURS(name) name
#define THEIRS(name)                                                                               \
	static __typeof__(name) *volatile theirs;                                                  \
	if (!theirs)                                                                               \
	theirs = dlsym(RTLD_NEXT, #name)
#endif

#define CHECK(name, parameters, arguments, wanted)                                                 \
	void *OURS(name) parameters;                                                               \
	void *OURS(name) parameters                                                                \
	{                                                                                          \
		THEIRS(name);                                                                      \
		void *memory = theirs arguments;                                                   \
		if (!memory && (wanted))                                                           \
			cli_end_for_memory();                                                      \
		return memory;                                                                     \
	}

CHECK(malloc, (size_t size), (size), size)
CHECK(calloc, (size_t nmemb, size_t size), (nmemb, size), nmemb > 0 && size > 0)
CHECK(realloc, (void *ptr, size_t size), (ptr, size), size)

#endif
