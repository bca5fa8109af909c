/* Groups a report's entries (items, notes) by a text that is made of each. Linear in their size. */
#pragma once

#include "print/output.h"

typedef char *cli_key_maker(const json_t *entry);

/* An array of arrays, in order of first appearance. */
json_t *cli_group(const json_t *entries, cli_key_maker *key_of);
/* The same, but many groups whose keys differ only in their one cluster's name become one. */
json_t *cli_group_alike(const json_t *entries, cli_key_maker *key_of);
/* Whether the entries have different keys. */
bool cli_group_varies(const json_t *entries, cli_key_maker *key_of);

/* Orders groups, for sv_json_sort(). */
int cli_smaller_first(const json_t *left, const json_t *right);

/* Keys for the functions above. */
char *cli_cluster_key(const json_t *entry);
char *cli_message_key(const json_t *entry);
