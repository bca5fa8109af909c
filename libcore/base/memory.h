/*
 * Ownership, throughout the library: arguments are borrowed, and results belong to the caller
 * unless the name ends in _peek. Running out of memory ends the process.
 */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define sv_auto(release) __attribute__((cleanup(release)))
#define sv_auto_free sv_auto(sv_freep)
#define SV_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SV_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Defines `name##p`, the form of a destructor that sv_auto() takes. */
#define SV_DEFINE_CLEANUP(type, name)                                                              \
	static inline void name##p(type **pointer)                                                 \
	{                                                                                          \
		name(*pointer);                                                                    \
	}

static inline void sv_freep(void *pointer)
{
	free(*(void **)pointer);
}

/* Removes private files and kills child programs; then aborts, with a message. */
_Noreturn void sv_out_of_memory(void);
/* Has sv_out_of_memory() call `end`, which must not return or allocate, instead of aborting. */
void sv_on_out_of_memory(void (*end)(void));
/* Checks another library's allocation: gives `memory`, or calls sv_out_of_memory() for NULL. */
__attribute__((returns_nonnull)) void *sv_need(void *memory);

/* Zeroed. */
__attribute__((returns_nonnull)) void *sv_alloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *sv_resize(void *memory, size_t count, size_t size);

/* Makes room for element number `count`, zeroed, in an array that only this function sized. */
__attribute__((returns_nonnull)) void *sv_grow(void *array, size_t count, size_t size);

/* Appends a zeroed element and yields its address. Earlier addresses become invalid. */
#define SV_APPEND(array, count)                                                                    \
	((array) = sv_grow((array), (count), sizeof(__typeof__(*(array)))), &(array)[(count)++])
