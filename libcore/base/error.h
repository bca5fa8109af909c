/*
 * A function that can fail takes `struct sv_error *err` last and returns false or NULL. The text
 * names the file or object, the cause and the way out. Callers branch on the code alone.
 */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

enum sv_code {
	SV_OK,
	SV_INVALID,     /* malformed input */
	SV_LIMIT,       /* input past a stated limit */
	SV_IO,          /* a local file or process, or what that had to fetch */
	SV_CANCELLED,   /* the caller asked to stop */
	SV_NOT_FOUND,   /* proof that the object is absent */
	SV_NOT_SERVED,  /* proof that the server has no such kind */
	SV_CONFLICT,    /* 409: a precondition failed, or the object exists */
	SV_REJECTED,    /* the server refuses this content */
	SV_EXPIRED,     /* 410: the resource version is too old */
	SV_UNAVAILABLE, /* a source gives nothing for now, which need not be a mistake */
	/* The rest are the reasons that a report's gaps carry. */
	SV_UNREACHABLE,
	SV_NO_ACCESS,
	SV_UNAUTHORIZED,
	SV_FORBIDDEN,
	SV_SERVER_ERROR,
	SV_SOURCE_MISSING,
	SV_RENDER_FAILED,
	SV_UNSUPPORTED,
	SV_TOOL_MISSING,
	SV_NO_REPORT,
	SV_NO_MANAGED_FIELDS,
	SV_NOT_IN_SNAPSHOT,
	SV_FIRST_REASON = SV_UNREACHABLE,
	SV_LAST_REASON = SV_NOT_IN_SNAPSHOT,
};

struct sv_error {
	enum sv_code code;
	char *text;
};

#define sv_auto_error sv_auto(sv_error_clear) struct sv_error

/* Replaces what `err` held; the arguments may point into it. */
void sv_error_set(struct sv_error *err, enum sv_code code, const char *format, ...) SV_PRINTF(3);
/* Puts "context: " before the text and keeps the code, so a 403 is a 403 three callers up. */
void sv_error_wrap(struct sv_error *err, const char *format, ...) SV_PRINTF(2);
void sv_error_copy(struct sv_error *err, const struct sv_error *from);
void sv_error_clear(struct sv_error *err);

/* For `return sv_fail(...)`. Macros, so that static analysis sees the false. */
#define sv_fail(...) (sv_error_set(__VA_ARGS__), false)
#define sv_fail_within(...) (sv_error_wrap(__VA_ARGS__), false)
#define sv_fail_from(err, cause) (sv_error_copy(err, cause), false)

/* Whether a read proved that there is no such object: it is not found, or its kind is not served.
 */
static inline bool sv_error_is_absence(const struct sv_error *err)
{
	return err->code == SV_NOT_FOUND || err->code == SV_NOT_SERVED;
}

/* The gap reason that any code comes under, and its name, such as "Forbidden". */
enum sv_code sv_code_as_reason(enum sv_code code);
const char *sv_code_reason_peek(enum sv_code code);
/* SV_OK when `reason` is not a gap reason. */
enum sv_code sv_code_from_reason(const char *reason);
