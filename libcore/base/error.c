#include "base/error.h"

#include "base/text.h"

static const char *const reasons[] = {
	[SV_UNREACHABLE] = "Unreachable",           [SV_NO_ACCESS] = "NoAccess",
	[SV_UNAUTHORIZED] = "Unauthorized",         [SV_FORBIDDEN] = "Forbidden",
	[SV_SERVER_ERROR] = "ServerError",          [SV_SOURCE_MISSING] = "SourceMissing",
	[SV_RENDER_FAILED] = "RenderFailed",        [SV_UNSUPPORTED] = "Unsupported",
	[SV_TOOL_MISSING] = "ToolMissing",          [SV_NO_REPORT] = "NoReport",
	[SV_NO_MANAGED_FIELDS] = "NoManagedFields", [SV_NOT_IN_SNAPSHOT] = "NotInSnapshot",
};

void sv_error_set(struct sv_error *err, enum sv_code code, const char *format, ...)
{
	char *text = SV_FORMATTED(format);
	free(err->text);
	*err = (struct sv_error){code, text};
}

void sv_error_wrap(struct sv_error *err, const char *format, ...)
{
	sv_auto_free char *context = SV_FORMATTED(format);
	sv_error_set(err, err->code, "%s: %s", context, sv_or(err->text, "failed"));
}

void sv_error_copy(struct sv_error *err, const struct sv_error *from)
{
	sv_error_set(err, from->code, "%s", sv_or(from->text, "failed"));
}

void sv_error_clear(struct sv_error *err)
{
	free(err->text);
	*err = (struct sv_error){0};
}

enum sv_code sv_code_as_reason(enum sv_code code)
{
	if (code == SV_INVALID || code == SV_IO)
		return SV_RENDER_FAILED;
	if (code == SV_UNAVAILABLE)
		return SV_SOURCE_MISSING;
	if (code == SV_LIMIT)
		return SV_UNSUPPORTED;
	if (code == SV_CANCELLED)
		return SV_UNREACHABLE;
	return reasons[code] ? code : SV_SERVER_ERROR;
}

const char *sv_code_reason_peek(enum sv_code code)
{
	return reasons[sv_code_as_reason(code)];
}

enum sv_code sv_code_from_reason(const char *reason)
{
	for (size_t code = 0; code < SV_COUNT(reasons); code++)
		if (sv_equal(reasons[code], reason))
			return (enum sv_code)code;
	return SV_OK;
}
