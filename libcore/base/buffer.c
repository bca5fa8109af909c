#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

char *sv_buffer_reserve(struct sv_buffer *buffer, size_t more)
{
	size_t needed = buffer->length + more + 1;
	if (!buffer->data || needed > buffer->capacity) {
		size_t doubled = buffer->capacity ? buffer->capacity * 2 : 64;
		buffer->capacity = needed > doubled ? needed : doubled;
		buffer->data = sv_resize(buffer->data, buffer->capacity, 1);
	}
	return buffer->data + buffer->length;
}

void sv_buffer_set_length(struct sv_buffer *buffer, size_t length)
{
	buffer->length = length;
	if (buffer->data)
		buffer->data[length] = '\0';
}

void sv_buffer_add_bytes(struct sv_buffer *buffer, const void *bytes, size_t length)
{
	char *end = sv_buffer_reserve(buffer, length);
	if (length)
		memcpy(end, bytes, length);
	sv_buffer_set_length(buffer, buffer->length + length);
}

void sv_buffer_add(struct sv_buffer *buffer, const char *text)
{
	sv_buffer_add_bytes(buffer, text, strlen(text));
}

void sv_buffer_add_char(struct sv_buffer *buffer, char byte)
{
	sv_buffer_add_bytes(buffer, &byte, 1);
}

void sv_buffer_join(struct sv_buffer *buffer, const char *separator, const char *text)
{
	if (buffer->length)
		sv_buffer_add(buffer, separator);
	sv_buffer_add(buffer, text);
}

void sv_buffer_vformat(struct sv_buffer *buffer, const char *format, va_list arguments)
{
	char *text = NULL;
	int length = vasprintf(&text, format, arguments);
	if (length < 0)
		sv_out_of_memory();
	sv_buffer_add_bytes(buffer, text, (size_t)length);
	free(text);
}

void sv_buffer_format(struct sv_buffer *buffer, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	sv_buffer_vformat(buffer, format, arguments);
	va_end(arguments);
}

const char *sv_buffer_peek(const struct sv_buffer *buffer)
{
	return buffer->data ? buffer->data : "";
}

char *sv_buffer_take(struct sv_buffer *buffer)
{
	char *text = sv_resize(buffer->data, buffer->length + 1, 1);
	text[buffer->length] = '\0';
	*buffer = (struct sv_buffer){0};
	return text;
}

void sv_buffer_clear(struct sv_buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct sv_buffer){0};
}
