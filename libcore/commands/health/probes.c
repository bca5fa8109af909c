#include "commands/health/probes.h"

#include "base/text.h"
#include "commands/health/rules.h"
#include "controller/status.h"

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
				  {SV_HEALTHY}};
}

void sv_probes_clear(struct sv_probes *probes)
{
	for (size_t i = 0; i < probes->count; i++) {
		sv_lookup_clear(&probes->all[i].lookup);
		sv_readiness_clear(&probes->all[i].state);
		json_decref(probes->all[i].reference);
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
	if (sv_equal(ref->api_version, "batch/v1") && sv_equal(ref->kind, "Job")) {
		sv_health_note(&subject->health, "Job %s/%s is gone, as finished ones often are",
			       ref->namespace, ref->name);
		return;
	}
	probe->state.verdict = SV_UNHEALTHY;
	/* Nothing shows when it went, only when it was last known to be there. */
	probe->state.since = sv_feature_applied_at(subject->object, probe->lookup.feature);
	sv_buffer_add(&probe->state.why, "it was deployed, and is gone");
}

static void judge_probe(struct sv_probe *probe)
{
	const struct sv_lookup *lookup = &probe->lookup;
	const struct sv_health_rule *rule = sv_subject_rule_peek(probe->subject, lookup->ref);
	sv_auto_free char *group = sv_group_of(lookup->ref.api_version);
	if (lookup->live && rule) {
		probe->state.verdict = sv_subject_apply_rule(probe->subject, rule, lookup->live,
							     &probe->state.why);
	} else if (lookup->live) {
		probe->state =
			sv_readiness_of(lookup->live, sv_run_now(probe->subject->job->scan->run));
	} else if (!rule && sv_kind_only_notes(group, lookup->ref.kind)) {
		return;
	} else if (sv_error_is_absence(&lookup->error)) {
		judge_absent(probe);
	} else {
		sv_auto_free char *what = sv_format("its objects of kind %s", lookup->ref.kind);
		sv_subject_unread(probe->subject, what, &lookup->error);
	}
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
