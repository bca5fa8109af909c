/* The ClusterReports that Sveltos writes for profiles in DryRun. */
#include "commands/diff/preview.h"
#include "desired/desired.h"
#include "desired/search.h"
#include "desired/source/summary_secrets.h"
#include "fleet/spec_secrets.h"
#include "judge/diff/reported.h"
#include "kube/lists.h"
#include "report/mask.h"

/* Up to this many namespaces are listed apart, for callers who may read no others. */
#define NAMESPACES_LISTED_APART 8

static void keep_report(void *context, json_t *report)
{
	sv_auto_free char *key = sv_reported_key(report);
	json_object_set(context, key, report);
}

bool sv_reports_read(struct sv_preview *preview, struct sv_scan *scan, struct sv_error *err)
{
	json_auto_t *namespaces = json_object();
	for (size_t i = 0; i < scan->fleet->cluster_count; i++)
		if (scan->fleet->clusters[i]->selected)
			json_object_set_new(namespaces, scan->fleet->clusters[i]->namespace,
					    json_true());
	preview->reports = json_object();
	struct sv_list list = {.api_version = SV_CONFIG_API,
			       .kind = "ClusterReport",
			       .skip_managed_fields = true,
			       .each = keep_report,
			       .context = preview->reports};
	sv_auto_lists lists = {0};
	if (!scan->selection->clusters.count ||
	    json_object_size(namespaces) > NAMESPACES_LISTED_APART) {
		json_object_clear(namespaces);
		sv_lists_add(&lists, list);
	}
	sv_json_each_member(namespace, listed, namespaces) {
		list.namespace = namespace;
		sv_lists_add(&lists, list);
	}
	sv_cache_list(scan->access.cache, lists.all, lists.count);
	for (size_t i = 0; i < lists.count; i++) {
		if (lists.all[i].error.code) {
			sv_error_copy(err, &lists.all[i].error);
			return sv_fail_within(err, "cannot read the ClusterReports");
		}
	}
	return true;
}

static const json_t *report_peek(const struct sv_preview *preview, const struct sv_cluster *cluster,
				 const struct sv_profile *profile)
{
	sv_auto_free char *key = sv_reported_key_of(cluster, profile);
	return sv_at(preview->reports, key);
}

/* Sveltos' diffs also hold what templates made of the Secrets, and only a render tells that. */
static void explain_feature(struct sv_reported_secrecy *secrecy, struct sv_renderer *renderer,
			    const struct sv_summary *summary, enum sv_feature feature)
{
	const struct sv_target target = {.helm = SV_HELM_STORED_ONLY, .unproposed = true};
	sv_auto(sv_desired_freep) struct sv_desired *desired =
		sv_desired_new(renderer, summary, feature, &target);
	sv_secrets_merge(secrecy->secrets, sv_desired_secrets_peek(desired));
	for (size_t i = 0; i < desired->objects.count; i++) {
		const struct sv_wanted *wanted = &desired->objects.all[i];
		sv_auto_mask mask = {0};
		sv_mask_add_wanted(&mask, desired, wanted);
		json_auto_t *keys = sv_mask_register(&mask, secrecy->secrets);
		sv_auto_free char *key = sv_ref_key(sv_ref_of(wanted->object));
		if (!mask.note)
			json_object_set(secrecy->explained, key, keys);
	}
}

static struct sv_reported_secrecy secrecy_of(struct sv_renderer *renderer,
					     const struct sv_summary *summary)
{
	bool complete = true;
	struct sv_reported_secrecy secrecy = {sv_summary_secrets(renderer, summary, &complete),
					      SV_EXPOSURE_OPEN, json_object()};
	if (!secrecy.secrets || !sv_spec_reads_secrets(summary->spec))
		return secrecy;
	secrecy.exposure = complete ? SV_EXPOSURE_MIXED : SV_EXPOSURE_SECRET;
	for (enum sv_feature feature = 0; complete && feature < SV_FEATURE_COUNT; feature++)
		explain_feature(&secrecy, renderer, summary, feature);
	return secrecy;
}

static void secrecy_clear(struct sv_reported_secrecy *secrecy)
{
	sv_secrets_free(secrecy->secrets);
	json_decref(secrecy->explained);
}

bool sv_reports_publish(const struct sv_preview *preview, struct sv_job *job,
			const struct sv_summary *summary)
{
	const json_t *report = report_peek(preview, summary->cluster, summary->profile);
	if (!report)
		return false;
	sv_job_examined(job);
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		sv_auto_error err = {0};
		if (!sv_reported_check(report, summary, feature, &err))
			sv_findings_gap(job->findings, sv_place_feature(summary, feature), &err);
	}
	sv_auto(secrecy_clear) struct sv_reported_secrecy secrecy =
		secrecy_of(job->scan->renderer, summary);
	sv_auto_findings reported = sv_reported_findings(report, summary, &secrecy);
	for (size_t i = 0; i < reported.count; i++) {
		struct sv_finding finding = sv_findings_get(&reported, i);
		bool selected = sv_selects_object(job->scan->selection, finding.place.object);
		sv_findings_count(job->findings, "objects", selected);
		if (selected && (finding.verdict != SV_NO_ACTION || job->scan->options.all))
			sv_findings_add(job->findings, finding);
		else
			sv_finding_clear(&finding);
	}
	return true;
}

static bool is_dry_run(const struct sv_profile *profile)
{
	return profile->spec && sv_spec_sync_mode(profile->spec) == SV_SYNC_DRY_RUN;
}

static void add_missing(struct sv_findings *findings, struct sv_place place,
			const struct sv_profile *profile, const char *why)
{
	place.profile = profile->id;
	sv_findings_gap_format(findings, place, SV_NO_REPORT,
			       "%s; without --reported, diff works the changes out itself", why);
}

static void show_profile(struct sv_job *job, const struct sv_profile *profile)
{
	const struct sv_preview *preview = job->context;
	const struct sv_summary *summary = sv_cluster_summary_peek(job->cluster, profile);
	bool unread = !profile->object && job->scan->fleet->profiles_unread.code;
	if (!is_dry_run(profile) &&
	    !(unread && summary && sv_spec_sync_mode(summary->spec) == SV_SYNC_DRY_RUN))
		return;
	bool matches = sv_matcher_matches(sv_scan_matcher_peek(job->scan), profile, job->cluster);
	if (summary ? !sv_reports_publish(preview, job, summary) : matches)
		add_missing(job->findings, sv_place_cluster(job->cluster), profile,
			    "Sveltos has written no ClusterReport");
}

static void show_cluster(struct sv_job *job)
{
	const struct sv_fleet *fleet = job->scan->fleet;
	for (size_t i = 0; i < fleet->profile_count; i++)
		if (fleet->profiles[i]->selected)
			show_profile(job, fleet->profiles[i]);
}

bool sv_reports_run(struct sv_preview *preview, struct sv_scan *scan, struct sv_findings *findings,
		    struct sv_error *err)
{
	if (!sv_scan_load_sveltos(scan, SV_EXTENT_SELECTED, findings, err) ||
	    !sv_reports_read(preview, scan, err))
		return false;
	bool any = false;
	for (size_t i = 0; i < scan->fleet->profile_count; i++) {
		const struct sv_profile *profile = scan->fleet->profiles[i];
		any |= profile->selected && is_dry_run(profile);
		if (profile->selected && scan->selection->profiles.count && profile->object &&
		    !is_dry_run(profile))
			add_missing(findings, SV_MANAGEMENT, profile,
				    "Sveltos writes ClusterReports only for profiles in DryRun");
	}
	if (!any && !scan->selection->profiles.count)
		sv_findings_note(findings, SV_NO_PLACE,
				 "no profile is in DryRun, so Sveltos reports nothing; without "
				 "--reported, diff works the changes out itself");
	sv_scan_examine(scan, SV_SELECTED_CLUSTERS,
			(struct sv_work){show_cluster, preview, findings});
	return true;
}
