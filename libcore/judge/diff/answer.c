#include "judge/diff/answer.h"

#include "base/text.h"
#include "controller/compat/deploys.h"
#include "desired/applied.h"
#include "judge/diff/predict.h"
#include "judge/diff/upgrade.h"
#include "patch/immutable.h"
#include "patch/list_keys.h"
#include "patch/three_way.h"

#define HTTP_BAD_REQUEST 400
#define HTTP_FORBIDDEN 403
#define HTTP_NOT_FOUND 404
#define HTTP_TOO_LARGE 413
#define HTTP_INVALID 422
#define HTTP_SERVER_ERROR 500

static char *definition_key(const char *group, const char *kind, bool local)
{
	return sv_format("%d %s/%s", local, group, kind);
}

static void add_definition(struct sv_prospects *prospects, struct sv_step *step)
{
	struct sv_map *map =
		step->action == SV_NO_ACTION ? &prospects->settled : &prospects->definitions;
	sv_auto_free char *key =
		definition_key(sv_text_at(step->body, "spec", "group"),
			       sv_text_at(step->body, "spec", "names", "kind"), step->local);
	if (sv_step_changes(step) || !sv_map_get_peek(map, key))
		sv_map_put(map, key, step);
}

struct sv_prospects sv_prospects_of(const struct sv_plan *plan)
{
	struct sv_prospects prospects = {0};
	for (size_t i = 0; i < plan->count; i++) {
		struct sv_step *step = plan->steps[i];
		if (!step->removes && step->body && sv_is_crd(sv_step_ref(step)))
			add_definition(&prospects, step);
		if (step->removes || step->action == SV_NO_ACTION)
			continue;
		prospects.creates |= step->action == SV_WOULD_CREATE;
		prospects.unforeseen |= step->whole_release || step->action == SV_NO_VERDICT;
	}
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
			prospects.unforeseen |= intent->aim == SV_AIM_DEPLOY &&
						!sv_intent_is_complete(intent, feature);
	}
	return prospects;
}

void sv_prospects_clear(struct sv_prospects *prospects)
{
	sv_map_clear(&prospects->definitions, NULL);
	sv_map_clear(&prospects->settled, NULL);
}

const struct sv_step *sv_prospects_definition_peek(const struct sv_prospects *prospects,
						   const struct sv_step *step)
{
	struct sv_ref ref = sv_step_ref(step);
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_auto_free char *key = definition_key(group, ref.kind, step->local);
	const struct sv_step *definition = sv_map_get_peek(&prospects->definitions, key);
	/* The management cluster may be the managed one too. */
	sv_auto_free char *other = definition_key(group, ref.kind, !step->local);
	return definition ? definition : sv_map_get_peek(&prospects->definitions, other);
}

static void judge_unserved(const struct sv_prospects *prospects, struct sv_step *step)
{
	struct sv_ref ref = sv_step_ref(step);
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_auto_free char *key = definition_key(group, ref.kind, step->local);
	bool settled = sv_group_is_built_in(group) || sv_map_get_peek(&prospects->settled, key);
	if (prospects->cluster_unseen && !step->local)
		sv_step_note(step, "the new cluster must serve %s %s", ref.api_version, ref.kind);
	else if (prospects->unforeseen && !settled)
		sv_step_note(step, "the cluster does not serve %s %s yet; a chart may bring it",
			     ref.api_version, ref.kind);
	else if (step->live)
		sv_step_conclude(step, SV_WOULD_FAIL, "the cluster does not serve %s %s; it has %s",
				 ref.api_version, ref.kind, sv_text_at(step->live, "apiVersion"));
	else
		sv_step_conclude(step, SV_WOULD_FAIL,
				 "the cluster does not serve %s %s, and no profile defines it",
				 ref.api_version, ref.kind);
}

bool sv_answer_is_needed(const struct sv_prospects *prospects, struct sv_step *step)
{
	/* The server would hold it against the object that is deleted first. */
	if (!step->needs_dry_run || step->awaits)
		return false;
	if (sv_prospects_definition_peek(prospects, step)) {
		if (step->live)
			sv_step_note(step, "not tried on the server, since its CRD changes too");
		return false;
	}
	if (step->wanted->unserved)
		judge_unserved(prospects, step);
	return !step->wanted->unserved;
}

struct sv_call sv_answer_request(struct sv_step *step)
{
	struct sv_call call = {.verb = SV_APPLY,
			       .ref = sv_step_ref(step),
			       .body = step->body,
			       .field_manager = sv_wanted_manager_peek(step->wanted),
			       .dry_run = true,
			       .confidential = step->wanted->origin->secret};
	/* A merge patch has the same outcome, and needs no other right than an apply. */
	if (sv_step_method(step) != SV_UPGRADE_APPLIES) {
		json_auto_t *result = sv_upgrade_result(step);
		call.verb = SV_MERGE_PATCH;
		call.body = step->patch = sv_merge_patch_between(step->live, result);
	} else if (sv_wanted_is_replaced(step->wanted)) {
		call.verb = step->live ? SV_REPLACE : SV_CREATE;
		sv_json_set_text(sv_at(step->body, "metadata"), "resourceVersion",
				 sv_text_at(step->live, "metadata", "resourceVersion"));
	}
	return call;
}

static bool needs_namespace(const struct sv_plan *plan, const struct sv_step *step)
{
	const struct sv_wanted_release *release = step->release;
	const char *namespace = sv_step_ref(step).namespace;
	bool made = release ? sv_equal(namespace, release->namespace) &&
				      !json_is_false(sv_at(release->entry, "options",
							   "installOptions", "createNamespace"))
			    : !step->wanted->origin->skip_namespace_creation;
	return !made &&
	       !sv_plan_namesakes_peek(plan, (struct sv_ref){"v1", "Namespace", "", namespace},
				       step->local);
}

/* Any other 403 comes from admission, which every writer would meet. */
bool sv_call_lacks_rights(const struct sv_call *call)
{
	const char *said = sv_text_at(call->reply, "message");
	return call->error.code == SV_FORBIDDEN &&
	       (!*said || (sv_contains(said, "User \"") && sv_contains(said, "\" cannot ")));
}

static bool is_refusal(const struct sv_call *call, const char *message)
{
	if (call->status == HTTP_SERVER_ERROR)
		return sv_contains(message, "typed patch") || sv_contains(message, "webhook") ||
		       sv_contains(message, "failed to convert");
	return *message && (call->status == HTTP_BAD_REQUEST || call->status == HTTP_FORBIDDEN ||
			    call->status == HTTP_TOO_LARGE || call->status == HTTP_INVALID);
}

const char *sv_call_refusal_peek(const struct sv_call *call)
{
	const char *said = sv_text_at(call->reply, "message");
	if (!is_refusal(call, said))
		return NULL;
	/* Unlike the reply, the error has lost what it quoted of a confidential body. */
	return sv_contains(call->error.text, said) ? said : call->error.text;
}

bool sv_call_cannot_be_tried(const struct sv_call *call)
{
	const char *said = sv_text_at(call->reply, "message");
	return sv_contains(said, "does not support dry run") ||
	       sv_contains(said, "attempting to grant RBAC permissions");
}

/* Helm knows no such setting, and a CRD would take its objects along. */
static bool is_recreated(const struct sv_step *step)
{
	return step->live && step->wanted->force && (!step->release || step->release->pulled) &&
	       sv_compat_recreates_by_force(step->intent->summary->cluster) &&
	       !sv_is_crd(sv_step_ref(step));
}

static void take_invalidity(struct sv_step *step, const char *message)
{
	step->recreated = is_recreated(step);
	if (step->recreated)
		sv_step_conclude(step, SV_WOULD_UPDATE, "deleted and created again, by force: %s",
				 message);
	else
		sv_step_conclude(step, SV_WOULD_FAIL, "%s", message);
}

void sv_answer_foresee(struct sv_step *step)
{
	if (step->action != SV_WOULD_UPDATE || step->by_server || step->recreated ||
	    !step->wanted || !step->live || !step->after)
		return;
	sv_auto(sv_immutable_clear) struct sv_immutable change =
		sv_immutable_find(step->live, step->after);
	if (change.message)
		take_invalidity(step, change.message);
}

static void take_refusal(const struct sv_prospects *prospects, struct sv_step *step,
			 const struct sv_call *call)
{
	int status = call->status;
	const char *said = sv_text_at(call->reply, "message");
	const char *message = sv_call_refusal_peek(call);
	bool awaits = sv_contains(said, "not found") || sv_contains(said, "was found");
	if (sv_call_cannot_be_tried(call)) {
		sv_step_note(step, "the server would not try it: %s", message);
	} else if (awaits && prospects->creates && status == HTTP_FORBIDDEN) {
		sv_step_note(step, "it needs something that may be created with it: %s", message);
	} else if (status == HTTP_INVALID) {
		take_invalidity(step, message);
		step->by_server = !step->recreated;
	} else {
		sv_step_conclude(step, SV_WOULD_FAIL, "%s", message);
		step->by_server = true;
	}
}

bool sv_answer_take(const struct sv_plan *plan, const struct sv_prospects *prospects,
		    struct sv_step *step, const struct sv_call *call)
{
	if (!call->error.code) {
		step->by_server = true;
		if (step->live)
			sv_predict_take(step, json_incref(call->reply));
	} else if (sv_call_lacks_rights(call)) {
		return false;
	} else if (call->status == HTTP_NOT_FOUND && !step->live) {
		if (needs_namespace(plan, step))
			sv_step_conclude(step, SV_WOULD_FAIL,
					 "namespace %s does not exist, and nothing creates it",
					 sv_step_ref(step).namespace);
	} else if (sv_call_refusal_peek(call)) {
		take_refusal(prospects, step, call);
	} else {
		sv_error_copy(&step->gap, &call->error);
		sv_error_wrap(&step->gap, "a dry run failed");
	}
	return true;
}
