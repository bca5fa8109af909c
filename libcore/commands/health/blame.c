/* The causes and notes that live objects give their summaries. */
#include "base/text.h"
#include "commands/health/probes.h"
#include "desired/search.h"
#include "desired/source/secret_values.h"
#include "doc/prose/phrases.h"
#include "judge/health/suggest.h"
#include "report/quote.h"

#define MOST_KINDS_NAMED 4
#define MOST_NOTES 5

static struct sv_ref ref_of(const struct sv_probe *probe)
{
	return probe->lookup.live ? sv_ref_of(probe->lookup.live) : probe->lookup.ref;
}

/* An operator or an Event may quote a Secret that no source holds, such as a chart's own. */
static struct sv_secrets *deployed_secrets(const struct sv_subject *subject)
{
	struct sv_secrets *secrets =
		subject->job->scan->options.show_secrets ? NULL : sv_secrets_new();
	for (enum sv_feature feature = 0; secrets && feature < SV_FEATURE_COUNT; feature++)
		if (subject->desired[feature])
			sv_secrets_merge(secrets,
					 sv_desired_secrets_peek(subject->desired[feature]));
	return secrets;
}

/* `*deployed` is made when it is first needed. */
static char *describe(const struct sv_probe *probe, bool local, struct sv_secrets **deployed)
{
	sv_auto_free char *name = sv_ref_describe(ref_of(probe));
	sv_auto_free char *why =
		sv_summary_scrub(probe->subject->job->scan->renderer, probe->subject->summary,
				 probe->lookup.live, sv_buffer_peek(&probe->state.why));
	if (!*deployed)
		*deployed = deployed_secrets(probe->subject);
	sv_secrets_spare_references(*deployed, probe->lookup.live);
	sv_auto_free char *shown = sv_secrets_scrub_text(*deployed, why);
	return sv_format("%s%s: %s", name, local ? " in the management cluster" : "", shown);
}

static void suggest(json_t *cause, const struct sv_probe *probe, bool local)
{
	const struct sv_readiness *state = &probe->state;
	const struct sv_subject *subject = probe->subject;
	if (!probe->lookup.live) {
		sv_cause_suggest_restoring(cause, subject->summary, ref_of(probe));
	} else if (state->container && !subject->job->scan->options.logs) {
		sv_suggest_own(cause, "health --logs", subject->summary);
	} else {
		/* The object's name is the same on every cluster, and a pod's is not. */
		bool pod_tells = state->pod && !state->container;
		sv_suggest_kubectl(cause, "describe",
				   pod_tells ? sv_ref_of(state->pod) : ref_of(probe));
		if (!local)
			sv_cause_advise(cause,
					"describe it, with the managed cluster's kubeconfig");
	}
}

static json_t *add_cause(const struct sv_probe *probe, const struct sv_health_facts *facts,
			 const char *message)
{
	const struct sv_readiness *state = &probe->state;
	struct sv_health *health = &probe->subject->health;
	if (state->verdict == SV_SUSPENDED)
		return sv_health_resting_peek(health, "WorkloadSuspended", message);
	if (state->verdict != SV_PROGRESSING)
		return sv_health_cause_peek(health, state->verdict,
					    probe->lookup.live ? "WorkloadUnhealthy"
							       : "WorkloadMissing",
					    "%s", message);
	bool stuck = state->patience != SV_NEVER_STUCK && sv_is_stuck(facts, state->since);
	return sv_health_await_peek(health, facts, state->since, stuck,
				    stuck ? "WorkloadStuck" : "WorkloadProgressing", "%s", message);
}

static void blame(const struct sv_probe *probe, const struct sv_health_facts *facts, bool local,
		  const char *message)
{
	const struct sv_readiness *state = &probe->state;
	json_t *cause = add_cause(probe, facts, message);
	sv_cause_since(cause, state->since);
	if (state->final && state->verdict == SV_UNHEALTHY)
		sv_cause_final(cause);
	sv_json_set_text(cause, "feature", sv_feature_name_peek(probe->lookup.feature));
	json_object_set_new(cause, "object", sv_ref_to_json(ref_of(probe)));
	sv_json_set_text(cause, "deploymentType", local ? "Local" : "");
	sv_json_set_text(cause, "pod", sv_object_name(state->pod));
	sv_json_set_text(cause, "container", state->container);
	suggest(cause, probe, local);
	if (!sv_readiness_may_be_stuck(state, probe->lookup.live, facts))
		return;
	sv_auto_free char *name = sv_ref_describe(ref_of(probe));
	sv_health_unchecked(&probe->subject->health,
			    "whether %s is stuck: its status was just written, and does not say "
			    "since when it has been so",
			    name);
}

/* One line, which is the same on each cluster. A kind is what the config file gives a rule. */
static void list_unexplained(struct sv_health *health, const json_t *by_kind, const char *why)
{
	json_auto_t *kinds = sv_json_sorted_keys(by_kind);
	json_auto_t *names = json_array();
	sv_json_each(kind, kinds) {
		const json_t *objects = sv_at(by_kind, json_string_value(kind));
		sv_auto_free char *some = sv_phrase_some(objects, 1, ", ");
		json_array_append_new(names, sv_json_string(some));
	}
	sv_auto_free char *text = sv_phrase_some(names, MOST_KINDS_NAMED, "; ");
	if (json_array_size(names))
		sv_health_unchecked(health, "the status of %s, which %s", text, why);
}

/* They are all of one subject. */
static void blame_subject(struct sv_probe *probes, size_t count, bool local)
{
	struct sv_health *health = &probes->subject->health;
	const struct sv_health_facts facts = sv_health_facts_of(probes->subject->job->scan);
	json_auto_t *unread = json_object();
	json_auto_t *absent = json_object();
	sv_auto(sv_secrets_freep) struct sv_secrets *deployed = NULL;
	size_t notes = 0;
	for (struct sv_probe *probe = probes; probe < probes + count; probe++) {
		sv_readiness_settle(&probe->state, probe->lookup.live, &facts);
		if (probe->state.verdict != SV_HEALTHY) {
			sv_auto_free char *message = describe(probe, local, &deployed);
			blame(probe, &facts, local, message);
		} else if (probe->state.unexplained) {
			sv_auto_free char *name = sv_ref_describe(ref_of(probe));
			json_t *list =
				probe->state.unexplained == SV_STATUS_ABSENT ? absent : unread;
			json_array_append_new(sv_json_ensure_array_peek(list, ref_of(probe).kind),
					      sv_json_string(name));
		} else if (probe->state.why.length && notes++ < MOST_NOTES) {
			sv_auto_free char *note = describe(probe, local, &deployed);
			sv_health_note(health, "%s", note);
		}
	}
	if (notes > MOST_NOTES)
		sv_health_note(health, "%zu more of its objects have such a note",
			       notes - MOST_NOTES);
	list_unexplained(health, unread, "no rule explains");
	list_unexplained(health, absent, "no operator has written");
}

void sv_probes_blame(struct sv_probes *probes, bool local)
{
	for (size_t first = 0, end = 0; first < probes->count; first = end) {
		while (end < probes->count &&
		       probes->all[end].subject == probes->all[first].subject)
			end++;
		blame_subject(&probes->all[first], end - first, local);
	}
}
