#include "base/memory.h"

#include <stdio.h>
#include <string.h>

#include "base/teardown.h"

static void (*program_end)(void);

void sv_out_of_memory(void)
{
	sv_teardown();
	if (program_end)
		program_end();
	fputs("sveltos: out of memory\n", stderr);
	abort();
}

void sv_on_out_of_memory(void (*end)(void))
{
	program_end = end;
}

void *sv_need(void *memory)
{
	if (!memory)
		sv_out_of_memory();
	return memory;
}

void *sv_alloc(size_t count, size_t size)
{
	return sv_need(calloc(count ? count : 1, size ? size : 1));
}

void *sv_resize(void *memory, size_t count, size_t size)
{
	size_t bytes = 0;
	if (__builtin_mul_overflow(count, size, &bytes))
		sv_out_of_memory();
	return sv_need(realloc(memory, bytes ? bytes : 1));
}

void *sv_grow(void *array, size_t count, size_t size)
{
	/* The capacity is the next power of two, so it need not be stored. */
	if ((count & (count - 1)) == 0)
		array = sv_resize(array, count ? count * 2 : 1, size);
	memset((char *)array + count * size, 0, size);
	return array;
}
