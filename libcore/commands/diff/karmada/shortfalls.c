/* Where a proposed policy does less than it asks, which no item would show. */
#include "base/text.h"
#include "commands/diff/karmada/plane_preview.h"
#include "doc/prose/phrases.h"

#define MOST_NAMED 5

/* By a proposed policy's id, each holds a set of texts. */
struct shortfalls {
	json_t *left_out; /* sentences on members */
	json_t *unmoved;  /* templates whose replicas stay where they are */
	json_t *ungained; /* templates that another policy has */
};

static struct sv_proposed *proposed_peek(const struct sv_plane_preview *preview,
					 const json_t *policy)
{
	return policy ? sv_proposed_peek(preview->review->changes, sv_ref_of(policy)) : NULL;
}

static void add(json_t *by_policy, const json_t *policy, const char *text)
{
	sv_auto_free char *id = sv_policy_id(sv_ref_of(policy));
	json_object_set_new(sv_json_ensure_object_peek(by_policy, id), text, json_true());
}

static void find_in_schedule(const struct shortfalls *found, const struct sv_template_plan *plan)
{
	sv_json_each(sentence, plan->left_out)
		add(found->left_out, plan->policy, json_string_value(sentence));
	sv_auto_free char *what = sv_ref_describe(sv_ref_of(plan->template));
	if (plan->keeps_shares)
		add(found->unmoved, plan->policy, what);
}

static void find_ungained(const struct sv_plane_preview *preview, const struct shortfalls *found,
			  const struct sv_template_plan *plan)
{
	sv_auto_free struct sv_policy_match *matches = sv_policies_selecting(
		&preview->after.policies, SV_PROPAGATION_POLICY, plan->template);
	for (const struct sv_policy_match *match = matches; match->policy; match++) {
		struct sv_proposed *rival = proposed_peek(preview, match->policy);
		if (!rival || match->policy == plan->policy)
			continue;
		rival->used = true;
		sv_auto_free char *what = sv_ref_describe(sv_ref_of(plan->template));
		sv_auto_free char *holder = sv_policy_id(sv_ref_of(plan->policy));
		sv_auto_free char *text = sv_format("%s (of %s)", what, holder);
		add(found->ungained, match->policy, text);
	}
}

/* A note for each policy, with its texts between `before` and `after`. */
static void note_each(const struct sv_plane_preview *preview, const json_t *by_policy,
		      const char *before, const char *after)
{
	sv_json_each_member(id, set, by_policy) {
		json_auto_t *texts = sv_json_sorted_keys(set);
		sv_auto_free char *some = sv_phrase_some(texts, MOST_NAMED, ", ");
		sv_findings_note(preview->findings, (struct sv_place){.profile = id}, "%s %s %s%s",
				 id, before, some, after);
	}
}

/* The names in `value`, a part of the policy, that are no member's. */
static void find_strangers(const struct sv_plane_preview *preview, json_t *strangers,
			   const json_t *policy, const json_t *value)
{
	sv_json_each(item, value)
		find_strangers(preview, strangers, policy, item);
	sv_json_each_member(key, member, value) {
		sv_json_each(name, sv_one_of(key, "clusterNames", "exclude") ? member : NULL)
			if (!sv_at(preview->records.members, sv_json_text_peek(name)))
				add(strangers, policy, sv_json_text_peek(name));
		if (!sv_equal(key, "overriders"))
			find_strangers(preview, strangers, policy, member);
	}
}

void sv_plane_preview_note_shortfalls(const struct sv_plane_preview *preview)
{
	json_auto_t *strangers = json_object();
	sv_json_each_member(id, policy, preview->after.policies.by_id)
		if (proposed_peek(preview, policy))
			find_strangers(preview, strangers, policy, sv_at(policy, "spec"));
	note_each(preview, strangers, "names", ", but Karmada has no such member");

	json_auto_t *left_out = json_object();
	json_auto_t *unmoved = json_object();
	json_auto_t *ungained = json_object();
	const struct shortfalls found = {left_out, unmoved, ungained};
	sv_json_each_member(key, template, preview->after.templates) {
		const struct sv_template_plan *plan =
			sv_forecast_peek(&preview->forecasts.eventually.after, key);
		if (proposed_peek(preview, plan->policy))
			find_in_schedule(&found, plan);
		if (plan->policy)
			find_ungained(preview, &found, plan);
	}
	note_each(preview, left_out, "leaves out a member:", "");
	note_each(preview, unmoved, "moves no replica of",
		  ": the scheduler does not rebalance. Later shares are unknown, since its "
		  "estimate of free capacity decides them");
	note_each(preview, ungained, "does not gain",
		  ": a policy keeps what it has, whatever the priorities, and a free template "
		  "goes to the strongest");
}
