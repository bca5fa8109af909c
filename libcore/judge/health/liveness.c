#include "judge/health/liveness.h"

#include "base/text.h"

void sv_liveness_judge(const json_t *result, struct sv_health *health)
{
	const json_t *deployment = sv_at(result, "clusterInfo");
	if (sv_starts(sv_text_at(deployment, "status"), "Failed"))
		sv_health_cause_peek(health, SV_FAILED, "DeployFailed",
				     "the check could not be set up: %s",
				     sv_text_at(deployment, "failureMessage"));
	if (!json_array_size(sv_at(result, "conditions")))
		sv_health_cause_peek(health, SV_PROGRESSING, "NoStatus", "it has no result yet");

	sv_json_each(condition, sv_at(result, "conditions")) {
		const char *type = sv_text_at(condition, "type");
		if (sv_condition_holds(condition))
			continue;
		/* The summaries' own items say why, with their sources' Secrets scrubbed. */
		const char *message = sv_starts(type, "Addons") ? "not every add-on is provisioned"
								: sv_text_at(condition, "message");
		bool failed = sv_equal(sv_text_at(condition, "status"), "False");
		sv_health_cause_peek(health, failed ? SV_UNHEALTHY : SV_UNKNOWN, "LivenessCheck",
				     "%s %s%s%s", type, failed ? "fails" : "has no verdict",
				     *message ? ": " : "", message);
	}
}
