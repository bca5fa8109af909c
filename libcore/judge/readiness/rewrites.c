/* Some operators write a status at each look, so that its last write is no sign of progress. */
#include "base/text.h"
#include "judge/readiness/signs.h"
#include "judge/readiness/times.h"

/* From the time that an operator puts into a status to its write, clocks apart. */
#define WRITE_SECONDS 60

/* A time under such a key moves on whether or not anything has changed. */
static const char looks[] = "attempt attempted check checked heartbeat observed poll polled probe "
			    "probed reconcile reconciled refresh refreshed retry seen sync synced";
/* To some operators this is one of those, and to others the time of a change. */
static const char updates[] = "modified update updated";
/* An object is in such a state once, from when it is made. */
static const char first_states[] = "bootstrapping creating initialising initializing installing "
				   "new provisioning";

struct status_times {
	int64_t looked;
	int64_t updated;
	int64_t other; /* the latest that has passed */
	bool first_state;
	bool at_rest; /* not at work, such as Syncing, which may come round at each look */
	bool measures_progress;
};

static struct status_times read_times(const json_t *status, int64_t now)
{
	struct status_times times = {0};
	sv_json_each_member(key, value, status) {
		int64_t time = sv_instant_of(value);
		int64_t *kind = sv_any_word_among(key, looks)     ? &times.looked
				: sv_any_word_among(key, updates) ? &times.updated
								  : &times.other;
		if (time <= now || kind != &times.other)
			*kind = sv_later(*kind, time);
		const char *phase = sv_last_word_among(key, "phase state status")
					    ? sv_json_text_peek(value)
					    : "";
		enum sv_tone tone = sv_tone_of(phase);
		times.first_state |= sv_last_word_among(phase, first_states);
		times.at_rest |= tone == SV_TONE_WAITING || tone == SV_TONE_LACKING;
		times.measures_progress |= sv_any_word_among(key, "percent percentage progress");
	}
	return times;
}

void sv_readiness_weigh_rewrites(struct sv_readiness *state, const json_t *object, int64_t now)
{
	const json_t *status = sv_at(object, "status");
	int64_t written = sv_status_written_at(object);
	struct status_times times = read_times(status, now);
	bool has_own_time =
		state->since && state->since != written && state->since != times.updated;
	if (has_own_time || state->patience == SV_NEVER_STUCK || times.measures_progress)
		return;
	bool written_for_look = times.looked && written - times.looked <= WRITE_SECONDS;
	if (times.first_state ? times.looked || times.updated : times.at_rest && written_for_look)
		state->since = sv_time_or(times.other, sv_created_at(object));
	else
		state->dated_by_write = true;
}
