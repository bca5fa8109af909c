#include "commands/render/render.h"

#include "base/text.h"
#include "commands/render/inputs.h"
#include "controller/spec_copy.h"
#include "desired/applied.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "desired/lint.h"
#include "desired/provenance.h"
#include "desired/source/usage.h"
#include "fleet/identity.h"
#include "report/gaps.h"
#include "report/mask.h"
#include "scan/jobs.h"

struct render_plan {
	struct sv_render_inputs inputs;
	bool by_use;     /* the files hold no profile: render those that use what they do hold */
	size_t *matches; /* for each profile, the selected clusters that it matches */
};

struct work {
	struct sv_job *job;
	const struct render_plan *plan;
	struct sv_target target;
	json_t *seen;
	json_int_t order;
	struct sv_secrets *names; /* for sv_mask_names() */
};

static void add_object(struct work *work, const struct sv_desired *desired,
		       const struct sv_wanted *wanted)
{
	const struct sv_scan *scan = work->job->scan;
	struct sv_ref ref = sv_ref_of(wanted->object);
	if (!sv_selects_object(scan->selection, ref))
		return;
	json_auto_t *manifest = scan->options.no_stamps
					? json_deep_copy(wanted->object)
					: sv_wanted_as_applied(desired, wanted, false);
	if (!scan->options.no_stamps)
		sv_wanted_restamp(desired, wanted, manifest);
	sv_auto_mask mask = {0};
	sv_mask_add_wanted(&mask, desired, wanted);
	json_t *item = json_object();
	struct sv_finding finding = {
		sv_place_object(desired->summary, desired->feature, sv_mask_ref(&mask, ref)),
		.details = item};
	finding.place.local = wanted->local;
	sv_mask_names(work->names, &finding, ref);
	json_object_set_new(item, "source", sv_wanted_source(wanted));
	json_object_set_new(item, "order", json_integer(work->order++));
	sv_json_set_text(item, "hash", mask.guarded && *wanted->hash ? SV_MASK : wanted->hash);
	json_object_set_new(item, "manifest", sv_mask_object(&mask, manifest));
	if (mask.note) {
		sv_auto_free char *name = sv_ref_describe(sv_mask_ref(&mask, ref));
		sv_findings_note(work->job->findings, sv_place_summary(desired->summary), "%s: %s",
				 name, mask.note);
	}
	sv_findings_add(work->job->findings, finding);
	sv_findings_count(work->job->findings, "objects", 1);
}

static void add_feature(struct work *work, const struct sv_summary *summary,
			enum sv_feature feature)
{
	struct sv_findings *findings = work->job->findings;
	sv_auto(sv_desired_freep) struct sv_desired *desired =
		sv_desired_new(work->job->scan->renderer, summary, feature, &work->target);
	sv_findings_render_gaps(findings, desired);
	for (size_t i = 0; i < desired->objects.count; i++)
		add_object(work, desired, &desired->objects.all[i]);
	json_auto_t *warnings = sv_lint_duplicates(desired, work->seen);
	json_array_extend(warnings, desired->warnings);
	sv_secrets_scrub(work->names, warnings);
	sv_json_each(warning, warnings)
		sv_findings_note(findings, sv_place_summary(summary), "%s",
				 sv_json_text_peek(warning));
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_release *release = desired->releases[i];
		if (release->uninstall || release->action == SV_RELEASE_CONFLICT)
			sv_findings_note(findings, sv_place_summary(summary),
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
	sv_findings_note(job->findings, sv_place_cluster(job->cluster),
			 "rendered without knowing the cluster's APIs and releases: %s", err.text);
	return NULL;
}

static void add_summary(struct work *work, const struct sv_summary *summary)
{
	struct sv_job *job = work->job;
	work->target = (struct sv_target){.helm = SV_HELM_RENDERED};
	if (!work->plan->inputs.offline) {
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
	if (!work->plan->inputs.proposal && present && sv_summary_is_outdated(present))
		sv_findings_note(
			job->findings, sv_place_summary(summary),
			"this is the profile as it stands; the cluster still has an earlier spec");
}

static bool uses_files(const struct sv_render_inputs *inputs, const struct sv_summary *summary)
{
	if (sv_proposal_has(inputs->proposal, sv_ref_of(summary->cluster->object)))
		return true;
	json_auto_t *sources =
		sv_summary_sources(inputs->scan->renderer, summary, SV_FEATURE_COUNT);
	sv_json_each(source, sources)
		if (sv_proposal_has(inputs->proposal, sv_ref_from_json(source)))
			return true;
	return false;
}

static bool is_candidate(const struct render_plan *plan, const struct sv_profile *profile)
{
	return profile->object && profile->selected &&
	       (!plan->inputs.proposal || plan->by_use ||
		sv_render_inputs_name(&plan->inputs, profile));
}

/* A profile that the user paired with a cluster by name is rendered even if it matches none. */
static bool applies(struct sv_job *job, size_t index)
{
	const struct render_plan *plan = job->context;
	struct sv_scan *scan = job->scan;
	const struct sv_profile *profile = scan->fleet->profiles[index];
	return sv_matcher_matches(sv_scan_matcher_peek(scan), profile, job->cluster) ||
	       (!plan->matches[index] && scan->selection->clusters.count &&
		sv_render_inputs_name(&plan->inputs, profile));
}

static void render_cluster(struct sv_job *job)
{
	const struct sv_fleet *fleet = job->scan->fleet;
	json_auto_t *seen = json_object();
	sv_auto(sv_secrets_freep) struct sv_secrets *names =
		job->scan->options.show_secrets ? NULL : sv_secrets_new();
	struct work work = {.job = job, .plan = job->context, .seen = seen, .names = names};
	for (size_t i = 0; job->cluster->object && i < fleet->profile_count; i++) {
		if (!is_candidate(work.plan, fleet->profiles[i]) || !applies(job, i))
			continue;
		sv_auto(sv_summary_freep) struct sv_summary *summary =
			sv_summary_propose(fleet->profiles[i], job->cluster);
		if (!work.plan->by_use || uses_files(&work.plan->inputs, summary))
			add_summary(&work, summary);
	}
}

static size_t count_matches(struct sv_scan *scan, const struct sv_profile *profile,
			    struct sv_findings *findings)
{
	size_t count = 0;
	for (size_t i = 0; i < scan->fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = scan->fleet->clusters[i];
		sv_auto_error err = {0};
		enum sv_match match = cluster->selected
					      ? sv_matcher_test(sv_scan_matcher_peek(scan), profile,
								cluster, &err)
					      : SV_MATCH_NONE;
		if (match == SV_MATCH_UNKNOWN)
			sv_findings_gap(findings,
					(struct sv_place){cluster->id, cluster->type, profile->id},
					&err);
		else
			count += match != SV_MATCH_NONE;
	}
	return count;
}

static void review_profile(struct render_plan *plan, size_t index, struct sv_findings *findings)
{
	struct sv_scan *scan = plan->inputs.scan;
	const struct sv_profile *profile = scan->fleet->profiles[index];
	plan->matches[index] = count_matches(scan, profile, findings);
	bool named = sv_render_inputs_name(&plan->inputs, profile);
	if (!named && (plan->by_use || !plan->matches[index]))
		return;
	json_auto_t *warnings = sv_lint_profile(scan->fleet, profile);
	sv_json_each(warning, warnings)
		sv_findings_note(findings, (struct sv_place){.profile = profile->id}, "%s",
				 sv_json_text_peek(warning));
	if (!plan->matches[index] && scan->fleet->cluster_count)
		sv_findings_note(
			findings, (struct sv_place){.profile = profile->id}, "%s",
			scan->selection->clusters.count
				? "it does not match the cluster, and is rendered as if it did"
				: "it matches no cluster; to render it anyway, name one with -c");
}

static void review_files(const struct sv_render_inputs *inputs, struct sv_findings *findings)
{
	sv_json_each(warning, inputs->proposal->warnings)
		sv_findings_note(findings, SV_NO_PLACE, "%s", sv_json_text_peek(warning));
	if (inputs->offline && !sv_render_inputs_hold(inputs, sv_object_is_profile))
		sv_findings_gap_format(
			findings, SV_MANAGEMENT, SV_SOURCE_MISSING,
			"the files hold no ClusterProfile or Profile; add one with -f");
	else if (inputs->offline && !sv_render_inputs_hold(inputs, sv_object_is_cluster))
		sv_findings_gap_format(
			findings, SV_MANAGEMENT, SV_SOURCE_MISSING,
			"the files hold no cluster to render for; add a SveltosCluster or Cluster "
			"with -f");
}

static void plan_clear(struct render_plan *plan)
{
	sv_render_inputs_clear(&plan->inputs);
	free(plan->matches);
}

bool sv_render_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	sv_auto(plan_clear) struct render_plan plan = {{scan}};
	if (!sv_render_inputs_load(&plan.inputs, findings, err))
		return false;
	const struct sv_fleet *fleet = scan->fleet;
	plan.matches = sv_alloc(fleet->profile_count + 1, sizeof(*plan.matches));
	plan.by_use = plan.inputs.proposal && !scan->selection->profiles.count &&
		      !sv_render_inputs_hold(&plan.inputs, sv_object_is_profile);
	if (plan.inputs.proposal)
		review_files(&plan.inputs, findings);
	for (size_t i = 0; i < fleet->profile_count; i++)
		if (is_candidate(&plan, fleet->profiles[i]))
			review_profile(&plan, i, findings);
	sv_findings_count(findings, "objects", 0);
	sv_scan_examine(scan, SV_SELECTED_CLUSTERS,
			(struct sv_work){render_cluster, &plan, findings});
	if (!findings->count && !findings->gaps.count)
		sv_findings_note(findings, SV_NO_PLACE, "there are no objects to show");
	return true;
}
