#include "commands/diff/nested.h"

#include "commands/diff/proposed/lay.h"
#include "commands/diff/proposed/location.h"
#include "commands/diff/proposed/touch.h"
#include "controller/trigger.h"
#include "desired/decoy.h"
#include "judge/diff/item.h"

struct sv_nested sv_nested_new(void)
{
	return (struct sv_nested){PTHREAD_MUTEX_INITIALIZER, json_object(), json_object()};
}

void sv_nested_clear(struct sv_nested *nested)
{
	json_decref(nested->found);
	json_decref(nested->taken);
}

static bool is_proposed_change(const struct sv_step *step, const struct sv_plan *baseline)
{
	if (!sv_step_changes(step) || step->whole_release || (!step->removes && !step->body))
		return false;
	return baseline ? sv_step_is_listed(step, baseline) : step->intent->touched;
}

/* Controllers act on these kinds whether or not a profile names the object. */
static bool is_sveltos_own(const json_t *name)
{
	return sv_object_is_sveltos(name) || sv_object_is_cluster(name);
}

/*
 * An object in the management cache passes for plain text: it is printed, and its addresses are
 * contacted. So one that holds a Secret's values goes there only if the user allows both.
 */
static bool is_made_of_secrets(const struct sv_job *job, const struct sv_step *step)
{
	const struct sv_options *options = &job->scan->options;
	if (step->removes || (options->show_secrets && options->allow_remote))
		return false;
	const struct sv_wanted *decoy =
		sv_wanted_decoy_peek(step->intent->parts[step->feature]->desired, step->wanted);
	return !decoy || !sv_json_equal(decoy->object, step->wanted->object);
}

static json_t *origin_of(const struct sv_changes *changes, const struct sv_job *job,
			 const struct sv_step *step)
{
	const char *parent = step->intent->summary->profile->id;
	json_auto_t *details = json_object();
	sv_locate_step(details, changes, job->scan->renderer, step);
	json_t *origin = json_pack("{sb ss}", "follows", true, "place", parent);
	json_object_update(origin, sv_at(details, "location"));
	if (json_array_size(step->intent->holds) || step->intent->caveat)
		json_object_set_new(origin, "hold",
				    sv_json_format("held back: it comes through %s, which is held "
						   "back",
						   parent));
	return origin;
}

static void collect_step(struct sv_nested *nested, const struct sv_changes *changes,
			 const struct sv_step *step, struct sv_job *job)
{
	json_auto_t *found = json_pack("{so ss so sb}", "name", json_deep_copy(step->name),
				       "cluster", job->cluster->id, "origin",
				       origin_of(changes, job, step), "removed", step->removes);
	if (is_made_of_secrets(job, step)) {
		sv_auto_free char *doubt = sv_format(
			"%s changes a %s in the management cluster that is made from a Secret, so "
			"what comes of that is followed only with --show-secrets and "
			"--allow-remote",
			step->intent->summary->profile->id, sv_text_at(step->name, "kind"));
		if (is_sveltos_own(step->name)) {
			sv_findings_gap_format(job->findings, SV_MANAGEMENT, SV_UNSUPPORTED, "%s",
					       doubt);
			return;
		}
		sv_json_set_text(sv_at(found, "origin"), "doubt", doubt);
	} else if (!step->removes) {
		json_object_set_new(found, "body", json_deep_copy(step->body));
		json_object_set_new(found, "saw_secret",
				    json_boolean(step->wanted->origin->secret));
	}
	sv_auto_free char *object = sv_ref_key(sv_step_ref(step));
	sv_auto_free char *key = sv_format("%d %s", step->removes, object);
	pthread_mutex_lock(&nested->lock);
	/* Several clusters may write one Local object, and the jobs end in no order. */
	const json_t *rival = sv_at(nested->found, key);
	if (!rival || strcmp(job->cluster->id, sv_text_at(rival, "cluster")) <= 0)
		json_object_set_new(nested->found, key, json_deep_copy(found));
	pthread_mutex_unlock(&nested->lock);
}

void sv_nested_collect(struct sv_nested *nested, const struct sv_changes *changes,
		       const struct sv_plan *plan, const struct sv_plan *baseline,
		       struct sv_job *job)
{
	bool asked = false, is_management = false;
	sv_auto_error unknown = {0};
	for (size_t i = 0; i < plan->count; i++) {
		const struct sv_step *step = plan->steps[i];
		if (!is_proposed_change(step, baseline))
			continue;
		if (!step->local && !asked) {
			asked = true;
			sv_client_is_management(job->client, &is_management, &unknown);
		}
		if (step->local || is_management)
			collect_step(nested, changes, step, job);
		else if (unknown.code && sv_object_is_profile(step->name))
			sv_findings_gap_format(
				job->findings, sv_place_cluster(job->cluster), unknown.code,
				"profiles change here, but cannot be followed unless "
				"this is known to be the management cluster: %s",
				unknown.text);
	}
}

static bool starts_something(const json_t *found)
{
	const json_t *name = sv_at(found, "name");
	return is_sveltos_own(name) ||
	       sv_object_has_annotation(sv_at(found, "body"), SV_INSTANTIATE) ||
	       (sv_true_at(found, "removed") && sv_object_is(name, "", "Namespace"));
}

json_t *sv_nested_news(const struct sv_nested *nested, struct sv_scan *scan)
{
	json_auto_t *in_use = NULL;
	json_auto_t *news = json_object();
	bool matters = false;
	sv_json_each_member(key, found, nested->found) {
		if (sv_json_equal(found, sv_at(nested->taken, key)))
			continue;
		struct sv_ref ref = sv_ref_from_json(sv_at(found, "name"));
		sv_auto_free char *object = sv_ref_key(ref);
		in_use = in_use ? in_use : sv_sources_in_use(scan);
		bool acted_on = starts_something(found) || sv_at(in_use, object);
		matters |= acted_on;
		/* A new profile's sources come along, which spares a round. */
		if (acted_on || sv_one_of(ref.kind, "ConfigMap", "Secret"))
			json_object_set(news, key, found);
	}
	return matters ? json_incref(news) : NULL;
}

bool sv_nested_lay(struct sv_nested *nested, const json_t *news, struct sv_changes *changes,
		   struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	sv_auto_edits edits = sv_edits_new();
	sv_json_each_member(key, found, news) {
		struct sv_ref ref = sv_ref_from_json(sv_at(found, "name"));
		const json_t *origin = sv_at(found, "origin");
		json_object_set(nested->taken, key, found);
		scan->overlay_saw_secret |= sv_true_at(found, "saw_secret");
		if (sv_true_at(found, "removed"))
			sv_edits_remove(&edits, ref, origin);
		else if (!sv_at(found, "body"))
			sv_changes_record(changes, ref, origin);
		else
			sv_edits_write(&edits, sv_at(found, "body"), origin);
	}
	return sv_lay_edits(changes, &edits, scan, findings, err);
}
