#include "commands/diff/foresight.h"

#include "base/text.h"
#include "desired/proposal/shape.h"
#include "doc/json_text.h"
#include "judge/diff/refusal.h"
#include "patch/list_keys.h"

#define ADMISSION_ANY_VERSION "admissionregistration.k8s.io/"

/* A step that no server has judged. */
struct suspect {
	struct sv_step *step;
	struct sv_api *api;
	const json_t *planned; /* its CRD, if the plan changes that */
	char *crd_name;        /* else the name of that, if it has one */
};

struct sv_api *sv_step_api_peek(const struct sv_step *step, const struct sv_diff_job *diff)
{
	return step->local ? sv_client_management_peek(diff->job->client)
			   : step->intent->parts[step->feature]->api;
}

/* In diff->schemas, where null stands for what could not be read. */
static char *key_of(const struct suspect *suspect, const char *name)
{
	return sv_format("%p %s", (const void *)suspect->api, name);
}

static void keep(struct sv_diff_job *diff, const char *key, json_t *value)
{
	json_object_set_new_nocheck(diff->schemas, key, value ? value : json_null());
}

static const json_t *kept_peek(const struct sv_diff_job *diff, const char *key)
{
	const json_t *value = sv_at(diff->schemas, key);
	return json_is_null(value) ? NULL : value;
}

static bool is_built_in(const struct sv_step *step)
{
	sv_auto_free char *group = sv_group_of(sv_step_ref(step).api_version);
	return sv_group_is_built_in(group);
}

static char *crd_name_of(struct sv_api *api, const struct sv_step *step)
{
	struct sv_ref ref = sv_step_ref(step);
	sv_auto_error ignored = {0};
	const struct sv_kind *kind =
		is_built_in(step) ? NULL
				  : sv_api_kind_peek(api, ref.api_version, ref.kind, &ignored);
	return kind ? sv_format("%s.%s", kind->resource, kind->group) : NULL;
}

/* One batch for the suspects that share the connection of the first. */
static void read_crds(struct sv_diff_job *diff, const struct suspect *first, size_t count)
{
	sv_auto_free struct sv_call *calls = NULL;
	size_t call_count = 0;
	for (size_t i = 0; i < count; i++) {
		if (first[i].api != first->api || !first[i].crd_name)
			continue;
		sv_auto_free char *key = key_of(first, first[i].crd_name);
		if (!sv_at(diff->schemas, key))
			SV_APPEND(calls, call_count)->ref =
				(struct sv_ref){"apiextensions.k8s.io/v1",
						"CustomResourceDefinition", "", first[i].crd_name};
		keep(diff, key, json_incref(sv_at(diff->schemas, key)));
	}
	sv_api_call(first->api, calls, call_count);
	for (size_t i = 0; i < call_count; i++) {
		sv_auto_free char *key = key_of(first, calls[i].ref.name);
		keep(diff, key, calls[i].error.code ? NULL : json_incref(calls[i].reply));
		sv_call_clear(&calls[i]);
	}
}

static const json_t *crd_peek(struct sv_diff_job *diff, const struct suspect *suspect,
			      size_t remaining)
{
	if (!suspect->crd_name)
		return suspect->planned;
	sv_auto_free char *key = key_of(suspect, suspect->crd_name);
	if (!sv_at(diff->schemas, key))
		read_crds(diff, suspect, remaining);
	return kept_peek(diff, key);
}

static json_t *read_components(struct sv_api *api, const char *api_version)
{
	static const char *const keys[] = {"components", "schemas", NULL};
	sv_auto_free char *path = sv_format("/openapi/v3/%s/%s",
					    strchr(api_version, '/') ? "apis" : "api", api_version);
	sv_auto_buffer body = {0};
	sv_auto_error ignored = {0};
	if (!sv_api_fetch(api, path, &body, &ignored))
		return NULL;
	return sv_json_pick(sv_buffer_peek(&body), body.length, keys);
}

static const json_t *shape_peek(struct sv_diff_job *diff, const struct suspect *suspect)
{
	struct sv_ref ref = sv_step_ref(suspect->step);
	sv_auto_free char *document = key_of(suspect, ref.api_version);
	sv_auto_free char *key = sv_format("%s %s", document, ref.kind);
	if (!sv_at(diff->schemas, document))
		keep(diff, document, read_components(suspect->api, ref.api_version));
	if (!sv_at(diff->schemas, key))
		keep(diff, key, sv_shape_of_kind(kept_peek(diff, document), ref));
	return kept_peek(diff, key);
}

/* An OpenAPI document is large, so it is read only for a field that may be wrong. */
static bool needs_shape(const struct suspect *suspect)
{
	const struct sv_step *step = suspect->step;
	return suspect->api && is_built_in(step) && !step->wanted->unserved &&
	       !sv_object_is_data(step->body) && sv_step_is_applied(step) &&
	       !sv_step_keeps_shape(step);
}

static json_t *read_mutators(struct sv_api *api)
{
	struct sv_list lists[] = {{ADMISSION_ANY_VERSION, "MutatingWebhookConfiguration"},
				  {ADMISSION_ANY_VERSION, "MutatingAdmissionPolicy"}};
	sv_api_list(api, lists, SV_COUNT(lists));
	json_auto_t *mutators = json_array();
	bool known = !lists[0].error.code;
	for (size_t i = 0; i < SV_COUNT(lists); i++) {
		known &= !lists[i].error.code || lists[i].error.code == SV_NOT_SERVED;
		json_array_extend(mutators, lists[i].items);
		sv_list_clear(&lists[i]);
	}
	return known ? json_incref(mutators) : NULL;
}

static enum sv_mutation mutation_of(struct sv_diff_job *diff, const struct suspect *suspect,
				    const json_t *crd)
{
	/* The webhook of a new CRD may come with it. */
	if (!suspect->api || suspect->step->wanted->unserved)
		return SV_MUTATION_UNKNOWN;
	sv_auto_free char *key = key_of(suspect, "mutators");
	if (!sv_at(diff->schemas, key))
		keep(diff, key, read_mutators(suspect->api));
	return sv_mutation_of(kept_peek(diff, key), crd);
}

static void examine(struct sv_diff_job *diff, const struct suspect *suspect, size_t remaining)
{
	struct sv_step *step = suspect->step;
	json_auto_t *faults = json_array();
	json_auto_t *mendable = json_array();
	if (sv_step_changes(step))
		sv_refusal_check_syntax(step, faults);
	const json_t *crd = crd_peek(diff, suspect, remaining);
	if (crd)
		sv_refusal_check_crd(step, crd, faults, mendable);
	else if (!json_array_size(faults) && needs_shape(suspect))
		sv_refusal_check_shape(step, shape_peek(diff, suspect), faults);
	if (json_array_size(mendable))
		sv_refusal_settle(mutation_of(diff, suspect, crd), mendable, faults);
	sv_refusal_conclude(step, faults, mendable,
			    step->wanted->origin->secret && !diff->job->scan->options.show_secrets);
}

/* What deploys a CRD applies all of its other objects again, changed or not. */
static bool is_sent_with(const struct sv_step *step, const struct sv_step *definition)
{
	return step->action == SV_NO_ACTION && !step->message && definition &&
	       definition->intent == step->intent && definition->feature == step->feature &&
	       definition->release == step->release;
}

static bool is_suspect(const struct sv_diff_job *diff, const struct sv_step *step,
		       const struct sv_step *definition)
{
	/* A snapshot may hold stand-ins for secret values. */
	bool withheld =
		diff->job->scan->access.snapshot && (sv_object_is(step->body, "", "Secret") ||
						     (step->release && step->release->guessed));
	return !withheld &&
	       (!definition || (sv_step_changes(definition) && definition->local == step->local)) &&
	       (sv_step_changes(step) || is_sent_with(step, definition));
}

void sv_foresee_refusals(struct sv_plan *plan, const struct sv_prospects *prospects,
			 struct sv_diff_job *diff)
{
	for (size_t i = 0; i < plan->count; i++)
		if (plan->steps[i]->intent->summary->selected)
			sv_answer_foresee(plan->steps[i]);
	sv_auto_free struct suspect *suspects = NULL;
	size_t count = 0;
	for (size_t i = 0; i < plan->count; i++) {
		struct sv_step *step = plan->steps[i];
		if (!step->intent->summary->selected || !step->body || step->by_server)
			continue;
		const struct sv_step *definition = sv_prospects_definition_peek(prospects, step);
		if (!is_suspect(diff, step, definition))
			continue;
		bool unseen = prospects->cluster_unseen && !step->local;
		struct sv_api *api = unseen ? NULL : sv_step_api_peek(step, diff);
		*SV_APPEND(suspects, count) =
			(struct suspect){step, api, definition ? definition->body : NULL,
					 api && !definition ? crd_name_of(api, step) : NULL};
	}
	if (!diff->schemas)
		diff->schemas = json_object();
	for (size_t i = 0; i < count; i++) {
		examine(diff, &suspects[i], count - i);
		free(suspects[i].crd_name);
	}
}
