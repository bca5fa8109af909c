/* Which features the controller is asked to deploy again, and which it would not. Pure. */
#pragma once

#include "controller/gate.h"
#include "controller/resource_summary.h"
#include "judge/health/summary.h"

/* What is known about one feature of one summary. */
struct sv_redeploy_case {
	struct sv_health_facts health;
	const struct sv_summary *summary;
	const json_t *object; /* from sv_summary_object() */
	enum sv_feature feature;
	struct sv_finding_list findings;                /* of `drift` */
	const struct sv_resource_summary *agent_report; /* or NULL */
	bool force;
	/* Objects were named, and `findings` has the clean ones too: nothing else is selected. */
	bool by_object;
};

/* An open or refused repair. It has no details when there is nothing to ask for. */
struct sv_finding sv_redeploy_plan(const struct sv_redeploy_case *facts);

/*
 * For an open repair. A closed gate refuses it, unless it `may_open`: the request would stand, and
 * ship at some later time whatever the sources hold by then.
 */
void sv_redeploy_weigh_gate(struct sv_finding *repair, struct sv_gate gate, bool may_open);

/* Adds the releases that a drift report names; as in the controller, all if it names none. */
void sv_releases_add_reported(json_t *releases, const json_t *summary_object,
			      const json_t *drifted_charts);
