/* `render`: the objects that profiles give for clusters. */
#include "commands/render/render.h"

#include "base/text.h"
#include "controller/spec_copy.h"
#include "desired/applied.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "desired/lint.h"
#include "desired/provenance.h"
#include "desired/source/usage.h"
#include "fleet/identity.h"
#include "report/mask.h"

struct plan {
	struct sv_rendering rendering;
	bool by_use;     /* the files hold no profile: render those that use what they do hold */
	size_t *matches; /* for each profile, the selected clusters that it matches */
};

struct work {
	struct sv_job *job;
	const struct plan *plan;
	struct sv_target target;
	json_t *seen;
	json_int_t order;
	struct sv_secrets *names; /* for sv_mask_item_names() */
};

static void add_object(struct work *work, const struct sv_desired *desired,
		       const struct sv_wanted *wanted)
{
	const struct sv_run *run = work->job->run;
	struct sv_ref ref = sv_ref_of(wanted->object);
	if (!sv_selects_object(run->selection, ref))
		return;
	json_auto_t *manifest = sv_true_at(run->request, "noStamps")
					? json_deep_copy(wanted->object)
					: sv_wanted_as_applied(desired, wanted, false);
	sv_auto_mask mask = {0};
	sv_mask_add_wanted(&mask, desired, wanted);
	json_t *item = sv_place_object(desired->summary, desired->feature, sv_mask_ref(&mask, ref));
	sv_mask_item_names(work->names, item, ref);
	sv_json_set_text(item, "deploymentType", wanted->local ? "Local" : "");
	json_object_set_new(item, "source", sv_wanted_source(wanted));
	json_object_set_new(item, "order", json_integer(work->order++));
	sv_json_set_text(item, "hash", mask.guarded && *wanted->hash ? SV_MASK : wanted->hash);
	json_object_set_new(item, "manifest", sv_mask_object(&mask, manifest));
	if (mask.note) {
		sv_auto_free char *name = sv_ref_describe(sv_mask_ref(&mask, ref));
		sv_report_note(work->job->report, sv_place_summary(desired->summary), "%s: %s",
			       name, mask.note);
	}
	sv_report_add(work->job->report, item);
	sv_report_count(work->job->report, "objects", 1);
}

static void add_feature(struct work *work, const struct sv_summary *summary,
			enum sv_feature feature)
{
	struct sv_report *report = work->job->report;
	sv_auto(sv_desired_freep) struct sv_desired *desired =
		sv_desired_new(work->plan->rendering.renderer, summary, feature, &work->target);
	for (size_t i = 0; i < desired->problem_count; i++)
		sv_report_gap(report, sv_place_feature(summary, feature),
			      &desired->problems[i].error);
	for (size_t i = 0; i < desired->objects.count; i++)
		add_object(work, desired, &desired->objects.all[i]);
	json_auto_t *warnings = sv_lint_duplicates(desired, work->seen);
	json_array_extend(warnings, desired->warnings);
	sv_secrets_scrub(work->names, warnings);
	sv_json_each(warning, warnings)
		sv_report_note(report, sv_place_summary(summary), "%s", sv_json_text_peek(warning));
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_release *release = desired->releases[i];
		if (release->uninstall || release->action == SV_RELEASE_CONFLICT)
			sv_report_note(report, sv_place_summary(summary),
				       "release %s/%s is left out: %s", release->namespace,
				       release->name,
				       release->uninstall ? "helmChartAction is Uninstall"
							  : sv_or(release->reason,
								  "another profile manages it"));
	}
}

/* A render does without the managed cluster, at the price of guessing what it serves. */
static struct sv_api *reach(struct sv_job *job, const struct sv_summary *summary)
{
	sv_auto_error err = {0};
	struct sv_api *api = sv_client_api_peek(job->client, summary, &err);
	if (api && sv_api_kind_peek(api, "v1", "Namespace", &err))
		return api;
	sv_report_note(job->report, sv_place_cluster(job->cluster),
		       "rendered without knowing the cluster's APIs and releases: %s", err.text);
	return NULL;
}

static void add_summary(struct work *work, const struct sv_summary *summary)
{
	struct sv_job *job = work->job;
	work->target = (struct sv_target){.helm = SV_HELM_RENDERED};
	if (!work->plan->rendering.offline) {
		work->target.api = reach(job, summary);
		work->target.management = sv_client_management_peek(job->client);
	}
	sv_auto(sv_releases_freep) struct sv_releases *releases =
		work->target.api ? sv_releases_new(work->target.api) : NULL;
	work->target.releases = releases;
	for (int feature = 0; feature < SV_FEATURE_COUNT; feature++)
		add_feature(work, summary, feature);
	sv_job_examined(job);

	const struct sv_summary *present = sv_cluster_summary_peek(job->cluster, summary->profile);
	if (!work->plan->rendering.proposal && present && sv_summary_is_outdated(present))
		sv_report_note(
			job->report, sv_place_summary(summary),
			"this is the profile as it stands; the cluster still has an earlier spec");
}

static bool uses_files(const struct sv_rendering *rendering, const struct sv_summary *summary)
{
	if (sv_proposal_has(rendering->proposal, sv_ref_of(summary->cluster->object)))
		return true;
	json_auto_t *sources = sv_summary_sources(rendering->renderer, summary, SV_FEATURE_COUNT);
	sv_json_each(source, sources) {
		if (sv_proposal_has(rendering->proposal, sv_ref_from_json(source)))
			return true;
	}
	return false;
}

static bool is_candidate(const struct plan *plan, const struct sv_run *run,
			 const struct sv_profile *profile)
{
	return profile->object && profile->selected &&
	       (!plan->rendering.proposal || plan->by_use ||
		sv_rendering_names(&plan->rendering, run, profile));
}

/* One that the user paired with a cluster by name is rendered even where it matches none. */
static bool applies(struct sv_job *job, size_t index)
{
	const struct plan *plan = job->context;
	const struct sv_run *run = job->run;
	const struct sv_profile *profile = run->fleet->profiles[index];
	sv_auto_error ignored = {0}; /* counting the matches has reported it */
	bool matches = false;
	sv_matcher_test(plan->rendering.matcher, profile, job->cluster, &matches, &ignored);
	return matches || (!plan->matches[index] && run->selection->clusters.count &&
			   sv_rendering_names(&plan->rendering, run, profile));
}

static void render_cluster(struct sv_job *job)
{
	const struct sv_fleet *fleet = job->run->fleet;
	json_auto_t *seen = json_object();
	sv_auto(sv_secrets_freep) struct sv_secrets *names =
		job->run->show_secrets ? NULL : sv_secrets_new();
	struct work work = {.job = job, .plan = job->context, .seen = seen, .names = names};
	for (size_t i = 0; job->cluster->object && i < fleet->profile_count; i++) {
		if (!is_candidate(work.plan, job->run, fleet->profiles[i]) || !applies(job, i))
			continue;
		sv_auto(sv_summary_freep) struct sv_summary *summary =
			sv_summary_propose(fleet->profiles[i], job->cluster);
		if (!work.plan->by_use || uses_files(&work.plan->rendering, summary))
			add_summary(&work, summary);
	}
}

static json_t *place_of(const struct sv_profile *profile)
{
	return json_pack("{ss}", "profile", profile->id);
}

static size_t count_matches(const struct plan *plan, struct sv_run *run,
			    const struct sv_profile *profile)
{
	size_t count = 0;
	for (size_t i = 0; i < run->fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = run->fleet->clusters[i];
		sv_auto_error err = {0};
		bool matches = false;
		if (cluster->selected &&
		    !sv_matcher_test(plan->rendering.matcher, profile, cluster, &matches, &err)) {
			json_t *place = sv_place_cluster(cluster);
			json_object_update_new(place, place_of(profile));
			sv_report_gap(run->report, place, &err);
		}
		count += matches;
	}
	return count;
}

static void review_profile(struct plan *plan, struct sv_run *run, size_t index)
{
	const struct sv_profile *profile = run->fleet->profiles[index];
	plan->matches[index] = count_matches(plan, run, profile);
	bool named = sv_rendering_names(&plan->rendering, run, profile);
	if (!named && (plan->by_use || !plan->matches[index]))
		return;
	json_auto_t *warnings = sv_lint_profile(run->fleet, profile);
	sv_json_each(warning, warnings)
		sv_report_note(run->report, place_of(profile), "%s", sv_json_text_peek(warning));
	if (!plan->matches[index] && run->fleet->cluster_count)
		sv_report_note(
			run->report, place_of(profile), "%s",
			run->selection->clusters.count
				? "it does not match the cluster, and is rendered as if it did"
				: "it matches no cluster; to render it anyway, name one with -c");
}

static void review_files(const struct plan *plan, struct sv_run *run)
{
	const struct sv_rendering *rendering = &plan->rendering;
	sv_json_each(warning, rendering->proposal->warnings)
		sv_report_note(run->report, json_object(), "%s", sv_json_text_peek(warning));
	sv_auto_error err = {0};
	if (rendering->offline && !sv_rendering_holds(rendering, sv_object_is_profile))
		sv_error_set(&err, SV_SOURCE_MISSING,
			     "the files hold no ClusterProfile or Profile; add one with -f");
	else if (rendering->offline && !sv_rendering_holds(rendering, sv_object_is_cluster))
		sv_error_set(
			&err, SV_SOURCE_MISSING,
			"the files hold no cluster to render for; add a SveltosCluster or Cluster "
			"with -f");
	if (err.code != SV_OK)
		sv_report_gap(run->report, sv_place_management(), &err);
}

static bool run_render(struct sv_run *run, struct sv_error *err)
{
	struct plan plan = {0};
	bool opened = sv_rendering_open(&plan.rendering, run, err);
	if (opened) {
		const struct sv_fleet *fleet = run->fleet;
		sv_auto_free size_t *matches = sv_alloc(fleet->profile_count + 1, sizeof(*matches));
		plan.matches = matches;
		plan.by_use = plan.rendering.proposal && !run->selection->profiles.count &&
			      !sv_rendering_holds(&plan.rendering, sv_object_is_profile);
		if (plan.rendering.proposal)
			review_files(&plan, run);
		for (size_t i = 0; i < fleet->profile_count; i++) {
			if (is_candidate(&plan, run, fleet->profiles[i]))
				review_profile(&plan, run, i);
		}
		sv_report_count(run->report, "objects", 0);
		sv_run_each_cluster(run, SV_EACH_SELECTED, render_cluster, &plan);
		if (!sv_report_size(run->report) && !sv_report_gap_count(run->report))
			sv_report_note(run->report, json_object(), "there are no objects to show");
	}
	sv_rendering_close(&plan.rendering);
	return opened;
}

const struct sv_command sv_command_render = {
	.name = "render",
	.report_kind = "RenderReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_PROFILES | SV_TAKES_OBJECTS | SV_TAKES_SOURCES,
	.options =
		(const struct sv_option[]){
			{"filename", SV_OPTION_LIST},
			{"recursive", SV_OPTION_SWITCH},
			{"kustomize", SV_OPTION_TEXT},
			{"offline", SV_OPTION_SWITCH},
			{"noStamps", SV_OPTION_SWITCH},
			{0},
		},
	.run = run_render,
};
