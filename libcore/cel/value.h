/*
 * CEL's values. They live in a `struct sv_go`, or borrow from the JSON that they came from. An
 * error is a value too, since && and || may outweigh it; only what ends the run is raised.
 */
#pragma once

#include "template/go/time.h"

/* Of a rule's syntax, its types and the values that it compares. cel-go refuses from 250. */
#define SV_CEL_MAX_DEPTH 200

/* Each is the letter by which the library's signatures name it. */
enum sv_cel_kind {
	SV_CEL_ERROR = '!',
	SV_CEL_NULL = 'n',
	SV_CEL_BOOL = 'b',
	SV_CEL_INT = 'i',
	SV_CEL_UINT = 'u',
	SV_CEL_DOUBLE = 'd',
	SV_CEL_STRING = 's',
	SV_CEL_BYTES = 'y',
	SV_CEL_TIMESTAMP = 't',
	SV_CEL_DURATION = 'p',
	SV_CEL_LIST = 'l',
	SV_CEL_MAP = 'm',
	SV_CEL_TYPE = 'k',
	/* Of types alone. */
	SV_CEL_DYN = '?',
	SV_CEL_UNSETTLED = '_',
};

struct sv_cel_value {
	enum sv_cel_kind kind;
	bool shuffled; /* a list made from a map, whose order Go leaves to chance */
	union {
		bool truth;
		int64_t integer; /* also a duration, in nanoseconds */
		uint64_t natural;
		double real;
		struct sv_slice text; /* also of bytes and errors */
		const struct sv_time *time;
		enum sv_cel_kind type;
		/* Either JSON or items, which in a map are each key followed by its value. */
		struct {
			size_t count;
			const json_t *json;
			const struct sv_cel_value *items;
		};
	};
};

struct sv_cel_run {
	struct sv_go *go;
	/* The variables have types that their JSON does not show: times, sets, whole doubles. */
	bool has_schema;
};

#define sv_cel_bool(value) ((struct sv_cel_value){SV_CEL_BOOL, .truth = (value)})
#define sv_cel_int(value) ((struct sv_cel_value){SV_CEL_INT, .integer = (value)})
#define sv_cel_uint(value) ((struct sv_cel_value){SV_CEL_UINT, .natural = (value)})
#define sv_cel_double(value) ((struct sv_cel_value){SV_CEL_DOUBLE, .real = (value)})
#define sv_cel_string(value) ((struct sv_cel_value){SV_CEL_STRING, .text = (value)})
#define sv_cel_duration(value) ((struct sv_cel_value){SV_CEL_DURATION, .integer = (value)})
/* `literal` outlives the run. */
#define sv_cel_error(literal) ((struct sv_cel_value){SV_CEL_ERROR, .text = sv_slice_of(literal)})

const char *sv_cel_kind_name_peek(enum sv_cel_kind kind);
struct sv_cel_value sv_cel_from_json(const json_t *json);
/* The error for an operation that these operands do not have. */
struct sv_cel_value sv_cel_mismatch(struct sv_cel_run *run, struct sv_slice operation,
				    const struct sv_cel_value *operands, size_t count);

struct sv_cel_value sv_cel_item(struct sv_cel_value list, size_t index);
/* A map's keys, as a list. */
struct sv_cel_value sv_cel_keys(struct sv_cel_run *run, struct sv_cel_value map);

/* As sv_go_enter(), within SV_CEL_MAX_DEPTH. */
void sv_cel_enter(struct sv_go *go);
/* Ends the run as unsupported if a schema could give the operation at hand another meaning. */
void sv_cel_need_plain_types(struct sv_cel_run *run);
/* The same if the order of this list is left to chance. */
void sv_cel_need_order(struct sv_cel_run *run, struct sv_cel_value list);
