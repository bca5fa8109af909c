/* One item of a report. */
#pragma once

#include "report/place.h"

struct sv_finding {
	struct sv_place place;
	enum sv_verdict verdict;
	json_t *details;      /* the item's other keys, masked already; the finding owns them */
	enum sv_verdict also; /* a second verdict, which no --accept entry covers */
	enum sv_code gap;     /* if it has no verdict: the gap whose reason is shown in its place */
	bool accepted;
	bool excused; /* it does not raise the exit status, whatever its verdict */
};

#define sv_auto_finding sv_auto(sv_finding_clear) struct sv_finding

void sv_finding_clear(struct sv_finding *finding);
/* A second reference to the same details, for a function that takes a finding over. */
struct sv_finding sv_finding_share(const struct sv_finding *finding);
/* Adds to the "notes" among its details, unless that one is there already. */
void sv_details_note(json_t *details, const char *format, ...) SV_PRINTF(2);
/* Gives a change its verdict, and the "outcome" that explains it. Until then the change is open. */
void sv_finding_settle(struct sv_finding *change, enum sv_verdict verdict, const char *format, ...)
	SV_PRINTF(3);
/* "" when it has neither a verdict nor a gap. */
const char *sv_finding_verdict_peek(const struct sv_finding *finding);
/* Equal for the findings about one object, whatever its version. */
char *sv_finding_key(const struct sv_finding *finding);
/* The item, which shares values with the finding. */
json_t *sv_finding_to_json(const struct sv_finding *finding, const char *verdict_key);

/* In the order of a report. */
struct sv_finding_list {
	struct sv_finding *all;
	size_t count;
};

#define sv_auto_finding_list sv_auto(sv_finding_list_clear) struct sv_finding_list
#define sv_each_finding(finding, list)                                                             \
	for (struct sv_finding *finding = (list).all;                                              \
	     finding && finding < (list).all + (list).count; finding++)

void sv_finding_list_clear(struct sv_finding_list *list);
/* The part of the list that is at `place`. */
struct sv_finding_list sv_finding_list_at_peek(struct sv_finding_list list, struct sv_place place,
					       enum sv_depth depth);
