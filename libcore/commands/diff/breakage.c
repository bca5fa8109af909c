#include "commands/diff/breakage.h"

#include "commands/diff/errors/audit.h"
#include "commands/diff/proposed/location.h"
#include "desired/desired.h"
#include "desired/source/flux.h"
#include "doc/pointer.h"
#include "judge/gate/blame.h"

/* One part, and what it would be without the proposal. */
struct inquiry {
	struct sv_plan *plan;
	const struct sv_intent *intent;
	const struct sv_part *part;
	struct sv_diff_job *diff;
	struct sv_desired *unreached; /* stands in for the part's render where there is no way in */
	bool asked;
	bool known;
	struct sv_cluster
		once_ready;        /* what `intents` are of, if the cluster is taken to be ready */
	struct sv_intents intents; /* without the proposal */
	struct sv_desired *former; /* NULL when the profile would not be deployed there */
};

static void inquiry_clear(struct inquiry *inquiry)
{
	sv_desired_free(inquiry->unreached);
	sv_desired_free(inquiry->former);
	sv_intents_clear(&inquiry->intents);
}

/* A chart may fail for what it cannot see of its cluster, so without a way in none is run. */
static struct sv_desired *render(const struct inquiry *inquiry, const struct sv_scan *scan,
				 const struct sv_summary *summary)
{
	const struct sv_part *part = inquiry->part;
	struct sv_target target = {
		.api = part->api,
		.management = sv_client_management_peek(inquiry->diff->job->client),
		.releases = part->releases,
		.helm = part->api ? SV_HELM_RENDERED : SV_HELM_STORED_ONLY,
		.compared = true,
	};
	return sv_desired_new(scan->renderer, summary, part->feature, &target);
}

static struct sv_audit audit_of(const struct inquiry *inquiry)
{
	return sv_preview_audit(inquiry->diff->preview, inquiry->diff->job->scan, NULL);
}

static void render_former(struct inquiry *inquiry)
{
	const struct sv_job *job = inquiry->diff->job;
	struct sv_audit audit = audit_of(inquiry);
	struct sv_scan *before = sv_audit_former_scan_peek(&audit);
	inquiry->asked = true;
	inquiry->known = before;
	if (!before)
		return;
	inquiry->intents = sv_intents_in(
		before, job->cluster,
		inquiry->intent->summary->cluster->ready ? &inquiry->once_ready : NULL);
	const struct sv_intent *twin = sv_intents_twin_peek(&inquiry->intents, inquiry->intent);
	if (twin && twin->aim == SV_AIM_DEPLOY)
		inquiry->former = render(inquiry, before, twin->summary);
}

static bool is_awaited(const struct inquiry *inquiry, const struct sv_problem *problem)
{
	const struct sv_cluster *cluster = inquiry->diff->job->cluster;
	struct sv_audit audit = audit_of(inquiry);
	return (!cluster->ready && sv_problem_awaits(problem, cluster->object)) ||
	       sv_audit_may_bring(&audit, problem);
}

static bool is_caused(struct inquiry *inquiry, const struct sv_problem *problem)
{
	bool guessed = problem->release && problem->release->recipe &&
		       sv_client_is_assumed_empty(inquiry->diff->job->client);
	if (!sv_problem_is_fault(problem) || guessed || is_awaited(inquiry, problem) ||
	    sv_problem_may_pass(problem, inquiry->plan))
		return false;
	if (!inquiry->asked)
		render_former(inquiry);
	return inquiry->known && !sv_problem_is_old(problem, inquiry->former);
}

static void locate_source(json_t *details, const struct inquiry *inquiry,
			  const struct sv_problem *problem)
{
	const struct sv_changes *changes = &inquiry->diff->preview->changes;
	struct sv_ref source = sv_ref_from_json(problem->culprit.source);
	const char *key = problem->culprit.key;
	if (!key) {
		sv_locate(details, changes, source, "", 0);
		return;
	}
	json_int_t line = sv_line_named_in(problem->error.text);
	sv_auto_buffer pointer = {0};
	sv_pointer_add(&pointer, "data");
	sv_pointer_add(&pointer, key);
	sv_locate(details, changes, source, pointer.data, line);
	sv_auto_free char *name = sv_flux_source_name(source);
	if (changes->sides.proposes_checkouts)
		sv_locate_in_checkout(
			details, sv_text_at(inquiry->diff->job->scan->checkouts, name), key, line);
}

static void locate(json_t *details, const struct inquiry *inquiry, const struct sv_desired *desired,
		   const struct sv_problem *problem)
{
	const struct sv_changes *changes = &inquiry->diff->preview->changes;
	locate_source(details, inquiry, problem);
	sv_auto_free char *pointer = sv_problem_pointer(
		problem, desired, inquiry->former ? inquiry->former->summary->spec : NULL);
	if (pointer && !sv_at(details, "location"))
		sv_locate(details, changes, sv_ref_of(desired->summary->profile->object), pointer,
			  0);
	sv_locate_step(
		details, changes, inquiry->diff->job->scan->renderer,
		&(struct sv_step){inquiry->intent, desired->feature, .action = SV_WOULD_FAIL});
}

static struct sv_ref subject_of(const struct sv_desired *desired, const struct sv_problem *problem)
{
	if (problem->release)
		return sv_release_ref(problem->release->namespace, problem->release->name);
	return problem->culprit.source ? sv_ref_from_json(problem->culprit.source)
				       : sv_ref_of(desired->summary->profile->object);
}

static void publish_error(const struct inquiry *inquiry, const struct sv_desired *desired,
			  const struct sv_problem *problem)
{
	struct sv_job *job = inquiry->diff->job;
	struct sv_ref subject = subject_of(desired, problem);
	struct sv_step *step = problem->release
				       ? sv_plan_step_peek(inquiry->plan, inquiry->intent,
							   desired->feature, subject, false)
				       : NULL;
	if (step && step->action != SV_WOULD_CONFLICT)
		step->action = SV_NO_VERDICT;
	if (problem->release)
		subject = sv_release_ref(
			sv_release_shown_peek(problem->release, "releaseNamespace",
					      subject.namespace),
			sv_release_shown_peek(problem->release, "releaseName", subject.name));
	struct sv_finding error = sv_local_error(
		sv_place_object(desired->summary, desired->feature, subject), problem->error.text);
	locate(error.details, inquiry, desired, problem);
	sv_findings_add(job->findings, error);
}

bool sv_breakage_publish(struct sv_plan *plan, const struct sv_intent *intent,
			 const struct sv_part *part, struct sv_diff_job *diff)
{
	sv_auto(inquiry_clear) struct inquiry inquiry = {plan, intent, part, diff};
	bool suspect = sv_preview_proposes(diff->preview) &&
		       (intent->touched || !intent->present) && !intent->doubt.code &&
		       intent->summary->profile->object;
	if (suspect && !part->desired)
		inquiry.unreached = render(&inquiry, diff->job->scan, intent->summary);
	const struct sv_desired *desired = part->desired ? part->desired : inquiry.unreached;
	json_auto_t *said = json_object();
	bool broken = false;
	for (size_t i = 0; desired && i < desired->problem_count; i++) {
		const struct sv_problem *problem = &desired->problems[i];
		if (sv_at(said, problem->error.text))
			continue;
		json_object_set_new_nocheck(said, problem->error.text, json_true());
		bool caused = suspect && is_caused(&inquiry, problem);
		broken |= caused;
		if (caused)
			publish_error(&inquiry, desired, problem);
		else if (part->desired)
			sv_findings_gap(diff->job->findings,
					sv_place_feature(part->summary, part->feature),
					&problem->error);
	}
	return broken;
}
