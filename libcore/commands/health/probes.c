#include "commands/health/probes.h"

#include "base/text.h"
#include "commands/health/rules.h"
#include "controller/status.h"
#include "judge/health/workload.h"
#include "report/quote.h"

void sv_probes_add(struct sv_probes *probes, struct sv_subject *subject, enum sv_feature feature,
		   struct sv_ref ref)
{
	sv_auto_free char *group = sv_group_of(ref.api_version);
	if (!sv_kind_has_health(group, ref.kind) && !sv_subject_rule_peek(subject, ref))
		return;
	json_t *reference = sv_ref_to_json(ref);
	*SV_APPEND(probes->all, probes->count) =
		(struct sv_probe){subject,
				  reference,
				  {.ref = sv_ref_from_json(reference), .feature = feature},
				  SV_HEALTHY};
}

void sv_probes_clear(struct sv_probes *probes)
{
	for (size_t i = 0; i < probes->count; i++) {
		sv_lookup_clear(&probes->all[i].lookup);
		sv_buffer_clear(&probes->all[i].why);
		json_decref(probes->all[i].reference);
		free(probes->all[i].pod);
	}
	free(probes->all);
}

static void judge_absent(struct sv_probe *probe)
{
	struct sv_subject *subject = probe->subject;
	const struct sv_ref *ref = &probe->lookup.ref;
	/* While a deploy runs or fails, its own cause says more than what it has yet to make. */
	if (sv_feature_state(subject->summary, subject->object, probe->lookup.feature) !=
	    SV_FEATURE_PROVISIONED)
		return;
	if (sv_equal(ref->api_version, "batch/v1")) {
		sv_health_note(&subject->health, "Job %s/%s is gone, as finished ones often are",
			       ref->namespace, ref->name);
		return;
	}
	probe->verdict = SV_UNHEALTHY;
	sv_buffer_add(&probe->why, "it was deployed, and is gone");
}

static void judge_probe(struct sv_probe *probe)
{
	const struct sv_lookup *lookup = &probe->lookup;
	const struct sv_health_rule *rule = sv_subject_rule_peek(probe->subject, lookup->ref);
	if (lookup->live && rule) {
		probe->verdict =
			sv_subject_apply_rule(probe->subject, rule, lookup->live, &probe->why);
	} else if (lookup->live) {
		probe->verdict = sv_workload_judge(
			lookup->live, sv_run_now(probe->subject->job->scan->run), &probe->why);
	} else if (sv_error_is_absence(&lookup->error)) {
		judge_absent(probe);
	} else {
		sv_auto_free char *what = sv_format("its objects of kind %s", lookup->ref.kind);
		sv_subject_unread(probe->subject, what, &lookup->error);
	}
}

static void blame(const struct sv_probe *probe, bool local)
{
	const struct sv_lookup *lookup = &probe->lookup;
	struct sv_ref ref = lookup->live ? sv_ref_of(lookup->live) : lookup->ref;
	const char *reason =
		probe->verdict == SV_UNHEALTHY ? "WorkloadUnhealthy" : "WorkloadProgressing";
	sv_auto_free char *name = sv_ref_describe(ref);
	sv_auto_free char *why =
		sv_summary_scrub(probe->subject->job->scan->renderer, probe->subject->summary,
				 lookup->live, sv_buffer_peek(&probe->why));
	json_t *cause = sv_health_cause_peek(&probe->subject->health, probe->verdict,
					     lookup->live ? reason : "WorkloadMissing", "%s%s: %s",
					     name, local ? " in the management cluster" : "", why);
	sv_json_set_text(cause, "feature", sv_feature_name_peek(lookup->feature));
	json_object_set_new(cause, "object", sv_ref_to_json(ref));
	sv_json_set_text(cause, "pod", probe->pod);
	if (!lookup->live)
		sv_cause_suggest_restoring(cause, probe->subject->summary, ref);
}

void sv_probes_judge(struct sv_probes *probes, struct sv_api *api, struct sv_locals *locals)
{
	sv_auto_free struct sv_lookup **lookups = sv_alloc(probes->count, sizeof(void *));
	for (size_t i = 0; i < probes->count; i++)
		lookups[i] = &probes->all[i].lookup;
	if (locals)
		sv_locals_find(locals, api, lookups, probes->count);
	else
		sv_live_find(api, lookups, probes->count);

	for (size_t i = 0; i < probes->count; i++)
		judge_probe(&probes->all[i]);
}

void sv_probes_blame(const struct sv_probes *probes, bool local)
{
	for (size_t i = 0; i < probes->count; i++)
		if (probes->all[i].verdict != SV_HEALTHY)
			blame(&probes->all[i], local);
}
