/* One template's own binding, as Karmada's detector and scheduler would leave it. */
#pragma once

#include "karmada/policy/policies.h"
#include "karmada/policy/records.h"

/* What the control plane's users have written. Templates are known by their sv_ref_key(). */
struct sv_karmada_inputs {
	struct sv_policies policies;
	/* One that could not be read has only its name, labels and claim, and is sv_is_unread(). */
	json_t *templates;
	/* By key, the server's version (or null) of each template and policy that differs here. */
	json_t *edited;
};

#define SV_UNREAD "(unread)"
#define sv_is_unread(template) (sv_at(template, SV_UNREAD) != NULL)

struct sv_premises {
	const struct sv_karmada_records *records;
	const struct sv_karmada_inputs *inputs;
	bool ignores_holds; /* what comes once each `hold` is over is wanted */
};

/* It borrows from its premises. */
struct sv_template_plan {
	const json_t *template; /* NULL when it is gone */
	const json_t *works;
	const json_t *policy; /* the one that claims it, or NULL */
	json_t *binding;      /* as it would be, or NULL */
	/* By member, its entry of the binding. One that only may get it has "candidate". */
	json_t *targets;
	const struct sv_template_plan *dependent; /* the first that takes it along, or NULL */
	bool edited;
	bool overridden_anew; /* an edited override policy selects it, or did */
	bool frozen;          /* nothing makes Karmada write its Works again */
	bool needs_room;      /* these three as in struct sv_schedule */
	bool keeps_shares;
	json_t *left_out;
	bool share_in_spec; /* of an interpreted kind: its Works show the share in spec.replicas */
	/* Sentences, or NULL. */
	char *hold;  /* what keeps a policy or an edit from arriving */
	char *open;  /* what decides the rest of its schedule */
	char *fault; /* why it cannot be scheduled */
	char *doubt; /* why its manifests are not known */
	char *unknown_dependencies;
};

/* Without its `targets`, and what its dependents add. */
struct sv_template_plan *sv_template_plan_new(const struct sv_premises *premises, const char *key,
					      bool overridden_anew);
void sv_template_plan_free(struct sv_template_plan *plan);
/* The policy that takes it to its members: its own, or else that of a dependent. Or NULL. */
const json_t *sv_template_plan_policy_peek(const struct sv_template_plan *plan);

/* A binding that names the template, and has nothing else as yet. */
json_t *sv_binding_for(const json_t *template);
