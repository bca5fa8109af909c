/* `inventory`: what is deployed where, what uses a source, and where an object came from. */
#include "base/text.h"
#include "commands/inventory/survey.h"
#include "desired/desired.h"

static bool is_selected(const struct sv_job *job, const json_t *item)
{
	struct sv_selection *selection = job->run->selection;
	const struct sv_profile *profile = sv_survey_profile_peek(job, sv_text_at(item, "profile"));
	struct sv_ref ref = sv_ref_from_json(sv_at(item, "object"));
	return sv_selects_kind(selection, ref.api_version, ref.kind) &&
	       (profile ? profile->selected : !selection->profiles.count) &&
	       sv_selects_object(selection, ref);
}

static void list_recorded(struct sv_job *job)
{
	json_auto_t *items = sv_survey_recorded(job, true);
	sv_json_each(item, items)
		if (is_selected(job, item))
			sv_report_add(job->report, json_incref(item));
}

static const char *view_of(const struct sv_run *run)
{
	if (sv_true_at(run->request, "usage"))
		return "usage";
	return run->selection->objects.count && !sv_true_at(run->request, "recorded") ? "origin"
										      : "deployed";
}

static bool run_inventory(struct sv_run *run, struct sv_error *err)
{
	if (sv_true_at(run->request, "usage") && sv_true_at(run->request, "recorded"))
		return sv_fail(err, SV_INVALID,
			       "--usage and --recorded ask different questions; give one of them");
	const char *view = view_of(run);
	bool origin = sv_equal(view, "origin");
	if (!sv_run_load(run, origin ? SV_EXTENT_CLUSTERS : SV_EXTENT_SELECTED, err))
		return false;
	sv_auto(sv_renderer_freep) struct sv_renderer *renderer = sv_run_renderer(run, err);
	if (!renderer)
		return false;
	sv_auto(sv_records_freep) struct sv_records *records =
		sv_records_new(run->fleet, run->access.cache);
	struct sv_survey survey = {records, renderer};
	sv_report_set(run->report, "view", json_string(view));
	run->searches_management = sv_equal(view, "usage");
	if (sv_equal(view, "usage"))
		sv_survey_usage(run, &survey);
	else
		sv_run_each_cluster(
			run, run->selection->profiles.count ? SV_EACH_INVOLVED : SV_EACH_SELECTED,
			origin ? sv_survey_trace : list_recorded, &survey);
	return true;
}

const struct sv_command sv_command_inventory = {
	.name = "inventory",
	.report_kind = "InventoryReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_PROFILES | SV_TAKES_OBJECTS | SV_TAKES_SOURCES,
	.options =
		(const struct sv_option[]){
			{"kind", SV_OPTION_LIST},
			{"usage", SV_OPTION_SWITCH},
			{"recorded", SV_OPTION_SWITCH},
			{0},
		},
	.run = run_inventory,
};
