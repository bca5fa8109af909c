/* Writes a verdict on what Sveltos deployed as the report's item. */
#include "desired/applied.h"
#include "judge/drift/drift.h"

struct sv_finding sv_drift_finding(const struct sv_drift_case *facts, struct sv_ref ref,
				   const struct sv_pair *pair,
				   const struct sv_drift_verdict *verdict,
				   const struct sv_mask *mask)
{
	if (pair && !pair->found.live && verdict->verdict == SV_PENDING)
		ref = sv_mask_ref(mask, ref);
	json_t *item = json_object();
	struct sv_finding finding = {
		sv_place_object(facts->part->summary, facts->part->feature, ref), verdict->verdict,
		item, verdict->also_pending ? SV_PENDING : SV_NO_VERDICT};
	finding.place.local = pair && pair->wanted->local;
	struct sv_drift_view view = {.mask = mask, .all = facts->options->all};
	if (pair) {
		view.live = pair->found.live;
		view.spares_excluded =
			verdict->comparison.count &&
			sv_wanted_drops_exclusions(facts->part->desired, pair->wanted, true);
	}
	sv_drift_describe(item, verdict, &view);
	const struct sv_origin *origin = pair ? pair->wanted->origin : NULL;
	/* A remoteURL has no kind, and its address may hold a token. */
	if (origin && *origin->kind)
		json_object_set_new(item, "source",
				    sv_ref_to_json((struct sv_ref){
					    "", origin->kind, origin->namespace, origin->name}));
	if (sv_drift_is_repairable(verdict->verdict))
		json_object_set_new(item, "repair", sv_drift_repair(facts, ref, pair, verdict));
	return finding;
}
