#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static _Noreturn void out_of_memory(void)
{
	fputs("sveltos: out of memory\n", stderr);
	abort();
}

void *sv_alloc(size_t count, size_t size)
{
	void *memory = calloc(count ? count : 1, size ? size : 1);
	if (!memory)
		out_of_memory();
	return memory;
}

void *sv_resize(void *memory, size_t count, size_t size)
{
	size_t bytes = 0;
	if (__builtin_mul_overflow(count, size, &bytes))
		out_of_memory();
	void *resized = realloc(memory, bytes ? bytes : 1);
	if (!resized)
		out_of_memory();
	return resized;
}

void *sv_grow(void *array, size_t count, size_t size)
{
	/* The capacity is the next power of two, so it need not be stored. */
	if ((count & (count - 1)) == 0)
		array = sv_resize(array, count ? count * 2 : 1, size);
	memset((char *)array + count * size, 0, size);
	return array;
}
