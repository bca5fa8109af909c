/* A growable buffer. `{0}` is empty; once anything is added, `data` ends with a NUL. */
#pragma once

#include <stdarg.h>

#include "base/memory.h"

struct sv_buffer {
	char *data;
	size_t length;
	size_t capacity;
};

#define sv_auto_buffer sv_auto(sv_buffer_clear) struct sv_buffer

void sv_buffer_add_bytes(struct sv_buffer *buffer, const void *bytes, size_t length);
void sv_buffer_add(struct sv_buffer *buffer, const char *text);
void sv_buffer_add_char(struct sv_buffer *buffer, char byte);
/* Adds `separator` first, unless the buffer is empty. */
void sv_buffer_join(struct sv_buffer *buffer, const char *separator, const char *text);
void sv_buffer_format(struct sv_buffer *buffer, const char *format, ...) SV_PRINTF(2);
void sv_buffer_vformat(struct sv_buffer *buffer, const char *format, va_list arguments);
/* Room for `more` bytes at data + length; follow with sv_buffer_set_length(). */
char *sv_buffer_reserve(struct sv_buffer *buffer, size_t more);
void sv_buffer_set_length(struct sv_buffer *buffer, size_t length);
__attribute__((returns_nonnull)) const char *sv_buffer_peek(const struct sv_buffer *buffer);
/* Hands over the text and leaves the buffer empty. */
__attribute__((returns_nonnull)) char *sv_buffer_take(struct sv_buffer *buffer);
void sv_buffer_clear(struct sv_buffer *buffer);
