/* YAML, as sigs.k8s.io/yaml reads and writes it. JSON is YAML too. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "doc/json.h"
#include "doc/parse_rules.h"

#define SV_YAML_MAX_DEPTH 500

enum sv_yaml_numbers {
	SV_YAML_INTEGERS, /* whole numbers that fit int64 are integers, 1.0 and 1e3 too */
	SV_YAML_DOUBLES,  /* every number is a real, as after Go's Unmarshal into `any` */
};

/*
 * The first document, or JSON null if there is none. Errors start "line N: ". UTF-8 and UTF-16
 * with a byte order mark are understood.
 */
json_t *sv_yaml_parse(const char *text, size_t length, enum sv_yaml_numbers numbers,
		      struct sv_error *err);
/* An array of the documents that are not null, with SV_YAML_INTEGERS. */
json_t *sv_yaml_parse_all(const char *text, size_t length, struct sv_error *err);
/* The same under other rules. `lines`, if given, gains the first line of each. */
json_t *sv_yaml_parse_stream(const char *text, size_t length, struct sv_parse_rules rules,
			     json_t *lines, struct sv_error *err);

enum sv_yaml_style {
	SV_YAML_GO = 0,            /* the bytes of yaml.Marshal: keys sorted, long lines folded */
	SV_YAML_IN_ORDER = 1 << 0, /* keys as inserted */
	SV_YAML_UNFOLDED = 1 << 1, /* long lines stay whole */
};

/* One document, ending with a newline. Control characters are always escaped. */
void sv_yaml_write(struct sv_buffer *out, const json_t *value, unsigned style);
char *sv_yaml_dump(const json_t *value, unsigned style);
