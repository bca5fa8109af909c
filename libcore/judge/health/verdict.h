/* The health of one binding, gathered cause by cause. */
#pragma once

#include "desired/input_hash.h"
#include "report/finding.h"

/* What else can make Sveltos deploy a feature: its sources, and a report of drift. */
struct sv_feature_inputs {
	int64_t written_at;
	const json_t *unfetched; /* a Flux source whose artifact is older than its spec, or NULL */
	enum sv_code sources_unseen; /* why one may have changed without our seeing it */
	bool drift_unseen;
	bool status_erased; /* it has been deployed, though the status has no trace of that */
	bool templated;     /* a source is a template */
	/* These two are read only to judge an edit; see uptake.h. */
	enum sv_hash_match hash;
	int64_t caught_up_at; /* the controller has answered a spec that was written then */
};

/* What is known besides the summary. Explaining a dependency needs SV_EXTENT_NEIGHBOURS. */
struct sv_health_facts {
	const struct sv_fleet *fleet;
	int64_t now;
	int64_t stuck_seconds; /* how long no progress is normal; 0: for ever */
	const json_t *quotes;  /* from sv_summary_quotes() */
	/* Of the features that are not deployed; behind a dependency, of the chain's root. */
	struct sv_feature_inputs inputs[SV_FEATURE_COUNT];
};

/* `{0}` is healthy. */
struct sv_health {
	enum sv_verdict verdict; /* none until there is a cause */
	json_t *root;   /* the cause that gave the verdict, among `causes`; NULL when healthy */
	json_t *causes; /* of {verdict, reason, message}, and maybe {feature, next, ...} */
	json_t *notes;
	json_t *unchecked;
	bool stands;    /* the verdict is on the binding as a whole, and no part changes it */
	bool yields;    /* the root is a part that rests, and any other cause replaces it */
	bool unapplied; /* the current revision is not known to have arrived */
};

#define sv_auto_health sv_auto(sv_health_clear) struct sv_health

void sv_health_clear(struct sv_health *health);

/* Adds a cause and gives it, for further keys. The first of the worst ones becomes the root. */
json_t *sv_health_cause_peek(struct sv_health *health, enum sv_verdict verdict, const char *reason,
			     const char *format, ...) SV_PRINTF(4);
/* Adds a Suspended cause for one part. Skipping what is suspended must not hide the other parts. */
json_t *sv_health_resting_peek(struct sv_health *health, const char *reason, const char *message);
void sv_health_note(struct sv_health *health, const char *format, ...) SV_PRINTF(2);
void sv_health_unchecked(struct sv_health *health, const char *format, ...) SV_PRINTF(2);

/* Says when the cause began, in Unix seconds. 0, for a time that nothing shows, says nothing. */
void sv_cause_since(json_t *cause, int64_t since);
/* Whether what has made no progress since then is stuck. Never for 0. */
bool sv_is_stuck(const struct sv_health_facts *facts, int64_t since);
/* Adds the Unhealthy cause that a Progressing one with this message becomes once it is stuck. */
json_t *sv_health_stuck_peek(struct sv_health *health, const struct sv_health_facts *facts,
			     const char *reason, const char *message);
/* Adds a cause with `since`: Progressing or, if progress is `expected` by now, a stuck one. */
json_t *sv_health_await_peek(struct sv_health *health, const struct sv_health_facts *facts,
			     int64_t since, bool expected, const char *reason, const char *format,
			     ...) SV_PRINTF(6);
/* Says that waiting will not heal the cause. */
void sv_cause_final(json_t *cause);

/* Says what the operator can do about a cause. */
void sv_cause_advise(json_t *cause, const char *format, ...) SV_PRINTF(2);

enum sv_verdict sv_health_verdict(const struct sv_health *health);
/* `all_well` is the message of a healthy finding. */
struct sv_finding sv_health_finding(const struct sv_health *health, struct sv_place place,
				    const char *all_well);

/* Whether a status condition is there and True. */
bool sv_condition_holds(const json_t *condition);
/* "Ready=False (Reason: message)" */
char *sv_condition_text(const json_t *condition);
