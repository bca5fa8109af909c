#include "controller/promotion.h"

#include "base/text.h"
#include "doc/object.h"
#include "fleet/names.h"

static char *profile_name(const json_t *promotion, const json_t *stage)
{
	return sv_format("%s-%s", sv_object_name(promotion), sv_text_at(stage, "name"));
}

json_t *sv_stage_profile(const json_t *promotion, const json_t *stage)
{
	sv_auto_free char *name = profile_name(promotion, stage);
	json_t *profile = json_pack("{ss ss s{ss s{ss}} so*}", "apiVersion", SV_CONFIG_API, "kind",
				    "ClusterProfile", "metadata", "name", name, "labels",
				    SV_PROMOTION_LABEL, sv_object_name(promotion), "spec",
				    json_deep_copy(sv_at(promotion, "spec", "profileSpec")));
	sv_json_mirror_member(sv_json_ensure_object_peek(profile, "spec"), stage,
			      "clusterSelector");
	return profile;
}

char *sv_stage_hold(const json_t *promotion, size_t index)
{
	if (!index)
		return NULL;
	const json_t *stages = sv_at(promotion, "spec", "stages");
	const json_t *earlier = json_array_get(stages, index - 1);
	const char *trigger = "";
	if (sv_at(earlier, "trigger", "manual"))
		trigger = " and approved";
	else if (sv_at(earlier, "trigger", "auto"))
		trigger = " and its trigger has passed";
	return sv_format("held back: stage %s of ClusterPromotion %s waits until %s is deployed%s",
			 sv_text_at(json_array_get(stages, index), "name"),
			 sv_object_name(promotion), sv_text_at(earlier, "name"), trigger);
}

static bool is_owner(const json_t *promotion, const json_t *profile)
{
	sv_json_each(owner, sv_at(profile, "metadata", "ownerReferences"))
		if (sv_equal(sv_text_at(owner, "kind"), "ClusterPromotion") &&
		    sv_equal(sv_text_at(owner, "name"), sv_object_name(promotion)))
			return true;
	return false;
}

bool sv_promotion_drops(const json_t *promotion, const json_t *profile)
{
	sv_json_each(stage, sv_at(promotion, "spec", "stages")) {
		sv_auto_free char *name = profile_name(promotion, stage);
		sv_auto_free char *checks = sv_format("preverification-%s", name);
		if (sv_one_of(sv_object_name(profile), name, checks))
			return false;
	}
	return is_owner(promotion, profile);
}

/* Sveltos leaves its ownerReference on what it preserves, so Kubernetes collects that. */
bool sv_promotion_takes_along(const json_t *promotion, const json_t *profile)
{
	return !sv_true_at(promotion, "spec", "preserveClusterProfilesOnDelete") ||
	       is_owner(promotion, profile);
}
