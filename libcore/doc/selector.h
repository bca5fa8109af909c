/* Selectors. Parse once; matching only reads, so threads can share one. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

struct sv_selector;

/* kubectl's syntax: "a=b,c!=d,e in (f,g),h notin (i),j,!k,l>1". NULL and "" are empty. */
struct sv_selector *sv_selector_parse(const char *text, struct sv_error *err);
/* From {matchLabels, matchExpressions}. NULL, null and {} are empty. */
struct sv_selector *sv_selector_from_json(const json_t *label_selector, struct sv_error *err);
void sv_selector_free(struct sv_selector *selector);
SV_DEFINE_CLEANUP(struct sv_selector, sv_selector_free)

/* An empty selector matches everything here. Sveltos takes it to match nothing: ask first. */
bool sv_selector_is_empty(const struct sv_selector *selector);
/* `labels` is an object of strings, or NULL. */
bool sv_selector_matches(const struct sv_selector *selector, const json_t *labels);
/* In kubectl's syntax, for messages and labelSelector queries. */
char *sv_selector_format(const struct sv_selector *selector);

bool sv_label_key_is_valid(const char *key);
bool sv_label_value_is_valid(const char *value);

/* The field selector for one name. */
char *sv_name_selector(const char *name);
