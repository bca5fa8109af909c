/* A report while it is being gathered. One thread at a time uses it. */
#pragma once

#include "base/error.h"
#include "doc/json.h"

struct sv_report;

struct sv_report *sv_report_new(void);
void sv_report_free(struct sv_report *report);
SV_DEFINE_CLEANUP(struct sv_report, sv_report_free)

/*
 * These three take over `item` or `place`, which fleet/place.h begins. An item that holds
 * "finding": false loses that key and does not raise the exit status, whatever its verdict.
 */
void sv_report_add(struct sv_report *report, json_t *item);
/* Equal gaps, and equal notes, are reported once. */
void sv_report_gap(struct sv_report *report, json_t *place, const struct sv_error *err);
/* Something to know that is neither a finding nor a gap, such as the scope of a search. */
void sv_report_note(struct sv_report *report, json_t *place, const char *format, ...) SV_PRINTF(3);

/* Says that something of this cluster was really read. Without any, --allow-gaps does not apply. */
void sv_report_examined(struct sv_report *report, const char *type, const char *cluster);
/* Adds to a number in the report's summary, such as "objects". */
void sv_report_count(struct sv_report *report, const char *key, json_int_t amount);
/* Sets a top-level key; takes over `value`. */
void sv_report_set(struct sv_report *report, const char *key, json_t *value);

/* Moves everything out of `from`. */
void sv_report_merge(struct sv_report *report, struct sv_report *from);

/* Sorts the items by cluster, profile, feature and object; equal ones stay in order. */
void sv_report_sort(struct sv_report *report);
size_t sv_report_gap_count(const struct sv_report *report);
size_t sv_report_size(const struct sv_report *report);
json_t *sv_report_item(const struct sv_report *report, size_t index);
/* {gaps: [], notes: [], summary: {clusters, ...}} and the keys that were set. */
json_t *sv_report_frame(const struct sv_report *report);
