/* `prune`: deletes what `stale` proves removable, twice over, after one confirmation. */
#include "change/deletion.h"
#include "commands/prune/targets.h"
#include "commands/stale/search.h"
#include "scan/consent.h"

static void add_manifest(void *context, size_t index, json_t *change)
{
	(void)index;
	json_object_set_new(change, "manifest", sv_prune_show(context, change));
}

/* False when none is to be made. */
static bool seek_consent(struct sv_run *run, json_t *deletions)
{
	sv_auto_free enum sv_consent *answers =
		sv_run_seek_consent(run, deletions, add_manifest, run);
	bool any = false;
	for (size_t i = 0; i < json_array_size(deletions); i++) {
		if (answers[i] == SV_CONSENT_GIVEN)
			any = true;
		else
			sv_json_set_text(json_array_get(deletions, i), "action",
					 sv_consent_action_peek(answers[i]));
	}
	return any;
}

/* The fleet moves on while a search runs or a person reads, so all of it is proved again. */
static bool prove_again(struct sv_run *run, const json_t *request, json_t *deletions,
			struct sv_error *err)
{
	json_auto_t *again = sv_run_nested(run, request, err);
	if (!again)
		return sv_fail_within(err, "nothing was deleted, as the last check failed");
	sv_run_adopt(run, again);
	json_auto_t *by_uid = json_object();
	sv_json_each(item, sv_at(again, "items"))
		json_object_set(by_uid, sv_text_at(item, "uid"), item);
	sv_json_each(deletion, deletions) {
		const json_t *now = sv_at(by_uid, sv_text_at(deletion, "uid"));
		if (sv_deletion_is_open(deletion) && !sv_true_at(now, "prunable"))
			sv_deletion_settle(deletion, *run->cancelled ? "Interrupted" : "Changed",
					   "%s",
					   now ? sv_text_at(now, "refusal")
					       : "the last check did not find it stale");
	}
	return true;
}

static bool carry_out(struct sv_run *run, const json_t *request, json_t *deletions,
		      struct sv_error *err)
{
	if (!sv_run_load_any(run, SV_EXTENT_NO_SUMMARIES, err))
		return false;
	if (!seek_consent(run, deletions))
		return true;
	if (!prove_again(run, request, deletions, err))
		return false;
	sv_auto(sv_prune_targets_clear) struct sv_prune_targets targets =
		sv_prune_targets_of(run, deletions);
	return sv_prune_targets_delete(&targets, err);
}

static bool run_prune(struct sv_run *run, struct sv_error *err)
{
	json_auto_t *request = sv_request_derive(run->request, "stale");
	json_auto_t *stale = sv_run_nested(run, request, err);
	if (!stale)
		return false;
	sv_run_adopt(run, stale);
	json_auto_t *deletions = json_array();
	sv_json_each(item, sv_at(stale, "items")) {
		if (sv_true_at(item, "prunable"))
			json_array_append(deletions, item);
		else
			sv_deletion_settle(item, "Kept", "%s", sv_text_at(item, "refusal"));
	}
	if (json_array_size(deletions) && !carry_out(run, request, deletions, err))
		return false;
	sv_json_each(item, sv_at(stale, "items"))
		sv_report_add(run->report, json_incref(item));
	return true;
}

const struct sv_command sv_command_prune = {
	.name = "prune",
	.report_kind = "PruneReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_PROFILES | SV_TAKES_OBJECTS | SV_TAKES_SOURCES |
		  SV_TAKES_ACCEPT | SV_TAKES_CONSENT,
	.options = sv_stale_options,
	.permit = SV_PERMIT_WRITE,
	.outcome_key = "action",
	.outcomes = (const struct sv_outcome[]){{"Deleted", SV_LISTED},
						{"Deleting", SV_LISTED},
						{"Gone", SV_LISTED},
						{"Kept", SV_LISTED},
						{"Changed", SV_FINDING},
						{"Failed", SV_FAILURE},
						{"Interrupted", SV_FAILURE},
						SV_CONSENT_OUTCOMES,
						{0}},
	.run = run_prune,
};
