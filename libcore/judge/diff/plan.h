/* What deploying again would do on one cluster: a step for each object and release. Pure. */
#pragma once

#include "base/map.h"
#include "fleet/identity.h"
#include "judge/diff/intent.h"

struct sv_step {
	const struct sv_intent *intent;
	enum sv_feature feature;
	json_t *name; /* {apiVersion, kind, namespace, name} */
	bool local;
	bool removes;                   /* the profile no longer wants it; otherwise it claims it */
	bool whole_release;             /* it stands for `release`, and for no object */
	const struct sv_wanted *wanted; /* NULL for a removal or a whole release */
	const struct sv_wanted_release *release; /* NULL unless Helm's */
	const json_t *stored;                    /* the object in Helm's stored manifest, or NULL */
	json_t *live;                            /* NULL when absent; may be metadata alone */
	struct sv_step *next_namesake;           /* of another profile or feature */

	enum sv_verdict action; /* none when it is not known, or not this profile's to do */
	json_t *body;           /* as Sveltos would send it */
	json_t *patch;          /* what its dry run sends in place of that, or NULL */
	json_t *after;          /* as it would then be; NULL when it would be as it is */
	bool needs_dry_run;     /* only the server can tell for sure */
	bool by_server;
	bool recreated;   /* an update by force, which deletes it first */
	bool fails_check; /* a pre-deploy or pre-delete check holds it back */
	bool let_loose;   /* it waited for a hold that the proposal lifts */
	/* The profile that deletes it first. `live` is then NULL, as it will be. */
	const struct sv_intent *awaits;
	char *message;
	json_t *notes;
	struct sv_error gap;
};

struct sv_plan {
	struct sv_intents intents;
	struct sv_step **steps; /* in the order of deployment */
	size_t count;
	struct sv_map namesakes; /* the first step for each object */
};

void sv_plan_clear(struct sv_plan *plan);

struct sv_step *sv_plan_add(struct sv_plan *plan, const struct sv_intent *intent,
			    enum sv_feature feature, struct sv_ref ref, bool local);
/* Adds the steps for what a rendered feature wants, and for what its Helm upgrades drop. */
void sv_plan_add_part(struct sv_plan *plan, const struct sv_intent *intent,
		      const struct sv_part *part);
/* Adds the steps that uninstall a release. Those of objects wait for their `live`. */
void sv_plan_add_uninstall(struct sv_plan *plan, const struct sv_intent *intent,
			   const struct sv_wanted_release *release);

/* The first of the steps for an object; follow next_namesake. */
struct sv_step *sv_plan_namesakes_peek(const struct sv_plan *plan, struct sv_ref ref, bool local);
/* The step of the intent's profile for an object. The intent may be another plan's. */
struct sv_step *sv_plan_step_peek(const struct sv_plan *plan, const struct sv_intent *intent,
				  enum sv_feature feature, struct sv_ref ref, bool local);

struct sv_ref sv_step_ref(const struct sv_step *step);
void sv_step_conclude(struct sv_step *step, enum sv_verdict action, const char *format, ...)
	SV_PRINTF(3);
void sv_step_note(struct sv_step *step, const char *format, ...) SV_PRINTF(2);
/* Takes what a lookup found. Its failure is the step's gap. */
void sv_step_take_live(struct sv_step *step, const struct sv_lookup *found);
/* Whether it creates, updates or deletes. */
bool sv_step_changes(const struct sv_step *step);

/* For each intent, whether one of its steps would fail or conflict. To free(). */
bool *sv_plan_failures(const struct sv_plan *plan);

/* Decides each step from what has been read: conflicts, moves and local predictions. */
void sv_plan_judge(struct sv_plan *plan);
/* Whether profiles that were not rendered could have a say in the plan. */
bool sv_plan_is_contested(const struct sv_plan *plan);
/* After the dry runs: a feature that fails stops there, and prunes nothing. */
void sv_plan_settle(struct sv_plan *plan);
