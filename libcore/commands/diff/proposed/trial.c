#include "commands/diff/proposed/trial.h"

#include "base/text.h"
#include "fleet/identity.h"
#include "judge/diff/answer.h"
#include "karmada/policy/policies.h"
#include "patch/list_keys.h"
#include "patch/three_way.h"

#define BATCH_SIZE 32
#define FIELD_MANAGER "kubectl-sveltos"

struct trial {
	struct sv_proposal *proposal;
	json_t *results;
	struct sv_management_cache *cache;
	struct sv_findings *findings;
	json_t *held; /* what the calls of a batch point into */
	bool denied;
};

/* A merge patch needs no other right than an apply, and takes over no field of others. */
static struct sv_call request(struct trial *trial, const char *key)
{
	json_t *result = sv_at(trial->results, key);
	sv_auto_error absent = {0};
	const json_t *live = sv_cache_get_live_peek(trial->cache, sv_ref_of(result), &absent);
	json_t *body = live ? sv_merge_patch_between(live, result) : json_incref(result);
	json_array_append(trial->held, result);
	json_array_append_new(trial->held, body);
	return (struct sv_call){live ? SV_MERGE_PATCH : SV_APPLY,
				sv_ref_of(result),
				.body = body,
				.field_manager = FIELD_MANAGER,
				.dry_run = true,
				.confidential = sv_object_is_secret(result) ||
						sv_policy_may_override_secrets(result)};
}

/* What the server drew for the dry run, it will draw anew. */
static void forget_drawn(const struct sv_call *call, const json_t *asked)
{
	if (call->verb == SV_APPLY)
		json_object_del(sv_at(call->reply, "metadata"), "uid");
	if (!sv_object_is(asked, "", "Service"))
		return;
	json_t *spec = sv_at(call->reply, "spec");
	if (!sv_at(asked, "spec", "healthCheckNodePort"))
		json_object_del(spec, "healthCheckNodePort");
	for (size_t i = 0; i < json_array_size(sv_at(spec, "ports")); i++)
		if (!sv_at(json_array_get(sv_at(asked, "spec", "ports"), i), "nodePort"))
			json_object_del(json_array_get(sv_at(spec, "ports"), i), "nodePort");
}

static void take_answer(struct trial *trial, const char *key, const struct sv_call *call)
{
	sv_auto_free char *group = sv_group_of(call->ref.api_version);
	sv_auto_free char *what = sv_ref_describe(call->ref);
	const char *said = sv_call_refusal_peek(call);
	if (!call->error.code) {
		forget_drawn(call, sv_at(trial->results, key));
		json_object_set(trial->results, key, call->reply);
		json_object_set_new(sv_at(trial->proposal->entries, key), "tried", json_true());
	} else if (sv_call_lacks_rights(call)) {
		trial->denied = true;
	} else if ((said && !sv_call_cannot_be_tried(call)) ||
		   (call->error.code == SV_NOT_SERVED && sv_group_is_built_in(group))) {
		sv_proposal_refuse(trial->proposal, call->ref, "", sv_or(said, call->error.text));
		json_object_del(trial->results, key);
	} else if (!said && !sv_error_is_absence(&call->error)) {
		sv_findings_gap_format(trial->findings, SV_MANAGEMENT, call->error.code,
				       "the dry run of %s failed: %s", what, call->error.text);
	}
}

static void try_batch(struct trial *trial, const json_t *keys, size_t first, size_t count)
{
	struct sv_call calls[BATCH_SIZE];
	for (size_t i = 0; i < count; i++)
		calls[i] = request(trial, sv_json_text_peek(json_array_get(keys, first + i)));
	sv_auto_lease lease = sv_cache_lease(trial->cache);
	sv_api_call(lease.api, calls, count);
	for (size_t i = 0; i < count; i++) {
		take_answer(trial, sv_json_text_peek(json_array_get(keys, first + i)), &calls[i]);
		sv_call_clear(&calls[i]);
	}
	json_array_clear(trial->held);
}

/* The server would hold an object against its CRD as that is now. */
static json_t *keys_to_try(const struct sv_proposal *proposal, const json_t *results)
{
	json_auto_t *redefined = json_object();
	sv_json_each_member(key, result, results)
		if (sv_is_crd(sv_ref_of(result)))
			json_object_set_new(redefined, sv_text_at(result, "spec", "names", "kind"),
					    json_true());
	json_t *keys = json_array();
	sv_json_each_member(key, result, results)
		if (!sv_object_is_sveltos(result) &&
		    !sv_true_at(proposal->entries, key, "follows") &&
		    !sv_at(redefined, sv_object_kind(result)))
			json_array_append_new(keys, sv_json_string(key));
	return keys;
}

void sv_proposal_try(struct sv_proposal *proposal, json_t *results,
		     struct sv_management_cache *cache, struct sv_findings *findings)
{
	json_auto_t *held = json_array();
	struct trial trial = {proposal, results, cache, findings, held};
	json_auto_t *keys = keys_to_try(proposal, results);
	size_t total = json_array_size(keys);
	/* The first goes alone, so that a caller without the right is refused only once. */
	for (size_t at = 0, size = 1; at < total && !trial.denied; at += size, size = BATCH_SIZE)
		try_batch(&trial, keys, at, total - at < size ? total - at : size);
	if (trial.denied)
		sv_findings_note(findings, SV_MANAGEMENT,
				 "no right to patch, so the files are taken without the server's "
				 "defaults, webhooks and refusals");
}
