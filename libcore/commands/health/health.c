#include "base/text.h"
#include "commands/health/wait.h"

#define DEFAULT_TIMEOUT_MS (5L * 60 * 1000)

static bool read_goal(struct sv_round *round, struct sv_error *err)
{
	const json_t *request = round->run->request;
	sv_auto_free char *goal =
		sv_lower(sv_at(request, "for") ? sv_text_at(request, "for") : "healthy");
	if (!sv_one_of(goal, "healthy", "applied"))
		return sv_fail(err, SV_INVALID, "--for \"%s\": write healthy or applied",
			       sv_text_at(request, "for"));
	round->for_applied = sv_equal(goal, "applied");
	round->shallow = round->for_applied || sv_true_at(request, "shallow");
	return true;
}

static bool run_health(struct sv_run *run, struct sv_error *err)
{
	sv_auto(sv_round_clear) struct sv_round round = {.run = run};
	long timeout_ms = DEFAULT_TIMEOUT_MS;
	if (!read_goal(&round, err) ||
	    !sv_request_duration(run->request, "timeout", &timeout_ms, err))
		return false;
	if (!sv_true_at(run->request, "wait")) {
		if (sv_at(run->request, "timeout"))
			return sv_fail(err, SV_INVALID,
				       "--timeout limits --wait; add --wait, or limit each request "
				       "with --request-timeout");
		return sv_round_load(&round, err) && sv_round_judge(&round, err);
	}
	if (run->access.snapshot)
		return sv_fail(err, SV_INVALID,
			       "a snapshot never changes; leave out --wait or --from");
	return sv_health_wait(&round, timeout_ms, err);
}

const struct sv_command sv_command_health = {
	.name = "health",
	.report_kind = "HealthReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_PROFILES | SV_TAKES_OBJECTS | SV_TAKES_FINDINGS,
	.options =
		(const struct sv_option[]){
			{"shallow", SV_OPTION_SWITCH},
			{"wait", SV_OPTION_SWITCH},
			{"timeout", SV_OPTION_TEXT},
			{"for", SV_OPTION_TEXT},
			{0},
		},
	.permit = SV_PERMIT_READ,
	.outcome_key = "verdict",
	.outcomes =
		(const struct sv_outcome[]){
			{"Failed", SV_FINDING},
			{"Unhealthy", SV_FINDING},
			{"Unknown", SV_FINDING},
			{"Blocked", SV_FINDING},
			{"Deleting", SV_FINDING},
			{"Suspended", SV_FINDING},
			{"Progressing", SV_FINDING},
			{"Healthy", SV_LISTED},
			{0},
		},
	.run = run_health,
};
