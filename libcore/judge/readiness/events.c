#include "judge/readiness/events.h"

#include "base/text.h"
#include "judge/readiness/times.h"

static int64_t first_seen(const json_t *event)
{
	return sv_first_known(sv_instant_at(event, "firstTimestamp"),
			      sv_instant_at(event, "eventTime"));
}

static int64_t last_seen(const json_t *event)
{
	return sv_later(sv_later(sv_instant_at(event, "lastTimestamp"), first_seen(event)),
			sv_instant_at(event, "series", "lastObservedTime"));
}

void sv_events_index(json_t *index, json_t *event)
{
	const json_t *subject = sv_at(event, "involvedObject");
	sv_auto_free char *key =
		sv_format("%s/%s", sv_object_kind(subject), sv_text_at(subject, "name"));
	const json_t *known = sv_at(index, key);
	if (!known || last_seen(event) >= last_seen(known))
		json_object_set(index, key, event);
}

static const json_t *named_peek(const json_t *index, const char *kind, const char *name)
{
	sv_auto_free char *key = sv_format("%s/%s", kind, name);
	return sv_at(index, key);
}

/* Not one about an earlier object of that name, or from before `after`. */
static const json_t *about_peek(const json_t *index, const json_t *object, int64_t after)
{
	const json_t *event = named_peek(index, sv_object_kind(object), sv_object_name(object));
	const char *uid = sv_text_at(object, "metadata", "uid");
	const char *subject = sv_text_at(event, "involvedObject", "uid");
	bool of_another = *uid && *subject && !sv_equal(uid, subject);
	return of_another || (last_seen(event) && last_seen(event) < after) ? NULL : event;
}

static void quote(struct sv_readiness *state, const char *lead, const json_t *event)
{
	sv_buffer_format(&state->why, "; %s%s: %s", lead, sv_text_at(event, "reason"),
			 sv_text_at(event, "message"));
}

static void explain_pod(struct sv_readiness *state, const json_t *index)
{
	const json_t *event = about_peek(index, state->pod, 0);
	/* The pod's condition repeats what the scheduler says. */
	if (event && !sv_equal(sv_text_at(event, "reason"), "FailedScheduling")) {
		quote(state, "", event);
		return;
	}
	sv_json_each(volume, sv_at(state->pod, "spec", "volumes")) {
		const char *claim = sv_text_at(volume, "persistentVolumeClaim", "claimName");
		event = named_peek(index, "PersistentVolumeClaim", claim);
		if (event) {
			sv_auto_free char *lead = sv_format("claim %s: ", claim);
			quote(state, lead, event);
			return;
		}
	}
}

/* For a CronJob whose active Jobs have no pod. */
static void explain_runs(struct sv_readiness *state, const json_t *cron_job, const json_t *index)
{
	sv_json_each(job, sv_at(cron_job, "status", "active")) {
		const json_t *event = named_peek(index, "Job", sv_text_at(job, "name"));
		if (!sv_equal(sv_text_at(event, "reason"), "FailedCreate"))
			continue;
		sv_readiness_set(state, SV_PROGRESSING, "its Job cannot run");
		quote(state, "", event);
		state->since = sv_first_known(
			first_seen(event), sv_instant_at(cron_job, "status", "lastScheduleTime"));
		return;
	}
}

void sv_readiness_weigh_events(struct sv_readiness *state, const json_t *object,
			       const json_t *index)
{
	const json_t *event = about_peek(index, object, sv_edited_at(object));
	if (state->pod) {
		explain_pod(state, index);
	} else if (state->verdict == SV_HEALTHY) {
		explain_runs(state, object, index);
	} else if (event) {
		quote(state, "", event);
		/* Events expire, so one can only show that the trouble is older. */
		if (!state->since)
			state->since = sv_first_known(first_seen(event), sv_created_at(object));
	}
}
