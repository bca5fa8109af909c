#include "judge/drift/copy_arrival.h"

#include "base/text.h"
#include "doc/pointer.h"
#include "karmada/member/stamps.h"

/* A Work's times are by the control plane's clock, and its copy's by the member's. */
#define CLOCK_SLACK_SECONDS 5

static bool stamp_differs(const struct sv_copy_case *facts, const char *stamp)
{
	const char *live = sv_object_annotation(facts->live, stamp);
	return *live && !sv_equal(live, sv_object_annotation(facts->manifest, stamp));
}

bool sv_copy_has_old_stamps(const struct sv_copy_case *facts)
{
	return stamp_differs(facts, SV_TEMPLATE_GENERATION_STAMP) ||
	       stamp_differs(facts, SV_TEMPLATE_UID_STAMP);
}

/* The Work's last edit suspended or resumed dispatch, which need not change its manifest. */
static bool was_only_switched(const struct sv_wanted_copy *wanted)
{
	return wanted->edited_at && wanted->edited_at <= wanted->switched_at;
}

/*
 * No stamp changes with an override, a share of replicas or a kind that has no generation, and
 * Applied stays True. So only times and holds tell whether the present manifest has arrived.
 */
bool sv_copy_may_be_behind(const struct sv_copy_case *facts)
{
	const struct sv_wanted_copy *wanted = facts->wanted;
	int64_t written_at = sv_copy_written_at(facts->live);
	bool held = wanted->suspended || wanted->refusal || facts->member->down;
	if (sv_copy_has_old_stamps(facts))
		return true;
	if (!written_at || !wanted->edited_at)
		return wanted->suspended || wanted->refusal;
	if (held)
		return wanted->edited_at > written_at - CLOCK_SLACK_SECONDS;
	return wanted->edited_at > written_at + CLOCK_SLACK_SECONDS && !was_only_switched(wanted);
}

/* Then the copy has had all of the manifest's spec, but perhaps its share of replicas. */
static bool stamps_are_current(const struct sv_copy_case *facts)
{
	return !facts->wanted->overridden && !sv_copy_has_old_stamps(facts) &&
	       sv_object_has_annotation(facts->live, SV_TEMPLATE_GENERATION_STAMP);
}

/* Then whatever the copy lacks was taken out of it. */
static bool has_had_all_fields(const struct sv_copy_case *facts)
{
	return stamps_are_current(facts) ||
	       (facts->wanted->suspended && was_only_switched(facts->wanted) &&
		!sv_copy_has_old_stamps(facts));
}

static bool is_stamp(const char *path)
{
	return sv_pointer_within(path, "/metadata") && sv_contains(path, "karmada.io~1");
}

bool sv_copy_awaits_change(const void *context, const struct sv_difference *difference)
{
	const struct sv_copy_case *facts = context;
	if (difference->change != SV_REMOVED)
		return !*difference->manager;
	return !has_had_all_fields(facts) &&
	       !sv_equal(difference->path, "/metadata/labels/karmada.io~1managed");
}

bool sv_copy_is_no_news(const void *context, const struct sv_difference *difference)
{
	const struct sv_copy_case *facts = context;
	bool admitted = was_only_switched(facts->wanted) && stamps_are_current(facts) &&
			sv_pointer_within(difference->path, "/spec") &&
			!sv_one_of(difference->path, "/spec/replicas", "/spec/completions");
	return (admitted || is_stamp(difference->path)) && sv_copy_awaits_change(facts, difference);
}
