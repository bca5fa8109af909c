/* The Go values that a template can meet. Their types decide how they print and compare. */
#pragma once

#include "template/go/runtime.h"

enum sv_go_kind {
	SV_GO_NIL,
	SV_GO_BOOL,
	SV_GO_INT,
	SV_GO_INT64,
	SV_GO_UINT8,
	SV_GO_UINT64,
	SV_GO_FLOAT,
	SV_GO_COMPLEX,
	SV_GO_STRING,
	SV_GO_LIST,
	SV_GO_MAP,
	SV_GO_STRUCT,
	SV_GO_OPAQUE,
};

/* Integers with a type of their own. */
enum sv_go_named {
	SV_GO_UNNAMED,
	SV_GO_MONTH,
	SV_GO_WEEKDAY,
	SV_GO_DURATION,
	SV_GO_UINT32, /* only ever a literal, on its way to a parameter */
};

struct sv_value {
	enum sv_go_kind kind : 8;
	enum sv_go_kind element : 8; /* of a list or map; SV_GO_NIL stands for interface {} */
	enum sv_go_named named : 8;
	bool is_nil : 1;    /* a nil list or map: empty, but null in JSON */
	bool boxed : 1;     /* a nil straight out of a container, which no typed parameter takes */
	bool unordered : 1; /* a list in the random order of a Go map */
	union {
		bool truth;
		int64_t integer;
		double real;
		struct {
			double real, imaginary;
		} pair;
		struct sv_slice text;
		struct {
			struct sv_value *items;
			size_t count;
		};
		struct sv_go_map *map;
		const struct sv_struct *structure;
		struct {
			const struct sv_opaque_type *type;
			const void *state;
		} opaque;
	};
};

struct sv_entry {
	struct sv_slice key;
	struct sv_value value;
};

struct sv_entries {
	const struct sv_entry *all;
	size_t count;
};

struct sv_struct {
	const char *type_name;
	bool by_pointer;
	struct sv_entries fields;
};

/* A library's type, known by its String() and its methods: times and versions. */
struct sv_opaque_type {
	const char *name; /* a pointer's starts with a star */
	bool (*equal)(const void *left, const void *right);
	void (*write)(struct sv_go_writer *out, const void *state);
	void (*write_json)(struct sv_go_writer *out, const void *state);
	const struct sv_function *methods; /* NULL for those of package time */
};

#define SV_NIL ((struct sv_value){.kind = SV_GO_NIL})
#define sv_bool(value) ((struct sv_value){.kind = SV_GO_BOOL, .truth = (value)})
#define sv_int(value) ((struct sv_value){.kind = SV_GO_INT, .integer = (int64_t)(value)})
#define sv_int64(value) ((struct sv_value){.kind = SV_GO_INT64, .integer = (int64_t)(value)})
#define sv_float(value) ((struct sv_value){.kind = SV_GO_FLOAT, .real = (value)})
#define sv_string(slice) ((struct sv_value){.kind = SV_GO_STRING, .text = (slice)})
#define sv_literal(text) sv_string(sv_slice_of(text))
#define sv_written(writer) sv_string(sv_go_writer_finish(writer))

static inline bool sv_value_is_integer(struct sv_value value)
{
	return value.kind >= SV_GO_INT && value.kind <= SV_GO_UINT64;
}

/* As %T prints it. */
const char *sv_value_type_peek(struct sv_value value);
/* As reflect.Kind prints it. */
const char *sv_value_kind_peek(struct sv_value value);
/* What `if` makes of it. */
bool sv_value_truth(struct sv_go *go, struct sv_value value);
/* reflect.DeepEqual */
bool sv_value_equal(struct sv_go *go, struct sv_value left, struct sv_value right);
struct sv_value sv_value_deep_copy(struct sv_go *go, struct sv_value value);
/* Raises a doubt for a list whose order is random in the controller. */
void sv_value_need_order(struct sv_go *go, struct sv_value value);

struct sv_value sv_go_list_new(enum sv_go_kind element);
struct sv_value sv_go_list_nil(enum sv_go_kind element);
/* Lists that share items with `list` stay as they are; adding again and again is linear. */
void sv_go_list_add(struct sv_go *go, struct sv_value *list, struct sv_value item);
/* A new list of the items from `start` up to `end`. */
struct sv_value sv_go_list_part(struct sv_go *go, struct sv_value list, size_t start, size_t end);

/* Maps have string keys and are shared by reference. */
struct sv_value sv_go_map_new(struct sv_go *go, enum sv_go_kind element);
struct sv_value sv_go_map_nil(struct sv_go *go, enum sv_go_kind element);
typedef void sv_go_map_loader(struct sv_go *go, struct sv_value map, const json_t *object);
/* A map that `load` fills from `object` when it is first used. */
struct sv_value sv_go_map_lazy(struct sv_go *go, const json_t *object, sv_go_map_loader *load);
size_t sv_go_map_count(struct sv_go *go, struct sv_value map);
/* NULL if absent. */
const struct sv_value *sv_go_map_find(struct sv_go *go, struct sv_value map, struct sv_slice key);
void sv_go_map_set(struct sv_go *go, struct sv_value map, struct sv_slice key,
		   struct sv_value value);
void sv_go_map_remove(struct sv_go *go, struct sv_value map, struct sv_slice key);
/* Takes back what was done, since sv_go_try() began, to the maps that were there before. */
void sv_go_map_undo(struct sv_go *go);
/* Sorted by key, and untouched by later changes. */
struct sv_entries sv_go_map_entries(struct sv_go *go, struct sv_value map);
