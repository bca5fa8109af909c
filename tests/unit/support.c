#include "support.h"

void check_contains(const char *text, const char *part, const char *file, int line)
{
	if (sv_contains(text, part))
		return;
	print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
	_fail(file, line);
}
