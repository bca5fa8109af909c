/* The reads and judgements that make one cluster's plan. */
#include "judge/diff/predict.h"
#include "run/diff/preview.h"

/* Other profiles matter where they want the same object, or bring what an object needs. */
static bool has_bearing(void *context, const struct sv_part *part, const struct sv_wanted *wanted)
{
	(void)part;
	struct sv_ref ref = sv_ref_of(wanted->object);
	return sv_plan_namesakes_peek(context, ref, wanted->local) || sv_is_crd(ref) ||
	       sv_object_is(wanted->object, "", "Namespace");
}

static struct sv_inventory take_stock(struct sv_outlook *outlook, struct sv_site *site,
				      bool selected)
{
	struct sv_plan *plan = &outlook->plan;
	sv_auto_free const struct sv_summary **summaries = NULL;
	size_t count = 0;
	for (size_t i = 0; i < plan->intents.count; i++) {
		const struct sv_intent *intent = &plan->intents.all[i];
		if (intent->aim == SV_AIM_DEPLOY && intent->summary->selected == selected)
			*SV_APPEND(summaries, count) = intent->summary;
	}
	struct sv_inventory_options options = {outlook->world->renderer, site->preview->locals,
					       SV_HELM_RENDERED, selected ? NULL : has_bearing,
					       plan};
	struct sv_inventory inventory =
		sv_inventory_take(site->job->visit, summaries, count, &options);
	struct sv_intent *intent = plan->intents.all;
	for (size_t i = 0; i < inventory.part_count; i++) {
		const struct sv_part *part = &inventory.parts[i];
		while (intent->summary != part->summary)
			intent++;
		intent->parts[part->feature] = part;
		sv_plan_add_part(plan, intent, part);
	}
	return inventory;
}

void sv_outlook_make(struct sv_outlook *outlook, struct sv_site *site)
{
	outlook->inventories[0] = take_stock(outlook, site, true);
	sv_removals_add(outlook, site);
	if (sv_plan_is_contested(&outlook->plan))
		outlook->inventories[1] = take_stock(outlook, site, false);
	sv_plan_judge(&outlook->plan);
	sv_dry_run(&outlook->plan, site);
	sv_plan_settle(&outlook->plan);
}

void sv_outlook_clear(struct sv_outlook *outlook)
{
	sv_removals_clear(outlook);
	for (size_t i = 0; i < SV_COUNT(outlook->inventories); i++)
		sv_inventory_clear(&outlook->inventories[i]);
	sv_plan_clear(&outlook->plan);
}
