/* Where every template of a control plane ends up, once Karmada has caught up with its objects. */
#pragma once

#include "base/map.h"
#include "karmada/policy/policies.h"

/* What Karmada has done so far. Templates are known by their sv_ref_key() throughout. */
struct sv_karmada_records {
	json_t *members;      /* Clusters by name */
	json_t *bindings;     /* by template */
	json_t *works;        /* sv_work_record() by template, then by member */
	json_t *interpreters; /* as sv_kind_is_interpreted() takes them */
};

/* What its users have written. */
struct sv_karmada_inputs {
	struct sv_policies policies;
	/* One that could not be read has only its name, labels and claim, and is sv_is_unread(). */
	json_t *templates;
	/* By key, the server's version (or null) of each template and policy that differs here. */
	json_t *edited;
};

#define SV_UNREAD "(unread)"
#define sv_is_unread(template) (sv_at(template, SV_UNREAD) != NULL)

/* One template's part of a forecast. It borrows from the records and the inputs. */
struct sv_destiny {
	const json_t *template; /* NULL when it is gone */
	const json_t *works;
	const json_t *policy; /* the one that claims it, or NULL */
	json_t *binding;      /* as it would be, or NULL */
	/* By member, its entry of the binding. One that only may get it has "candidate". */
	json_t *targets;
	const struct sv_destiny *dependent; /* the first that takes it along, or NULL */
	bool edited;
	bool overridden_anew; /* an edited override policy selects it, or did */
	bool frozen;          /* nothing makes Karmada write its Works again */
	bool preserved;       /* a member that loses it keeps its copy */
	bool needs_room;      /* as in struct sv_schedule */
	bool share_in_spec; /* of an interpreted kind: its Works show the share in spec.replicas */
	/* Sentences, or NULL. */
	char *hold;  /* what keeps a policy or an edit from arriving */
	char *open;  /* what decides the rest of its schedule */
	char *fault; /* why it cannot be scheduled */
	char *doubt; /* why its manifests are not known */
	char *unknown_dependencies;
};

struct sv_forecast {
	const struct sv_karmada_records *records;
	const struct sv_karmada_inputs *inputs;
	bool ignores_holds; /* it says what comes once each `hold` is over */
	struct sv_map destinies;
};

struct sv_forecast sv_forecast_make(const struct sv_karmada_records *records,
				    const struct sv_karmada_inputs *inputs, bool ignores_holds);
void sv_forecast_clear(struct sv_forecast *forecast);
/* Never NULL: a template that it does not know has an empty destiny. */
const struct sv_destiny *sv_forecast_peek(const struct sv_forecast *forecast, const char *key);
/* The policy that takes it to its members: its own, or else that of a dependent. Or NULL. */
const json_t *sv_destiny_policy_peek(const struct sv_destiny *destiny);
