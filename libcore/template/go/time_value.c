/* Times as the values of a template. */
#include "base/text.h"
#include "template/go/time.h"

static void write_time(struct sv_go_writer *out, const void *state)
{
	sv_time_write(out, sv_slice_of("2006-01-02 15:04:05.999999999 -0700 MST"), state);
}

static void write_time_json(struct sv_go_writer *out, const void *state)
{
	sv_time_write(out, sv_slice_of(SV_TIME_RFC_3339), state);
}

static void write_location(struct sv_go_writer *out, const void *state)
{
	sv_write_text(out, ((const struct sv_time *)state)->zone);
}

static void write_location_json(struct sv_go_writer *out, const void *state)
{
	(void)state;
	sv_go_raise(out->go, SV_UNSUPPORTED, "a time's location has no JSON here; use its String");
}

static bool have_same_zone(const void *left_state, const void *right_state)
{
	const struct sv_time *left = left_state;
	const struct sv_time *right = right_state;
	return left->offset == right->offset && sv_equal(left->zone, right->zone);
}

static bool are_same(const void *left_state, const void *right_state)
{
	const struct sv_time *left = left_state;
	const struct sv_time *right = right_state;
	return left->seconds == right->seconds && left->nanoseconds == right->nanoseconds &&
	       have_same_zone(left, right);
}

static const struct sv_opaque_type time_type = {"time.Time", are_same, write_time, write_time_json};
const struct sv_opaque_type sv_location_type = {"*time.Location", have_same_zone, write_location,
						write_location_json};

struct sv_value sv_time_value(struct sv_go *go, struct sv_time time)
{
	struct sv_time *state = sv_go_new(go, struct sv_time);
	*state = time;
	return (struct sv_value){.kind = SV_GO_OPAQUE, .opaque = {&time_type, state}};
}

const struct sv_time *sv_time_peek(struct sv_value value)
{
	return value.kind == SV_GO_OPAQUE && value.opaque.type == &time_type ? value.opaque.state
									     : NULL;
}

struct sv_slice sv_time_name(struct sv_go *go, struct sv_value named)
{
	if (named.named != SV_GO_DURATION) {
		struct sv_slice layout =
			sv_slice_of(named.named == SV_GO_MONTH ? "January" : "Monday");
		return sv_layout_name(sv_layout_take(&layout), named.integer);
	}
	struct sv_go_writer *out = sv_go_writer_new(go);
	sv_time_write_duration(out, named.integer);
	return sv_go_writer_finish(out);
}

struct sv_time sv_time_in_utc(struct sv_time time)
{
	return (struct sv_time){time.seconds, time.nanoseconds, 0, "UTC"};
}

struct sv_time sv_time_add(struct sv_time time, int64_t duration)
{
	time.nanoseconds += duration % SV_TIME_SECOND + SV_TIME_SECOND;
	time.seconds += duration / SV_TIME_SECOND + time.nanoseconds / SV_TIME_SECOND - 1;
	time.nanoseconds %= SV_TIME_SECOND;
	return time;
}
