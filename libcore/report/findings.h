/* All that a command has found so far. `{0}` is empty. One thread at a time uses it. */
#pragma once

#include "report/finding.h"

/* What a prominent note is about. */
enum sv_topic {
	SV_TOPIC_NONE,
	SV_TOPIC_HAND_EDIT, /* one that a deploy would overwrite */
	SV_TOPIC_SETTING,   /* of a profile or cluster, and changed */
	SV_TOPIC_CONTENTS,  /* what goes with a Namespace or CRD */
	SV_TOPIC_HOLD,      /* why a change has to wait */
};

/* A gap or a note. */
struct sv_remark {
	struct sv_place place;
	enum sv_code reason; /* SV_OK in a note */
	char *message;
	enum sv_topic topic;
};

struct sv_remarks {
	struct sv_remark *all;
	size_t count;
	json_t *seen;
};

struct sv_findings {
	struct sv_packed_finding *packed;
	size_t count;
	struct sv_remarks gaps;
	struct sv_remarks notes;
	json_t *examined; /* as keys, the clusters of which something was really read */
	json_t *counters; /* further numbers of the report's summary */
	json_t *extras;   /* further top-level keys of the report */
	json_t *limits;   /* {flag, message} of each limit that is exceeded */
	bool doubtful;    /* no flag may make the report an all-clear */
	bool unmet;       /* what was asked for did not come about: that counts as a finding */
};

#define sv_auto_findings sv_auto(sv_findings_clear) struct sv_findings

void sv_findings_clear(struct sv_findings *findings);

/* Takes over the finding's details, and copies its place. */
void sv_findings_add(struct sv_findings *findings, struct sv_finding finding);
/* Equal gaps, and equal notes, are kept once. */
void sv_findings_gap(struct sv_findings *findings, struct sv_place place,
		     const struct sv_error *err);
/* A gap that no error describes yet. */
void sv_findings_gap_format(struct sv_findings *findings, struct sv_place place, enum sv_code code,
			    const char *format, ...) SV_PRINTF(4);
/* Something to know that is neither a finding nor a gap, such as the scope of a search. */
void sv_findings_note(struct sv_findings *findings, struct sv_place place, const char *format, ...)
	SV_PRINTF(3);
void sv_findings_topic_note(struct sv_findings *findings, struct sv_place place,
			    enum sv_topic topic, const char *format, ...) SV_PRINTF(4);
/* A limit that `flag` sets is exceeded. That counts as a finding, whatever --fail-on says. */
void sv_findings_limit(struct sv_findings *findings, const char *flag, const char *format, ...)
	SV_PRINTF(3);
/* Marks the place's cluster. With no cluster examined, --allow-gaps does not apply. */
void sv_findings_examined(struct sv_findings *findings, struct sv_place place);
void sv_findings_count(struct sv_findings *findings, const char *key, json_int_t amount);
/* Takes over `value`. */
void sv_findings_set(struct sv_findings *findings, const char *key, json_t *value);

void sv_findings_adopt_gap(struct sv_findings *findings, const struct sv_remark *gap);
/* Copies the gaps and notes of `from`, and which clusters it examined. */
void sv_findings_adopt_remarks(struct sv_findings *findings, const struct sv_findings *from);
/* Moves the findings and gaps of `from` in place of its own, and adds the notes. */
void sv_findings_replace(struct sv_findings *findings, struct sv_findings *from);
/* Moves everything out of `from`. */
void sv_findings_merge(struct sv_findings *findings, struct sv_findings *from);

/* Sorts the findings, gaps and notes by place. Findings at one place stay in order. */
void sv_findings_sort(struct sv_findings *findings);
/* Its details are the caller's; its place is borrowed from `findings`. */
struct sv_finding sv_findings_get(const struct sv_findings *findings, size_t index);
void sv_findings_set_details(struct sv_findings *findings, size_t index, const json_t *details);
/* Sorts the findings, and gives each as sv_findings_get() does. */
struct sv_finding_list sv_findings_list(struct sv_findings *findings);
/* As a report lists them. */
json_t *sv_remarks_to_json(const struct sv_remarks *remarks);
