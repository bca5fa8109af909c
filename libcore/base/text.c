#include "base/text.h"

#include "base/buffer.h"

char *sv_vformat(const char *format, va_list arguments)
{
	struct sv_buffer text = {0};
	sv_buffer_vformat(&text, format, arguments);
	return sv_buffer_take(&text);
}

char *sv_format(const char *format, ...)
{
	return SV_FORMATTED(format);
}

char *sv_copy_bytes(const void *bytes, size_t length)
{
	char *copy = sv_resize(NULL, length + 1, 1);
	if (length)
		memcpy(copy, bytes, length);
	copy[length] = '\0';
	return copy;
}

char *sv_copy(const char *text)
{
	return text ? sv_copy_bytes(text, strlen(text)) : NULL;
}

char *sv_trim(const char *text)
{
	static const char blanks[] = " \t\r\n\v\f";
	text += strspn(text, blanks);
	size_t length = strlen(text);
	while (length && strchr(blanks, text[length - 1]))
		length--;
	return sv_copy_bytes(text, length);
}

char *sv_lower(const char *text)
{
	char *lower = sv_copy_bytes(text, strlen(text));
	for (char *letter = lower; *letter; letter++)
		if (*letter >= 'A' && *letter <= 'Z')
			*letter += 'a' - 'A';
	return lower;
}

size_t sv_count_newlines(const char *bytes, size_t length)
{
	size_t count = 0;
	for (size_t i = 0; i < length; i++)
		count += bytes[i] == '\n';
	return count;
}

char *sv_shell_word(const char *text)
{
	if (*text && !text[strspn(text, SV_ALPHANUMERIC "_-./:=@,+")])
		return sv_copy(text);
	struct sv_buffer word = {0};
	sv_buffer_add_char(&word, '\'');
	for (; *text; text++) {
		if (*text == '\'')
			sv_buffer_add(&word, "'\\''");
		else if (*text == '\\') /* fish reads it as an escape even in single quotes */
			sv_buffer_add(&word, "'\\\\'");
		else
			sv_buffer_add_char(&word, *text);
	}
	sv_buffer_add_char(&word, '\'');
	return sv_buffer_take(&word);
}

bool sv_starts(const char *text, const char *prefix)
{
	return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

bool sv_ends(const char *text, const char *suffix)
{
	return text && strlen(text) >= strlen(suffix) &&
	       strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

bool sv_contains(const char *text, const char *part)
{
	return text && strstr(text, part);
}

bool sv_among(const char *text, const char *const *choices)
{
	for (; *choices; choices++)
		if (sv_equal(text, *choices))
			return true;
	return false;
}
