#include <math.h>

#include "base/buffer.h"
#include "doc/json.h"
#include "samples.h"

size_t sample_below(uint64_t *seed, size_t bound)
{
	*seed = *seed * 6364136223846793005 + 1442695040888963407;
	return (size_t)(*seed >> 33) % bound;
}

static json_t *sample_string(uint64_t *seed)
{
	static const char *const parts[] = {"a",
					    "y",
					    "0",
					    "1",
					    ".",
					    "e",
					    "_",
					    " ",
					    "  ",
					    "\n",
					    "\r",
					    "\t",
					    ":",
					    "#",
					    "-",
					    "\"",
					    "'",
					    "\\",
					    "~",
					    "{",
					    "é",
					    "😀",
					    "\x01",
					    "\x7f",
					    "\xc2\x85",
					    "&",
					    "null",
					    "0x",
					    "---",
					    "2001-01-01",
					    "some words that take up half of a line "};
	sv_auto_buffer text = {0};
	for (size_t count = sample_below(seed, 8); count > 0; count--)
		sv_buffer_add(&text, parts[sample_below(seed, SV_COUNT(parts))]);
	return sv_json_bytes(text.data, text.length);
}

json_t *sample_value(uint64_t *seed, int depth)
{
	size_t choice = sample_below(seed, depth ? 10 : 6);
	if (choice < 3)
		return sample_string(seed);
	double number = (double)sample_below(seed, 2000000) - 1000000;
	if (choice == 3)
		return json_integer((json_int_t)number);
	if (choice == 4)
		return json_real(ldexp(number / 3, (int)sample_below(seed, 80) - 60));
	if (choice == 5)
		return number < 0 ? json_null() : json_true();
	json_t *container = choice < 8 ? json_array() : json_object();
	for (size_t count = sample_below(seed, 4); count > 0; count--) {
		json_auto_t *key = sample_string(seed);
		json_t *item = sample_value(seed, depth - 1);
		if (json_is_array(container))
			json_array_append_new(container, item);
		else
			json_object_set_new(container, json_string_value(key), item);
	}
	return container;
}

char *repeated(const char *part, size_t count)
{
	struct sv_buffer text = {0};
	while (count--)
		sv_buffer_add(&text, part);
	return sv_buffer_take(&text);
}
