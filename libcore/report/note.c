#include "report/note.h"

#include "base/text.h"

void sv_item_note(json_t *item, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	sv_auto_free char *note = sv_vformat(format, arguments);
	va_end(arguments);
	sv_json_add_unique(sv_json_ensure_array_peek(item, "notes"), note);
}
