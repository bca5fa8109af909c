/* What the management cluster records as deployed, and how far that can be trusted. */
#include "base/text.h"
#include "base/url.h"
#include "commands/inventory/views.h"
#include "controller/status.h"

/* One feature of one profile in a ClusterConfiguration. */
struct record_section {
	struct sv_place place;
	const struct sv_summary *summary; /* NULL when it is gone */
	const json_t *object;             /* of the summary */
	const struct sv_scan *selecting;  /* NULL to take every entry */
	struct sv_findings *recorded;
};

static bool is_selected(const struct sv_scan *scan, struct sv_place place)
{
	const struct sv_profile *profile = sv_fleet_profile_by_id_peek(scan->fleet, place.profile);
	return sv_selects_kind(scan->selection, place.object.api_version, place.object.kind) &&
	       (profile ? profile->selected : !scan->selection->profiles.count) &&
	       sv_selects_object(scan->selection, place.object);
}

static json_t *describe_chart(const struct record_section *section, const json_t *entry)
{
	struct sv_ref ref = sv_release_entry_ref(entry);
	const char *name = sv_text_at(
		sv_release_entry_peek(sv_release_entries_peek(section->object), ref), "chartName");
	if (!*name && section->summary)
		name = sv_text_at(
			sv_release_entry_peek(sv_at(section->summary->spec, "helmCharts"), ref),
			"chartName");
	const char *url = sv_text_at(entry, "repoURL");
	sv_auto_free char *repository = *url ? sv_url_describe(url) : NULL;
	json_t *chart = json_object();
	sv_json_set_text(chart, "name", name);
	sv_json_set_text(chart, "version", sv_text_at(entry, "chartVersion"));
	sv_json_set_text(chart, "appVersion", sv_text_at(entry, "appVersion"));
	sv_json_set_text(chart, "repository", repository);
	return chart;
}

/* `chart` is the record's entry for a release, or NULL. */
static void add_entry(const struct record_section *section, struct sv_ref ref, bool local,
		      const char *time, const json_t *chart)
{
	struct sv_finding finding = {section->place};
	finding.place.object = ref;
	finding.place.local = local;
	if (section->selecting && !is_selected(section->selecting, finding.place))
		return;
	finding.details = json_object();
	sv_json_set_text(finding.details, "time", time);
	if (!section->summary)
		sv_details_note(finding.details, "its ClusterSummary is gone");
	if (chart)
		json_object_set_new(finding.details, "chart", describe_chart(section, chart));
	sv_findings_add(section->recorded, finding);
}

static void add_section(const struct record_section *section, const json_t *feature_record)
{
	sv_json_each_member(key, entry, sv_at(feature_record, "objects"))
		add_entry(section, sv_ref_from_json(entry), sv_true_at(entry, "local"),
			  sv_text_at(entry, "time"), NULL);
	sv_json_each(entry, sv_at(feature_record, "charts"))
		add_entry(section, sv_release_entry_ref(entry), false,
			  sv_text_at(entry, "lastAppliedTime"), entry);
}

static void add_profile(const struct sv_job *job, const char *id, const json_t *features,
			bool selected_only, struct sv_findings *recorded)
{
	const struct sv_profile *profile = sv_fleet_profile_by_id_peek(job->scan->fleet, id);
	const struct sv_summary *summary =
		profile ? sv_cluster_summary_peek(job->cluster, profile) : NULL;
	json_auto_t *object = summary ? sv_summary_object(summary) : NULL;
	sv_json_each_member(name, feature_record, features) {
		struct sv_place place = {job->cluster->id, job->cluster->type, id, name};
		if (sv_feature_from_name(name) != SV_FEATURE_COUNT)
			add_section(&(struct record_section){place, summary, object,
							     selected_only ? job->scan : NULL,
							     recorded},
				    feature_record);
	}
}

static void check_feature(struct sv_job *job, const json_t *feature_record,
			  const struct sv_summary *summary, const json_t *object,
			  enum sv_feature feature)
{
	const json_t *status = sv_feature_status_peek(object, feature);
	bool expected = sv_spec_entries_peek(summary->spec, feature);
	if (sv_record_is_whole(feature_record, summary, object, feature) ||
	    (!feature_record && !expected))
		return;
	struct sv_place place = sv_place_feature(summary, feature);
	if (!feature_record && !status)
		sv_findings_note(job->findings, place, "%s has not begun to deploy",
				 summary->profile->id);
	else if (sv_feature_is_deployed(summary, object, feature))
		sv_findings_gap_format(
			job->findings, place, SV_NO_REPORT,
			"it is Provisioned, but no ClusterConfiguration records what it "
			"deployed; `kubectl sveltos render` shows what it should have");
	else
		sv_findings_gap_format(
			job->findings, place, SV_NO_REPORT,
			"the record may be partial, as the deploy is %s; `kubectl sveltos "
			"health` says why",
			sv_or(sv_text_at(status, "status"), "without a status"));
}

static void check_summary(struct sv_job *job, const json_t *record,
			  const struct sv_summary *summary)
{
	if (sv_spec_sync_mode(summary->spec) == SV_SYNC_DRY_RUN) {
		sv_findings_note(
			job->findings, sv_place_summary(summary),
			"%s is in DryRun: what is listed for it, if anything, is from before",
			summary->profile->id);
		return;
	}
	json_auto_t *object = sv_summary_object(summary);
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		check_feature(job, sv_record_feature_peek(record, summary, feature), summary,
			      object, feature);
}

void sv_recorded_find(struct sv_job *job, bool selected_only, struct sv_findings *recorded)
{
	const json_t *record = sv_job_record_peek(job);
	if (record)
		sv_job_examined(job);
	else
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), &job->record_error);
	sv_json_each_member(id, features, record)
		add_profile(job, id, features, selected_only, recorded);
}

void sv_recorded_report(struct sv_job *job)
{
	sv_recorded_find(job, true, job->findings);
	for (size_t i = 0; job->record && i < job->cluster->summary_count; i++)
		if (job->cluster->summaries[i]->selected)
			check_summary(job, job->record, job->cluster->summaries[i]);
}
