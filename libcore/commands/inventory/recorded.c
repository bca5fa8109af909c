/* What the management cluster records as deployed, and how far that can be trusted. */
#include "base/text.h"
#include "base/url.h"
#include "commands/inventory/survey.h"
#include "fleet/identity.h"
#include "report/note.h"

/* One feature of one profile in a ClusterConfiguration. */
struct section {
	const json_t *place;
	const struct sv_summary *summary; /* NULL when it is gone */
	const json_t *status;
	json_t *items;
};

static json_t *add_item_peek(const struct section *section, struct sv_ref ref, const char *time)
{
	json_t *item = json_deep_copy(section->place);
	json_object_set_new(item, "object", sv_ref_to_json(ref));
	sv_json_set_text(item, "time", time);
	if (!section->summary)
		sv_item_note(item, "its ClusterSummary is gone");
	json_array_append_new(section->items, item);
	return item;
}

static const char *chart_name_peek(const json_t *entries, struct sv_ref release)
{
	sv_json_each(entry, entries)
		if (sv_equal(sv_text_at(entry, "releaseName"), release.name) &&
		    sv_equal(sv_text_at(entry, "releaseNamespace"), release.namespace))
			return sv_text_at(entry, "chartName");
	return "";
}

static void add_chart(const struct section *section, const json_t *entry)
{
	struct sv_ref ref =
		sv_release_ref(sv_text_at(entry, "namespace"), sv_text_at(entry, "releaseName"));
	json_t *item = add_item_peek(section, ref, sv_text_at(entry, "lastAppliedTime"));
	json_t *chart = sv_json_ensure_object_peek(item, "chart");
	const char *name = chart_name_peek(sv_at(section->status, "helmReleaseSummaries"), ref);
	if (!*name && section->summary)
		name = chart_name_peek(sv_at(section->summary->spec, "helmCharts"), ref);
	const char *url = sv_text_at(entry, "repoURL");
	sv_auto_free char *repository = *url ? sv_url_describe(url) : NULL;
	sv_json_set_text(chart, "name", name);
	sv_json_set_text(chart, "version", sv_text_at(entry, "chartVersion"));
	sv_json_set_text(chart, "appVersion", sv_text_at(entry, "appVersion"));
	sv_json_set_text(chart, "repository", repository);
}

static void add_section(const struct section *section, const json_t *feature_record)
{
	sv_json_each_member(key, entry, sv_at(feature_record, "objects")) {
		json_t *item =
			add_item_peek(section, sv_ref_from_json(entry), sv_text_at(entry, "time"));
		if (sv_true_at(entry, "local"))
			sv_json_set_text(item, "deploymentType", "Local");
	}
	sv_json_each(entry, sv_at(feature_record, "charts"))
		add_chart(section, entry);
}

static void add_profile(struct sv_job *job, const char *id, const json_t *features, json_t *items)
{
	const struct sv_profile *profile = sv_survey_profile_peek(job, id);
	const struct sv_summary *summary =
		profile ? sv_cluster_summary_peek(job->cluster, profile) : NULL;
	json_auto_t *object = summary ? sv_summary_object(summary) : NULL;
	json_auto_t *place = sv_place_cluster(job->cluster);
	sv_json_set_text(place, "profile", id);
	sv_json_each_member(name, feature_record, features) {
		if (sv_feature_from_name(name) == SV_FEATURE_COUNT)
			continue;
		sv_json_set_text(place, "feature", name);
		add_section(&(struct section){place, summary, sv_at(object, "status"), items},
			    feature_record);
	}
}

static void doubt_feature(struct sv_job *job, const json_t *feature_record,
			  const struct sv_summary *summary, const json_t *object,
			  enum sv_feature feature)
{
	const json_t *status = sv_feature_status_peek(object, feature);
	bool expected = sv_spec_entries_peek(summary->spec, feature);
	if (sv_record_is_whole(feature_record, summary, object, feature) ||
	    (!feature_record && !expected))
		return;
	if (!feature_record && !status) {
		sv_report_note(job->report, sv_place_feature(summary, feature),
			       "%s has not begun to deploy", summary->profile->id);
		return;
	}
	sv_auto_error err = {0};
	const char *state = sv_or(sv_text_at(status, "status"), "without a status");
	if (sv_equal(state, "Provisioned"))
		sv_error_set(&err, SV_NO_REPORT,
			     "it is Provisioned, but no ClusterConfiguration records what it "
			     "deployed; `kubectl sveltos render` shows what it should have");
	else
		sv_error_set(&err, SV_NO_REPORT,
			     "the record may be partial, as the deploy is %s; `kubectl sveltos "
			     "health` says why",
			     state);
	sv_report_gap(job->report, sv_place_feature(summary, feature), &err);
}

static void doubt_summary(struct sv_job *job, const json_t *record,
			  const struct sv_summary *summary)
{
	if (sv_spec_sync_mode(summary->spec) == SV_SYNC_DRY_RUN) {
		sv_report_note(
			job->report, sv_place_summary(summary),
			"%s is in DryRun: what is listed for it, if anything, is from before",
			summary->profile->id);
		return;
	}
	json_auto_t *object = sv_summary_object(summary);
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		doubt_feature(job, sv_record_feature_peek(record, summary, feature), summary,
			      object, feature);
}

json_t *sv_survey_recorded(struct sv_job *job, bool doubts)
{
	const struct sv_survey *survey = job->context;
	sv_auto_error err = {0};
	json_t *items = json_array();
	json_auto_t *record = sv_records_of_cluster(survey->records, job->cluster, &err);
	if (!record) {
		sv_report_gap(job->report, sv_place_cluster(job->cluster), &err);
		return items;
	}
	sv_job_examined(job);
	sv_json_each_member(id, features, record)
		add_profile(job, id, features, items);
	for (size_t i = 0; doubts && i < job->cluster->summary_count; i++)
		if (job->cluster->summaries[i]->selected)
			doubt_summary(job, record, job->cluster->summaries[i]);
	return items;
}
