#include "judge/stale/removal.h"

#include "base/text.h"
#include "controller/compat/deploys.h"
#include "controller/holds.h"
#include "judge/health/causes.h"
#include "judge/stale/leftover.h"

#define ONLY_ON_DEPLOYS (SV_HOLD_DEPENDENCY | SV_HOLD_FAILING | SV_HOLD_ONE_TIME)

char *sv_removal_awaited_dependents(const struct sv_summary *summary)
{
	if (!summary->deleting || !sv_compat_waits_for_dependents(summary->cluster))
		return NULL;
	sv_auto_free char *dependents = sv_dependency_dependents(summary);
	return *dependents ? sv_copy(dependents) : NULL;
}

void sv_removal_predict(json_t *item, struct sv_removal removal, const char *when)
{
	const struct sv_summary *summary = removal.summary;
	unsigned holds = removal.holds & ~SV_HOLD_DELETING;
	if (summary->deleting)
		holds &= ~ONLY_ON_DEPLOYS;
	const char *hold = sv_holds_clause_peek(holds & ~SV_HOLD_FAILING);
	const char *check = removal.gate ? removal.gate->clause : NULL;
	sv_auto_free char *dependents = sv_removal_awaited_dependents(summary);
	if (summary->deleting)
		when = "as its profile is withdrawn";
	if (hold)
		sv_leftover_removal(item, false, "not while %s", hold);
	else if (summary->deleting && sv_spec_leaves_policies(summary->spec))
		sv_leftover_removal(item, false, "LeavePolicies will keep it");
	else if (dependents)
		sv_leftover_removal(item, false, "not while its profile is needed by %s",
				    dependents);
	else if (check && removal.gate->closed)
		sv_leftover_removal(item, false, "not while %s", check);
	else if (holds & SV_HOLD_FAILING)
		sv_leftover_removal(item, false,
				    "not until a deploy succeeds, and they are failing");
	else
		sv_leftover_removal(item, true, "%s%s%s", when,
				    check ? "; that waits for checks, and " : "", sv_or(check, ""));
}
