/* Names the objects, profiles and places of many items in few words. */
#pragma once

#include "print/output.h"

/* The items that have the field, such as "recreated". */
json_t *diff_having(const json_t *items, const char *field);
/* The items in groups, one for each object. */
json_t *diff_by_object(const json_t *items);
/* Likewise for each kind, the rare ones first. */
json_t *diff_by_kind(const json_t *items);
/* Likewise for each kind and set of clusters: each object of a row is in each of its clusters. */
json_t *diff_rows(const json_t *items);

/* "Deployment shop/web", or "60 objects". */
char *diff_subject(const json_t *items);
/* For items of one kind: "ConfigMap shop/a, shop/b and 58 more". */
char *diff_names(const json_t *items, size_t most);
/* "fleet/a, fleet/b" as for any report, or "the management cluster". */
char *diff_clusters(const struct cli_out *out, const json_t *items);
/* Both of them: "60 objects in fleet/a, fleet/b". */
char *diff_subject_in_clusters(const struct cli_out *out, const json_t *items);
/* "" for the faults of proposed objects, which have no profile. */
char *diff_profiles(const struct cli_out *out, const json_t *items);
/* "fleet/web.yaml:12" for one item, or "". */
char *diff_location(const json_t *item);
/* The same for several. */
char *diff_locations(const struct cli_out *out, const json_t *items);
