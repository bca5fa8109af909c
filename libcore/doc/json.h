/*
 * Reading and building jansson trees. Every reader takes NULL and values of the wrong type.
 * One thread owns a tree; a shared one is only read or json_deep_copy()'d, never incref'd.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "base/memory.h"

json_t *sv_json_walk_peek(const json_t *root, const char *const *keys);

/* sv_at(object, "spec", "replicas"): the value there, borrowed, or NULL. */
#define sv_at(root, ...) sv_json_walk_peek(root, (const char *const[]){__VA_ARGS__, NULL})
/* The string there, or "". */
#define sv_text_at(root, ...) sv_json_text_peek(sv_at(root, __VA_ARGS__))
#define sv_true_at(root, ...) json_is_true(sv_at(root, __VA_ARGS__))
#define sv_integer_at(root, ...) sv_json_integer(sv_at(root, __VA_ARGS__))

/* The loops declare `item`, and `key`; the container is evaluated once. */
#define sv_json_each(item, array)                                                                  \
	for (struct {                                                                              \
		     const json_t *all;                                                            \
		     size_t next;                                                                  \
	     } item##_loop = {(array), 0};                                                         \
	     item##_loop.all; item##_loop.all = NULL)                                              \
		for (json_t * item; (item = json_array_get(item##_loop.all, item##_loop.next++));)
#define sv_json_each_member(key, item, object)                                                     \
	for (json_t *item##_all = (json_t *)(object), *item = NULL; item##_all; item##_all = NULL) \
		for (const char *key = json_object_iter_key(json_object_iter(item##_all));         \
		     key && (item = json_object_iter_value(json_object_key_to_iter(key)), item);   \
		     key = json_object_iter_key(                                                   \
			     json_object_iter_next(item##_all, json_object_key_to_iter(key))))

__attribute__((returns_nonnull)) const char *sv_json_text_peek(const json_t *value);
/* Integers and whole reals alike; otherwise 0. */
json_int_t sv_json_integer(const json_t *value);

/* Never NULL: bytes that are not UTF-8 become U+FFFD, as in Go. */
json_t *sv_json_string(const char *text);
json_t *sv_json_bytes(const char *bytes, size_t length);
json_t *sv_json_format(const char *format, ...) SV_PRINTF(1);

/* Does nothing when `text` is NULL or empty: reports leave out keys that do not apply. */
void sv_json_set_text(json_t *object, const char *key, const char *text);
/* The member `key`, which is made first if it is absent or of another type. */
json_t *sv_json_ensure_object_peek(json_t *object, const char *key);
json_t *sv_json_ensure_array_peek(json_t *object, const char *key);

/* Deep copies. If `from` lacks the member, copy leaves `to` alone and mirror removes it there. */
void sv_json_copy_member(json_t *to, const json_t *from, const char *key);
void sv_json_mirror_member(json_t *to, const json_t *from, const char *key);

/* Whether Go would take it for unset: absent, null, false, 0, or without content. */
bool sv_json_is_zero(const json_t *value);

/* By sv_json_equal(). */
bool sv_json_has(const json_t *array, const json_t *wanted);
bool sv_json_has_text(const json_t *array, const char *text);
/* Appends `text` unless the array has it. */
void sv_json_add_unique(json_t *array, const char *text);
/* The first element whose member `key` is the string `text`. */
json_t *sv_json_find_peek(const json_t *array, const char *key, const char *text);
/* Splits at `separator`, trims each part and drops the empty ones. */
json_t *sv_json_split(const char *text, char separator);
char *sv_json_join(const json_t *texts, const char *separator);
/* An object's keys, sorted bytewise. */
json_t *sv_json_sorted_keys(const json_t *object);
/* Bytewise, for sv_json_sort(). */
int sv_json_compare_texts(const json_t *left, const json_t *right);
/* Stable. */
void sv_json_sort(json_t *array, int (*compare)(const json_t *left, const json_t *right));
/* Calls `visit` for each value in a tree that is neither an object nor an array. */
void sv_json_visit_leaves(const json_t *tree, void (*visit)(void *context, const json_t *leaf),
			  void *context);

/* Borrows from its object. */
struct sv_member {
	const char *key;
	size_t length;
	const json_t *value;
};

/* json_object_size() members to free(): as inserted, or sorted bytewise. */
struct sv_member *sv_json_members(const json_t *object);
struct sv_member *sv_json_sorted_members(const json_t *object);

/* Like json_equal(), but 1 equals 1.0 and NULL equals NULL. */
bool sv_json_equal(const json_t *left, const json_t *right);
