#include "base/allocators.h"

#include <curl/curl.h>
#include <jansson.h>
#include <openssl/crypto.h>
#include <pthread.h>
#include <string.h>

#include "base/memory.h"

/* The program around the library may have given jansson an allocator of its own. */
static json_malloc_t json_allocator;

static void *for_json(size_t size)
{
	return sv_need(json_allocator(size));
}

static void *allocate(size_t size)
{
	return sv_resize(NULL, size, 1);
}

static void *resize(void *memory, size_t size)
{
	return sv_resize(memory, size, 1);
}

static char *duplicate(const char *text)
{
	return sv_need(strdup(text));
}

static void *allocate_for_openssl(size_t size, const char *file, int line)
{
	(void)file, (void)line;
	return allocate(size);
}

static void *resize_for_openssl(void *memory, size_t size, const char *file, int line)
{
	(void)file, (void)line;
	return resize(memory, size);
}

static void guard(void)
{
	json_free_t json_release;
	json_get_alloc_funcs(&json_allocator, &json_release);
	json_set_alloc_funcs(for_json, json_release);
	CRYPTO_set_mem_functions(allocate_for_openssl, resize_for_openssl, NULL);
}

void sv_allocators_guard(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, guard);
}

void sv_allocators_start_curl(void)
{
	curl_global_init_mem(CURL_GLOBAL_DEFAULT, allocate, free, resize, duplicate, sv_alloc);
}
