#include "doc/prose/phrases.h"

#include "base/buffer.h"
#include "base/text.h"

char *sv_phrase_some(const json_t *texts, size_t most, const char *separator)
{
	struct sv_buffer phrase = {0};
	size_t count = json_array_size(texts);
	for (size_t i = 0; i < count && i < most; i++)
		sv_buffer_join(&phrase, separator, sv_json_text_peek(json_array_get(texts, i)));
	if (count > most)
		sv_buffer_format(&phrase, " and %zu more", count - most);
	return sv_buffer_take(&phrase);
}

const char *sv_plural_peek(size_t count)
{
	return count == 1 ? "" : "s";
}

char *sv_phrase_count(size_t count, const char *noun)
{
	return sv_format("%zu %s%s", count, noun, sv_plural_peek(count));
}
