/* JSON text, as Go reads and writes it. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "doc/json.h"
#include "doc/parse_rules.h"

#define SV_JSON_MAX_DEPTH 1000

/* Any JSON value up to SV_MAX_WEIGHT. Strings may hold NUL; integers past int64 become reals. */
json_t *sv_json_parse(const char *text, size_t length, struct sv_error *err);
/* Without the limit of weight, for a text that we wrote, such as the report on a whole fleet. */
json_t *sv_json_parse_own(const char *text, size_t length, struct sv_error *err);
/*
 * An array of the consecutive values in a text that starts with an object; any other text is
 * SV_INVALID. `lines`, if given, gains the first line of each.
 */
json_t *sv_json_parse_stream(const char *text, size_t length, struct sv_parse_rules rules,
			     json_t *lines, struct sv_error *err);
/* Leaves the member `omitted`, if given, out of every "metadata" object, without building it. */
json_t *sv_json_parse_without(const char *text, size_t length, const char *omitted,
			      struct sv_error *err);
/* Of each object under the key `outlined` it builds only the keys, with true for their values. */
json_t *sv_json_parse_outlining(const char *text, size_t length, const char *outlined,
				struct sv_error *err);
/* For a read-only tree: every {} is one shared value, which saves much in managedFields. */
json_t *sv_json_parse_compact(const char *text, size_t length, struct sv_error *err);
/* The value that `keys` lead to, or NULL. The rest of the text is neither built nor checked. */
json_t *sv_json_pick(const char *text, size_t length, const char *const *keys);

enum sv_json_style {
	SV_JSON_GO = 0,            /* encoding/json's bytes: compact, sorted, HTML-escaped */
	SV_JSON_IN_ORDER = 1 << 0, /* keys as inserted */
	SV_JSON_RAW_HTML = 1 << 1, /* < > & as they are */
	SV_JSON_INDENTED = 1 << 2, /* two spaces */
	SV_JSON_INERT = 1 << 3,    /* also escape DEL, C1 and bidirectional controls */
	SV_JSON_PLAIN = SV_JSON_IN_ORDER | SV_JSON_RAW_HTML,
};

void sv_json_write(struct sv_buffer *out, const json_t *value, unsigned style);
char *sv_json_dump(const json_t *value, unsigned style);
