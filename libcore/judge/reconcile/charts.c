#include "judge/reconcile/charts.h"

#include "base/text.h"
#include "controller/status.h"
#include "fleet/identity.h"
#include "judge/reconcile/repair.h"
#include "judge/reconcile/status.h"

bool sv_redeploy_reaches_charts(const struct sv_summary *summary, enum sv_feature feature)
{
	/* Once woken, a OneTime summary also catches up with its other features' sources. */
	return (feature == SV_FEATURE_HELM ||
		sv_spec_sync_mode(summary->spec) == SV_SYNC_ONE_TIME) &&
	       sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM);
}

bool sv_redeploy_risks_uninstall(const struct sv_fleet *fleet, const struct sv_summary *summary,
				 enum sv_feature feature)
{
	return sv_redeploy_reaches_charts(summary, feature) &&
	       sv_compat_uninstalls_on_retry(&fleet->install, summary->cluster);
}

json_t *sv_redeploy_marked_releases(const struct sv_finding *repair)
{
	json_t *marked = json_array();
	sv_json_each(id, sv_at(repair->details, "releases"))
		if (!sv_json_find_peek(sv_at(repair->details, "alsoUpgrades"), "release",
				       sv_json_text_peek(id)))
			sv_json_add_unique(marked, sv_json_text_peek(id));
	return marked;
}

static char *id_of(const struct sv_wanted_release *release)
{
	return sv_format("%s/%s", release->namespace, release->name);
}

static void list_under(struct sv_finding *repair, const char *key, const char *id)
{
	sv_json_add_unique(sv_json_ensure_array_peek(repair->details, key), id);
}

/* Unless its own feature is reset, the charts are deployed only if their inputs have changed. */
static bool starts_pass(const struct sv_charts_case *facts)
{
	const struct sv_desired *charts = facts->pass.charts;
	for (size_t i = 0; i < charts->release_count; i++)
		if (charts->releases[i]->action != SV_RELEASE_NOTHING ||
		    sv_release_is_from_flux(charts->releases[i]))
			return true;
	json_auto_t *object = sv_summary_object(charts->summary);
	return facts->feature == SV_FEATURE_HELM ||
	       !sv_feature_is_deployed(charts->summary, object, SV_FEATURE_HELM);
}

static void add_unmarked(struct sv_finding *repair, const char *id, struct sv_release_fate fate)
{
	list_under(repair, "releases", id);
	sv_json_sort(sv_at(repair->details, "releases"), sv_json_compare_texts);
	json_array_append_new(
		sv_json_ensure_array_peek(repair->details, "alsoUpgrades"),
		json_pack("{s:o, s:o}", "release", sv_json_string(id), "why",
			  sv_json_format("%s%s", fate.upgraded_since,
					 fate.upgraded < SV_LIKELY
						 ? ", and this controller's release is not known"
						 : "")));
}

/*
 * No status write is safe here. Clearing the failure would spare the first retry, but a reset also
 * starts the count of failures anew, and the controller uninstalls at each multiple of maxHistory.
 */
static void guard_uninstall(struct sv_finding *repair, bool force, const char *id,
			    const char *since, const char *way_out)
{
	list_under(repair, "mayUninstall", id);
	if (!force && !repair->verdict)
		sv_repair_refuse(repair, "MayUninstall",
				 "%s %s; this controller may be such a one. %s, or add --force to "
				 "take that risk",
				 id, since, way_out);
}

static const char *neglect_peek(const struct sv_chart_pass *pass, const struct sv_finding *finding)
{
	const json_t *source = sv_at(finding->details, "source");
	const struct sv_wanted_release *release =
		source ? sv_chart_pass_release_peek(pass, sv_ref_from_json(source)) : NULL;
	return release ? sv_release_neglect_peek(pass, release, finding->place.object,
						 finding->verdict == SV_MISSING)
		       : NULL;
}

/* An upgrade that repairs nothing would only run its hooks, each time that it is asked for. */
static void weigh_neglect(struct sv_finding *repair, const struct sv_charts_case *facts)
{
	size_t neglected = 0;
	sv_each_finding(finding, facts->drift) {
		const char *why = sv_finding_needs_repair(finding)
					  ? neglect_peek(&facts->pass, finding)
					  : NULL;
		if (!why)
			continue;
		neglected++;
		sv_auto_free char *object = sv_ref_describe(finding->place.object);
		sv_details_note(repair->details, "only --direct puts back %s: %s", object, why);
	}
	if (neglected && neglected == json_array_size(sv_at(repair->details, "causes")) &&
	    !sv_at(repair->details, "failure") && !facts->force && !repair->verdict)
		sv_repair_refuse(repair, "NeedsDirect",
				 "a deploy would repair none of it; add --direct");
}

/* Says whether the pod's next start would undo its mark. */
static bool weigh_release(struct sv_finding *repair, const struct sv_charts_case *facts,
			  const struct sv_wanted_release *release, const json_t *summary)
{
	sv_auto_free char *id = id_of(release);
	struct sv_release_fate fate = sv_release_fate(&facts->pass, release);
	const json_t *entry =
		sv_release_entry_peek(sv_release_entries_peek(summary),
				      sv_release_ref(release->namespace, release->name));
	bool asked = sv_json_has_text(sv_at(repair->details, "releases"), id);
	bool anyway = fate.upgraded == SV_SURELY && !fate.by_hashes;
	if (fate.upgraded != SV_SURELY && release->action == SV_RELEASE_NOTHING &&
	    !release->uninstall && sv_release_is_marked(entry, facts->pass.charts->summary->spec)) {
		fate.upgraded = SV_SURELY;
		fate.upgraded_since = "an earlier request or drift report marked it";
	}
	const struct sv_wanted_release *blocker =
		asked ? sv_release_blocker_peek(&facts->pass, release) : NULL;
	if (blocker)
		sv_details_note(repair->details,
				"%s is not reached if the deploy fails at %s/%s, which comes first",
				id, blocker->namespace, blocker->name);
	if (!asked && fate.upgraded)
		add_unmarked(repair, id, fate);
	bool upgraded = asked || fate.upgraded;
	if (upgraded && sv_release_is_from_flux(release))
		sv_details_note(repair->details,
				"%s takes its chart from a Flux source as that is now, so new "
				"content ships even under the same chartVersion",
				id);
	if (fate.purged && !fate.uninstalled)
		sv_details_note(
			repair->details,
			"Sveltos deletes the %s revision of %s to unlock it; make sure that "
			"nobody is running helm on it",
			release->stored->status, id);
	if (fate.uninstalled && (upgraded || !fate.only_if_upgraded))
		guard_uninstall(repair, facts->force, id, fate.uninstalled_since,
				fate.only_if_upgraded ? "Remove that option, use --direct"
						      : "Run helm rollback on it first");
	if (fate.loops)
		list_under(repair, "loops", id);
	if (fate.misdirected && !facts->is_management)
		list_under(repair, "appliedToManagement", id);
	else if (fate.misdirected)
		sv_details_note(repair->details,
				"Sveltos applies the extras to %s with its own rights, and the "
				"deploy fails if those do not suffice",
				id);
	return asked && !anyway && release->action != SV_RELEASE_INSTALL && !release->uninstall;
}

static void guard_management(struct sv_finding *repair)
{
	sv_auto_free char *releases =
		sv_json_join(sv_at(repair->details, "appliedToManagement"), ", ");
	if (*releases)
		sv_repair_refuse(
			repair, "MisdirectedExtras",
			"for extraLabels or extraAnnotations, Sveltos since v1.12 applies the "
			"objects of %s, Secrets included, to the management cluster, or fails for "
			"lack of rights there. Move the extras into patches, use --direct, or add "
			"--force to take that risk",
			releases);
}

static bool forgets_marks(const struct sv_charts_case *facts)
{
	const struct sv_summary *summary = facts->pass.charts->summary;
	const struct sv_install *install = facts->pass.install;
	return facts->stopped && sv_compat_rehashes_on_start(install, summary->cluster) &&
	       sv_reset_spoils_values(sv_reset_form(install, summary->cluster), summary->spec);
}

static json_t *describe_upgrades(const struct sv_finding *repair, const struct sv_chart_pass *pass)
{
	json_t *upgrades = json_object();
	for (size_t i = 0; i < pass->charts->release_count; i++) {
		const struct sv_wanted_release *release = pass->charts->releases[i];
		sv_auto_free char *id = id_of(release);
		if (!release->stored || release->uninstall ||
		    !sv_json_has_text(sv_at(repair->details, "releases"), id))
			continue;
		json_object_set_new(
			upgrades, id,
			json_pack("{s:o, s:o, s:I, s:b}", "namespace",
				  sv_json_string(release->namespace), "name",
				  sv_json_string(release->name), "revision",
				  (json_int_t)release->stored->revision, "fragile",
				  sv_release_falls_with_upgrade(pass, release) != SV_NEVER));
	}
	return upgrades;
}

json_t *sv_redeploy_weigh_charts(struct sv_finding *repair, const struct sv_charts_case *facts)
{
	if (!starts_pass(facts))
		return NULL;
	const struct sv_desired *charts = facts->pass.charts;
	json_auto_t *summary = sv_summary_object(charts->summary);
	bool needs_marks = false;
	for (size_t i = 0; i < charts->release_count; i++)
		needs_marks |= weigh_release(repair, facts, charts->releases[i], summary);
	if (facts->feature == SV_FEATURE_HELM)
		weigh_neglect(repair, facts);
	if (!repair->verdict && !facts->force)
		guard_management(repair);
	if (!repair->verdict && needs_marks && forgets_marks(facts))
		sv_repair_refuse(repair, "NoController",
				 "the add-on controller is not running, and when its pod starts it "
				 "forgets which releases to upgrade; run this again once it is up, "
				 "or use --direct");
	return describe_upgrades(repair, &facts->pass);
}

void sv_redeploy_weigh_upgrades(struct sv_finding *repair, const json_t *upgrades,
				struct sv_finding_list changes, const struct sv_options *options)
{
	sv_each_finding(change, changes) {
		sv_auto_free char *id = sv_finding_release(change);
		if (id && change->verdict == SV_WOULD_FAIL && sv_true_at(upgrades, id, "fragile"))
			guard_uninstall(repair, options->force, id,
					"would fail to upgrade, and Sveltos up to v1.13 uninstalls "
					"a failed release when it retries",
					"Mend the Error that kubectl sveltos diff shows first");
	}
	/* At the question the user can weigh this. */
	sv_auto_free char *looping = sv_json_join(sv_at(repair->details, "loops"), ", ");
	if (*looping && options->yes && !options->force && !repair->verdict)
		sv_repair_refuse(repair, "UpgradeLoop",
				 "the chartVersion of %s is no plain version, so Sveltos would "
				 "upgrade it to the newest match, fail, and retry without end. Pin "
				 "the version, use --direct, or add --force",
				 looping);
}
