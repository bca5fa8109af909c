/* Looks for what Sveltos would prune or uninstall, by its own rules. */
#include "base/text.h"
#include "commands/diff/preview.h"
#include "controller/compat/deploys.h"
#include "controller/status.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "report/gaps.h"

/* The releases that left one summary's spec, read as if it said to uninstall them. */
struct sv_departure {
	struct sv_summary *summary;
	json_t *spec;
	struct sv_releases *releases;
	struct sv_desired *desired;
};

/* Nothing is said of a baseline, nor beside one of what the proposal does not touch. */
static bool is_reported(const struct sv_cluster_plan *cluster_plan, const struct sv_diff_job *diff,
			const struct sv_intent *intent)
{
	return cluster_plan->scan == diff->job->scan &&
	       (intent->touched || !diff->preview->baseline);
}

/* `entered` is as for sv_findings_read_gap(). */
static void add_gap(const struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff,
		    const struct sv_intent *intent, enum sv_feature feature, bool entered,
		    const struct sv_error *err)
{
	if (is_reported(cluster_plan, diff, intent))
		sv_findings_read_gap(diff->job->findings, intent->summary,
				     sv_place_feature(intent->summary, feature), entered, err);
}

/* deployedGVKs does not say where a kind went, and most profiles deploy nothing Local. */
static bool may_have_locals(struct sv_job *job, const struct sv_intent *intent,
			    enum sv_feature feature)
{
	const struct sv_summary *present = intent->present;
	if (sv_spec_deploys_locally(intent->summary->spec, feature) ||
	    sv_spec_deploys_locally(present->spec, feature))
		return true;
	if (sv_feature_is_deployed(present, intent->record, feature) && !present->paused)
		return false;
	const json_t *record = sv_job_record_peek(job);
	sv_json_each_member(key, object,
			    sv_at(sv_record_feature_peek(record, present, feature), "objects"))
		if (sv_true_at(object, "local"))
			return true;
	return !record;
}

/* A deploy records the kinds that it writes before it prunes. */
static void add_kinds(json_t *kinds, const struct sv_intent *intent, enum sv_feature feature)
{
	const struct sv_part *part = intent->parts[feature];
	sv_deployed_add_kinds(kinds, intent->record, feature);
	for (size_t i = 0; part && i < part->pair_count; i++)
		sv_deployed_add_kind(kinds, part->pairs[i].found.ref);
}

static void note_unpruned(const struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff,
			  const struct sv_intent *intent, struct sv_ref ref, const char *lacks)
{
	sv_auto_free char *name = sv_ref_describe(ref);
	if (is_reported(cluster_plan, diff, intent) &&
	    sv_selects_object(diff->job->scan->selection, ref))
		sv_findings_note(
			diff->job->findings, sv_place_summary(intent->summary),
			"%s of %s stays: it lacks the %s, without which this Sveltos never "
			"removes it",
			name, intent->summary->profile->id, lacks);
}

static void add_unwanted(struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff,
			 const struct sv_intent *intent, enum sv_feature feature, bool local)
{
	json_auto_t *kinds = json_object();
	add_kinds(kinds, intent, feature);
	if (!json_object_size(kinds) || (local && !may_have_locals(diff->job, intent, feature)))
		return;
	sv_auto_error err = {0};
	struct sv_deployed *deployed = local ? diff->preview->deployed_locals : diff->deployed;
	struct sv_api *api = local ? sv_client_management_peek(diff->job->client)
				   : sv_client_api_peek(diff->job->client, NULL, &err);
	if (api)
		sv_deployed_read(deployed, api, kinds);
	json_auto_t *own = sv_deployed_of_feature(deployed, kinds, intent->summary, feature, &err);
	if (err.code)
		add_gap(cluster_plan, diff, intent, feature, api, &err);
	else
		sv_job_examined(diff->job);
	sv_json_each(object, own) {
		struct sv_ref ref = sv_ref_of(object);
		if (sv_plan_step_peek(&cluster_plan->plan, intent, feature, ref, local))
			continue;
		const char *lacks =
			sv_compat_pruning_lacks_peek(intent->summary->cluster, object, local);
		if (lacks) {
			note_unpruned(cluster_plan, diff, intent, ref, lacks);
			continue;
		}
		struct sv_step *step =
			sv_plan_add(&cluster_plan->plan, intent, feature, ref, local);
		step->removes = true;
		step->live = json_incref(object);
	}
}

/* All kinds in one batch, ahead of the features that ask for theirs. */
static void read_deployed(const struct sv_intents *intents, struct sv_diff_job *diff)
{
	json_auto_t *kinds = json_object();
	for (size_t i = 0; i < intents->count; i++)
		for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
			if (sv_intent_prunes(&intents->all[i], feature) &&
			    !intents->all[i].local_only)
				add_kinds(kinds, &intents->all[i], feature);
	sv_auto_error ignored = {0};
	struct sv_api *api = json_object_size(kinds)
				     ? sv_client_api_peek(diff->job->client, NULL, &ignored)
				     : NULL;
	if (api)
		sv_deployed_read(diff->deployed, api, kinds);
}

static json_t *departed_releases(const struct sv_plan *plan, const struct sv_intent *intent)
{
	json_t *entries = json_array();
	sv_json_each(status, sv_release_entries_peek(intent->record)) {
		struct sv_ref release = sv_release_entry_ref(status);
		if (sv_release_entry_is_managed(status) &&
		    !sv_plan_step_peek(plan, intent, SV_FEATURE_HELM, release, false))
			json_array_append_new(entries, json_pack("{ss ss ss}", "releaseNamespace",
								 release.namespace, "releaseName",
								 release.name, "helmChartAction",
								 "Uninstall"));
	}
	return entries;
}

/* LeavePolicies keeps only the releases that the summary's last spec still lists. */
static void spare_listed(const struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff,
			 const struct sv_intent *intent, json_t *entries)
{
	if (sv_json_equal(sv_spec_entries_peek(intent->summary->spec, SV_FEATURE_HELM),
			  sv_spec_entries_peek(intent->present->spec, SV_FEATURE_HELM))) {
		json_array_clear(entries);
		return;
	}
	sv_auto(sv_desired_freep) struct sv_desired *listed =
		sv_desired_new(cluster_plan->scan->renderer, intent->summary, SV_FEATURE_HELM,
			       &(struct sv_target){.helm = SV_HELM_STORED_ONLY});
	for (size_t i = 0; i < listed->release_count; i++) {
		const struct sv_wanted_release *release = listed->releases[i];
		bool unknown = sv_template_has_actions(release->name) ||
			       sv_template_has_actions(release->namespace);
		if (unknown && listed->problem_count)
			add_gap(cluster_plan, diff, intent, SV_FEATURE_HELM, true,
				&listed->problems->error);
		for (size_t j = json_array_size(entries); j-- > 0;) {
			struct sv_ref ref = sv_release_entry_ref(json_array_get(entries, j));
			if (unknown || (sv_equal(ref.name, release->name) &&
					sv_equal(ref.namespace, release->namespace)))
				json_array_remove(entries, j);
		}
	}
}

static void add_departures(struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff,
			   const struct sv_intent *intent)
{
	const struct sv_part *part = intent->parts[SV_FEATURE_HELM];
	json_auto_t *entries = departed_releases(&cluster_plan->plan, intent);
	if (intent->aim == SV_AIM_LEAVE)
		spare_listed(cluster_plan, diff, intent, entries);
	if (!json_array_size(entries) || (part && !part->api))
		return;
	sv_auto_error err = {0};
	struct sv_api *api = sv_client_api_peek(diff->job->client, intent->summary, &err);
	if (!api || !sv_api_kinds_peek(api, &err)) {
		add_gap(cluster_plan, diff, intent, SV_FEATURE_HELM, false, &err);
		return;
	}
	sv_job_examined(diff->job);
	struct sv_departure *departure =
		SV_APPEND(cluster_plan->departures, cluster_plan->departure_count);
	departure->spec = json_pack("{sO}", "helmCharts", entries);
	departure->summary = sv_summary_propose(intent->summary->profile, intent->summary->cluster);
	departure->summary->spec = departure->spec;
	departure->releases = sv_releases_new(api);
	const struct sv_desired *desired = departure->desired =
		sv_desired_new(cluster_plan->scan->renderer, departure->summary, SV_FEATURE_HELM,
			       &(struct sv_target){api, NULL, departure->releases, SV_HELM_STORED});
	for (size_t i = 0; i < desired->problem_count; i++)
		add_gap(cluster_plan, diff, intent, SV_FEATURE_HELM, true,
			&desired->problems[i].error);
	for (size_t i = 0; i < desired->release_count; i++)
		sv_plan_add_uninstall(&cluster_plan->plan, intent, desired->releases[i]);
}

static struct sv_api *api_of(struct sv_diff_job *diff, const struct sv_step *step)
{
	sv_auto_error ignored = {0}; /* the step was read through it */
	return step->local
		       ? sv_client_management_peek(diff->job->client)
		       : sv_client_api_peek(diff->job->client,
					    step->release ? step->intent->summary : NULL, &ignored);
}

static void read_through(struct sv_diff_job *diff, struct sv_step **steps, size_t count)
{
	sv_auto_free struct sv_lookup *lookups = sv_alloc(count, sizeof(*lookups));
	sv_auto_free struct sv_lookup **pointers = sv_alloc(count, sizeof(void *));
	for (size_t i = 0; i < count; i++) {
		lookups[i] = (struct sv_lookup){sv_step_ref(steps[i]), steps[i]->feature,
						sv_at(steps[i]->stored, "metadata", "labels")};
		pointers[i] = &lookups[i];
	}
	if (steps[0]->local)
		sv_locals_find(diff->job->scan->locals, api_of(diff, steps[0]), pointers, count);
	else
		sv_live_find(api_of(diff, steps[0]), pointers, count);
	for (size_t i = 0; i < count; i++) {
		sv_step_take_live(steps[i], &lookups[i]);
		sv_lookup_clear(&lookups[i]);
	}
}

/* A manifest does not say what is still there, and metadata is too little for a diff. */
static void read_removed(const struct sv_plan *plan, struct sv_diff_job *diff)
{
	sv_auto_free struct sv_step **steps = NULL;
	size_t count = 0;
	for (size_t i = 0; i < plan->count; i++) {
		struct sv_step *step = plan->steps[i];
		if (step->removes && !step->whole_release &&
		    (!step->live || diff->job->scan->options.full))
			*SV_APPEND(steps, count) = step;
	}
	for (size_t first = 0, end = 0; first < count; first = end) {
		const struct sv_api *api = api_of(diff, steps[first]);
		for (end = first + 1; end < count && api_of(diff, steps[end]) == api;)
			end++;
		read_through(diff, steps + first, end - first);
	}
}

void sv_removals_add(struct sv_cluster_plan *cluster_plan, struct sv_diff_job *diff)
{
	const struct sv_intents *intents = &cluster_plan->plan.intents;
	read_deployed(intents, diff);
	for (size_t i = 0; i < intents->count; i++) {
		const struct sv_intent *intent = &intents->all[i];
		for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
			const struct sv_part *part = intent->parts[feature];
			if (!sv_intent_prunes(intent, feature))
				continue;
			add_unwanted(cluster_plan, diff, intent, feature, true);
			if (!intent->local_only && (!part || part->api))
				add_unwanted(cluster_plan, diff, intent, feature, false);
		}
		if (intent->summary->selected && !intent->local_only &&
		    sv_intent_knows_releases(intent))
			add_departures(cluster_plan, diff, intent);
	}
	read_removed(&cluster_plan->plan, diff);
}

void sv_removals_clear(struct sv_cluster_plan *cluster_plan)
{
	for (size_t i = 0; i < cluster_plan->departure_count; i++) {
		struct sv_departure *departure = &cluster_plan->departures[i];
		sv_desired_free(departure->desired);
		sv_releases_free(departure->releases);
		sv_summary_free(departure->summary);
		json_decref(departure->spec);
	}
	free(cluster_plan->departures);
}
