#include "judge/diff/upgrade.h"

#include "base/text.h"
#include "controller/compat/repairs.h"
#include "patch/three_way.h"
#include "template/go/semver.h"

static const struct sv_desired *desired_of(const struct sv_step *step)
{
	return step->intent->parts[step->feature]->desired;
}

enum sv_upgrade_method sv_step_method(const struct sv_step *step)
{
	enum sv_upgrade_method method = sv_wanted_upgrade_method(desired_of(step), step->wanted);
	return step->live && method != SV_UPGRADE_FAILS ? method : SV_UPGRADE_APPLIES;
}

bool sv_step_gets_chart_extras(const struct sv_step *step)
{
	return sv_wanted_gets_chart_extras(desired_of(step), step->wanted);
}

/* The apply of the extras sets every field of the chart's. So does an install that takes over. */
bool sv_step_ignores_live(const struct sv_step *step)
{
	return sv_step_method(step) == SV_UPGRADE_PATCHES &&
	       !sv_three_way_knows(sv_step_ref(step).api_version) &&
	       !sv_step_gets_chart_extras(step) &&
	       (sv_release_is_upgrade(step->release) ||
		!sv_true_at(step->release->entry, "options", "installOptions", "takeOwnership"));
}

/* The server keeps its own metadata, and the Deployment controller puts its count back at once. */
static void keep_bookkeeping(json_t *result, const json_t *live)
{
	static const char *const own[] = {"uid",
					  "resourceVersion",
					  "generation",
					  "creationTimestamp",
					  "deletionTimestamp",
					  "managedFields"};
	json_t *metadata = sv_at(result, "metadata");
	for (size_t i = 0; i < SV_COUNT(own); i++)
		sv_json_mirror_member(metadata, sv_at(live, "metadata"), own[i]);
	sv_json_copy_member(sv_at(metadata, "annotations"), sv_at(live, "metadata", "annotations"),
			    "deployment.kubernetes.io/revision");
	sv_json_mirror_member(result, live, "status");
}

json_t *sv_upgrade_result(const struct sv_step *step)
{
	json_t *result = NULL;
	if (sv_step_method(step) == SV_UPGRADE_REPLACES)
		result = sv_three_way_merge(NULL, NULL, step->body);
	else if (sv_step_ignores_live(step))
		result = sv_two_way_merge(step->live, step->stored ? step->stored : step->body,
					  step->body);
	else
		result = sv_three_way_merge(step->live, step->stored, step->body);
	keep_bookkeeping(result, step->live);
	return result;
}

static void note_uninstall(struct sv_step *step)
{
	const struct sv_cluster *cluster = step->intent->summary->cluster;
	const struct sv_release *stored = step->release->stored;
	if (!stored || stored->state == SV_RELEASE_DEPLOYED)
		return;
	if (sv_equal(stored->version, step->release->version) &&
	    sv_compat_uninstalls_on_retry(cluster->install, cluster) >= SV_LIKELY)
		sv_step_note(
			step,
			"Sveltos up to v1.13 retries it as an install, and may uninstall it first");
	else if (stored->state == SV_RELEASE_UNFINISHED &&
		 sv_compat_uninstalls_pending(cluster->install, cluster) >= SV_LIKELY)
		sv_step_note(step,
			     "Sveltos up to v1.5 uninstalls a release that is stuck as pending");
}

static void judge_upgrade(struct sv_step *step)
{
	const struct sv_summary *summary = step->intent->summary;
	const struct sv_wanted_release *release = step->release;
	struct sv_semver exact;
	if (!sv_semver_read(sv_slice_of(sv_text_at(release->entry, "chartVersion")), &exact))
		sv_step_note(
			step,
			"chartVersion is not one version, so every deploy upgrades the release");
	if (step->action != SV_WOULD_UPDATE || release->pulled)
		return;
	note_uninstall(step);
	enum sv_upgrade_method method = sv_compat_upgrade_method(summary->cluster, release->entry);
	if (method == SV_UPGRADE_REPLACES)
		sv_step_note(
			step,
			"upgradeOptions.force replaces each object, which drops what others added");
	if (method == SV_UPGRADE_FAILS)
		sv_step_conclude(
			step, SV_WOULD_FAIL,
			"upgradeOptions.force fails every upgrade in Sveltos v1.7 to v1.12; "
			"remove it, or upgrade Sveltos");
}

void sv_upgrades_judge(struct sv_plan *plan)
{
	for (size_t i = 0; i < plan->count; i++) {
		struct sv_step *step = plan->steps[i];
		if (step->whole_release && !step->removes && !step->awaits && sv_step_changes(step))
			judge_upgrade(step);
	}
}
