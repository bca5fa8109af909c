#include "live/claim.h"

#include "base/text.h"
#include "controller/compat/deploys.h"
#include "controller/stamps.h"
#include "fleet/identity.h"

static bool reference_conflicts(const struct sv_stamps *stamps, const struct sv_origin *origin)
{
	return origin->tier >= stamps->reference_tier && *stamps->reference.kind &&
	       !(sv_equal(stamps->reference.kind, origin->stamp.kind) &&
		 sv_equal(stamps->reference.namespace, origin->stamp.namespace) &&
		 sv_equal(stamps->reference.name, origin->stamp.name));
}

static bool owner_conflicts(const struct sv_stamps *stamps, const struct sv_profile *profile,
			    const json_t *live)
{
	if (*sv_object_annotation(live, SV_KEY("owner-name")))
		return !sv_stamps_name_profile(stamps, profile);
	bool held = false;
	sv_json_each(owner, sv_at(live, "metadata", "ownerReferences")) {
		struct sv_stamps named = {.owner_kind = sv_text_at(owner, "kind"),
					  .owner_name = sv_text_at(owner, "name")};
		if (sv_stamps_name_profile(&named, profile))
			return false;
		held = held || sv_owner_is_sveltos(owner);
	}
	return held;
}

static char *describe_holder(const struct sv_stamps *stamps)
{
	sv_auto_buffer text = {0};
	if (*stamps->owner_name)
		sv_buffer_format(&text, "%s/%s", stamps->owner_kind, stamps->owner_name);
	else
		sv_buffer_add(&text, "another Sveltos owner");
	if (*stamps->reference.kind) {
		sv_auto_free char *source = sv_ref_describe(stamps->reference);
		sv_buffer_format(&text, " (from %s)", source);
	}
	return sv_buffer_take(&text);
}

enum sv_claim sv_claim_object(const struct sv_summary *summary, const struct sv_wanted *wanted,
			      const json_t *live, char **holder)
{
	if (!live || wanted->release)
		return SV_CLAIM_FREE;
	struct sv_stamps stamps = sv_stamps_read(live);
	/* Before v1.2 Sveltos looks for a reference only among the labels. */
	bool reads_reference = sv_compat_has_reference_tiers(summary->cluster) ||
			       sv_at(live, "metadata", "labels", SV_KEY("reference-name"));
	if (!(reads_reference && reference_conflicts(&stamps, wanted->origin)) &&
	    !owner_conflicts(&stamps, summary->profile, live))
		return SV_CLAIM_FREE;
	if (holder)
		*holder = describe_holder(&stamps);
	return sv_summary_tier(summary) < stamps.owner_tier ? SV_CLAIM_TAKEOVER : SV_CLAIM_CONFLICT;
}
