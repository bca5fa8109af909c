/* JSON Pointers (RFC 6901). "" is the whole document. */
#pragma once

#include "base/buffer.h"
#include "doc/json.h"

/* Appends "/" and the escaped key. */
void sv_pointer_add(struct sv_buffer *pointer, const char *key);
void sv_pointer_add_index(struct sv_buffer *pointer, size_t index);
/* The unescaped steps as an array of strings; NULL unless `pointer` is "" or starts with "/". */
json_t *sv_pointer_split(const char *pointer);
/* Whether `step` is a list index, in digits. */
bool sv_pointer_index(const char *step, size_t *index);

/* The member or element that one unescaped step names. */
json_t *sv_pointer_step_peek(const json_t *container, const char *step);
/* What holds the last of `steps`, which `*last` then borrows. NULL for no steps. */
json_t *sv_pointer_parent_peek(const json_t *root, const json_t *steps, const char **last);
json_t *sv_pointer_peek(const json_t *root, const char *pointer);
/* Whether there was something to remove. */
bool sv_pointer_remove(json_t *root, const char *pointer);
/* Whether `pointer` is `ancestor` or lies below it. */
bool sv_pointer_within(const char *pointer, const char *ancestor);
