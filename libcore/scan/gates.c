#include "scan/gates.h"

#include "base/text.h"
#include "scan/checks.h"

static void weigh(struct sv_gate *gate, const struct sv_check *check, const char *list)
{
	bool passes = !check->failure && !check->error.code && !json_array_size(check->left_out);
	if (passes || gate->closed || (gate->clause && !check->failure))
		return;
	free(gate->clause);
	gate->closed = check->failure != NULL;
	gate->clause = sv_format("%s of its %s %s", sv_text_at(check->spec, "name"), list,
				 sv_or(check->failure, "could not be run from here"));
}

struct sv_gate sv_job_gate(struct sv_job *job, const struct sv_summary *summary,
			   enum sv_feature feature, enum sv_gate_kind kind)
{
	const char *list = kind == SV_GATE_DEPLOY ? "preDeployChecks" : "preDeleteChecks";
	sv_auto_free struct sv_check *checks = NULL;
	size_t count = 0;
	int64_t script_ms = 0;
	sv_json_each(spec, sv_at(summary->spec, list))
		if (sv_feature_from_name(sv_text_at(spec, "featureID")) == feature)
			*SV_APPEND(checks, count) =
				(struct sv_check){job->scan, summary, spec, &script_ms,
						  .needs_match = kind == SV_GATE_DEPLOY};
	sv_auto_error err = {0};
	struct sv_api *api = count ? sv_client_api_peek(job->client, summary, &err) : NULL;
	if (api)
		sv_checks_run(api, checks, count);
	struct sv_gate gate = {0};
	for (size_t i = 0; i < count; i++) {
		if (!api)
			sv_error_copy(&checks[i].error, &err);
		weigh(&gate, &checks[i], list);
		sv_check_clear(&checks[i]);
	}
	return gate;
}
