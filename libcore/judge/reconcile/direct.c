/* Whether an object may be written from here. */
#include "judge/reconcile/direct.h"

#include <fnmatch.h>

#include "base/text.h"
#include "controller/compat/charts.h"
#include "controller/compat/stamps.h"
#include "controller/holds.h"
#include "controller/stamps.h"
#include "controller/status.h"
#include "desired/applied.h"
#include "doc/managed_fields.h"
#include "fleet/credentials.h"
#include "judge/reconcile/repair.h"
#include "judge/stale/leftover.h"
#include "live/claim.h"

#define ASK_THE_CONTROLLER "; leave out --direct to have Sveltos deploy it"

void sv_restoration_clear(struct sv_restoration *restoration)
{
	json_decref(restoration->wanted);
	json_decref(restoration->excluded);
	json_decref(restoration->extras);
	json_decref(restoration->undecorated);
	json_decref(restoration->drifted);
	free(restoration->revision);
}

static bool refuse(struct sv_finding *repair, const char *reason, const char *message)
{
	sv_repair_refuse(repair, reason, "%s", message);
	return false;
}

static bool check_summary(const struct sv_direct_case *facts, struct sv_finding *repair)
{
	if (facts->holds & SV_HOLD_DELETING)
		return refuse(repair, "Deleting", sv_holds_clause_peek(SV_HOLD_DELETING));
	if (facts->holds & SV_HOLD_DRY_RUN)
		return refuse(repair, "DryRun", sv_holds_clause_peek(SV_HOLD_DRY_RUN));
	if (facts->holds & SV_HOLD_PAUSED)
		sv_details_note(repair->details,
				"Sveltos is paused here; this writes all the same");
	return true;
}

/* Why what `drift` saw could not be read or rendered again, or NULL. */
static const struct sv_error *unread_peek(const struct sv_direct_case *facts)
{
	const struct sv_part *part = facts->part;
	if (facts->pair)
		return facts->pair->found.live || sv_error_is_absence(&facts->pair->found.error)
			       ? NULL
			       : &facts->pair->found.error;
	if (facts->finding->verdict == SV_REPORTED)
		return NULL;
	if (part->unreached.code)
		return &part->unreached;
	return part->desired && part->desired->problem_count ? &part->desired->problems->error
							     : NULL;
}

static bool check_object(const struct sv_direct_case *facts, struct sv_finding *repair)
{
	const struct sv_pair *pair = facts->pair;
	const struct sv_error *unread = unread_peek(facts);
	if (unread) {
		sv_finding_settle(repair, SV_CHANGE_FAILED, "it could not be read again: %s",
				  unread->text);
		return false;
	}
	if (!pair)
		return refuse(repair, "NeedsController",
			      "there is no object to apply" ASK_THE_CONTROLLER);
	if (!pair->found.live != (facts->finding->verdict == SV_MISSING)) {
		sv_finding_settle(repair, SV_CHANGED_MEANWHILE,
				  "it changed meanwhile; run reconcile again");
		return false;
	}
	if (sv_object_is_deleting(pair->found.live))
		return refuse(repair, "Deleting",
			      "it is being deleted; run this again once it is gone");
	sv_auto_free char *tenant = sv_summary_tenant(facts->part->summary);
	if (tenant && pair->wanted->local)
		return refuse(repair, "Tenant",
			      "Sveltos writes it with a tenant's rights, and this would use "
			      "yours" ASK_THE_CONTROLLER);
	return true;
}

static char *other_holder(const struct sv_direct_case *facts)
{
	const struct sv_wanted *wanted = facts->pair->wanted;
	const json_t *live = facts->pair->found.live;
	struct sv_stamps stamps = sv_stamps_read(live);
	char *holder = NULL;
	if (!wanted->release) {
		sv_claim_object(facts->part->summary, wanted, live, &holder);
	} else if (stamps.mark == SV_MARK_OWNED &&
		   !sv_stamps_name_profile(&stamps, facts->part->summary->profile)) {
		holder = sv_format("%s/%s", stamps.owner_kind, stamps.owner_name);
	} else if (*stamps.release_name &&
		   !(sv_equal(stamps.release_name, wanted->release->name) &&
		     sv_equal(stamps.release_namespace, wanted->release->namespace))) {
		holder = sv_format("the Helm release %s/%s", stamps.release_namespace,
				   stamps.release_name);
	}
	return holder;
}

static bool check_holder(const struct sv_direct_case *facts, struct sv_finding *repair)
{
	sv_auto_free char *holder = facts->pair->found.live ? other_holder(facts) : NULL;
	if (!holder)
		return true;
	sv_auto_free char *message = sv_format("it is held by %s", holder);
	return refuse(repair, "Conflict", message);
}

/* Checks that what would be written is what Sveltos deployed. */
static bool check_proof(const struct sv_direct_case *facts, struct sv_finding *repair)
{
	const struct sv_wanted_release *release = facts->pair->wanted->release;
	if (release && !release->has_stored_objects)
		return refuse(repair, "Unproved",
			      "Helm has stored no manifest of it" ASK_THE_CONTROLLER);
	if (release && release->stored->state != SV_RELEASE_DEPLOYED)
		return refuse(repair, "Unproved",
			      "its release's latest revision is not deployed" ASK_THE_CONTROLLER);
	if (release && (release->values_replaced || release->version_replaced))
		return refuse(repair, "Unproved",
			      "its release was upgraded outside Sveltos" ASK_THE_CONTROLLER);
	if (release || sv_pair_is_stamped(facts->pair))
		return true;
	/* A deleted object took its stamp along, so the rest of its source has to vouch for it. */
	if (facts->source_in_doubt)
		return refuse(repair, "Unproved",
			      "it has no matching hash stamp, and its source may not be what was "
			      "deployed" ASK_THE_CONTROLLER);
	sv_details_note(repair->details,
			"it has no hash stamp left, and is written as its source renders now");
	return true;
}

static bool check_additions(const struct sv_direct_case *facts, struct sv_finding *repair)
{
	size_t added = sv_fields_count_added(sv_at(facts->finding->details, "fields"));
	if (!added || facts->remove_added)
		return true;
	if (added == json_array_size(sv_at(facts->finding->details, "fields")))
		return refuse(repair, "AddedField",
			      "applying again leaves added fields; add --remove-added");
	sv_details_note(repair->details, "its added fields stay without --remove-added");
	return true;
}

/* A live object that the same deploy wrote in the same way, or NULL. */
static const json_t *sibling_peek(const struct sv_direct_case *facts)
{
	const struct sv_wanted *wanted = facts->pair->wanted;
	for (size_t i = 0; i < facts->part->pair_count; i++) {
		const struct sv_pair *other = &facts->part->pairs[i];
		if (other->found.live && other->wanted->release == wanted->release &&
		    other->wanted->local == wanted->local && !other->wanted->crd_rule &&
		    (wanted->release || sv_pair_is_stamped(other)))
			return other->found.live;
	}
	return NULL;
}

/* Those of the profile's extras that `applied` has, and a chart does not give by itself. */
static json_t *extras_in(const struct sv_direct_case *facts, const json_t *applied)
{
	static const char *const sections[][2] = {{"labels", "extraLabels"},
						  {"annotations", "extraAnnotations"}};
	const struct sv_wanted *wanted = facts->pair->wanted;
	json_t *extras = json_object();
	for (size_t i = 0; i < SV_COUNT(sections); i++) {
		const char *section = sections[i][0];
		sv_json_each_member(key, value, sv_at(facts->part->summary->spec, sections[i][1])) {
			if (!wanted->release ||
			    !sv_json_equal(sv_at(applied, "metadata", section, key),
					   sv_at(wanted->object, "metadata", section, key)))
				json_object_set_new(sv_json_ensure_object_peek(extras, section),
						    key, json_true());
		}
	}
	return extras;
}

/*
 * managedFields come first, since they outlive an upgrade of Sveltos until the release's own. An
 * absent object has only those of its siblings.
 */
static bool is_patched_by_helm(const struct sv_direct_case *facts, const json_t *sibling)
{
	const json_t *witness = facts->pair->found.live ? facts->pair->found.live : sibling;
	if (sv_object_written_by(witness, SV_MANAGER_BINARY, true))
		return false;
	return sv_object_written_by(witness, SV_MANAGER_BINARY, false) ||
	       sv_compat_upgrade_method(facts->part->summary->cluster, NULL) == SV_UPGRADE_PATCHES;
}

static void follow_release(const struct sv_direct_case *facts, struct sv_restoration *restoration)
{
	const struct sv_wanted *wanted = facts->pair->wanted;
	const struct sv_cluster *cluster = facts->part->summary->cluster;
	const json_t *sibling = sibling_peek(facts);
	if (!wanted->release) {
		sv_compat_stamp_as_running(sv_at(restoration->wanted, "metadata"),
					   &(struct sv_stamping){facts->install, cluster,
								 wanted->hashed, sibling,
								 wanted->local});
		return;
	}
	restoration->patched =
		wanted->crd_rule != SV_CRD_UPGRADED && is_patched_by_helm(facts, sibling);
	if (json_object_size(restoration->extras))
		restoration->undecorated = json_deep_copy(sv_at(wanted->object, "metadata"));
}

static struct sv_restoration restoration_of(const struct sv_direct_case *facts)
{
	const struct sv_part *part = facts->part;
	const struct sv_wanted *wanted = facts->pair->wanted;
	const json_t *live = facts->pair->found.live;
	json_t *applied = sv_wanted_as_applied(part->desired, wanted, false);
	struct sv_restoration restoration = {
		.wanted = applied,
		.excluded = json_deep_copy(wanted->excluded),
		.extras = extras_in(facts, applied),
		.drifted = json_object(),
		.revision = live ? sv_leftover_revision(live) : NULL,
		.manager = sv_wanted_manager_peek(wanted),
		.helm = wanted->release != NULL,
		.local = wanted->local,
		.confidential = wanted->origin->secret,
		.replaced = sv_wanted_is_replaced(wanted),
		.stamped = sv_pair_is_stamped(facts->pair),
		.makes_namespace = !wanted->release && !wanted->origin->skip_namespace_creation,
	};
	follow_release(facts, &restoration);
	sv_json_each(field, sv_at(facts->finding->details, "fields")) {
		const char *label = sv_text_at(field, "label");
		json_t *goes =
			json_boolean(facts->remove_added && sv_true_at(field, "survivesRedeploy"));
		json_object_set(restoration.drifted, label, goes);
		/* A list's item whose name is masked was shown by its position. */
		if (fnmatch("*\\[[0-9]*", label, 0) == 0)
			json_object_set(restoration.drifted, sv_text_at(field, "path"), goes);
	}
	json_auto_t *object = sv_summary_object(part->summary);
	restoration.deployed_at = sv_feature_applied_at(object, part->feature);
	return restoration;
}

struct sv_finding sv_direct_plan(const struct sv_direct_case *facts,
				 struct sv_restoration *restoration)
{
	struct sv_finding repair = {facts->finding->place,
				    .details = json_pack("{ss ss s[o]}", "method", "Direct",
							 "trigger", "Drift", "causes",
							 sv_finding_brief(facts->finding))};
	if (check_summary(facts, &repair) && check_object(facts, &repair) &&
	    check_holder(facts, &repair) && check_proof(facts, &repair) &&
	    check_additions(facts, &repair))
		*restoration = restoration_of(facts);
	else
		json_object_del(repair.details, "notes");
	return repair;
}
