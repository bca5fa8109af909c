/*
 * Whether a Work has the overrides that the policies now give it. Its annotations list the rules
 * that were applied, but outlive the last of their kind; where they disagree with the policies, the
 * manifest decides.
 */
#pragma once

#include <stdint.h>

#include "karmada/evidence/evidence.h"

/* The references of the policies that the member's Work records. */
json_t *sv_overrides_recorded(const struct sv_binding_evidence *evidence, const char *member);
/* Whether a rule on the record in a Work's digest has this word, in a path, a value or its own
 * name. */
bool sv_overrides_mention(const json_t *work, const char *word);

enum sv_override_state {
	SV_OVERRIDES_ARRIVED,
	SV_OVERRIDES_UNREAD,    /* something that decides it could not be read */
	SV_OVERRIDES_UNDECIDED, /* the record may mislead, and the manifest does not tell */
	SV_OVERRIDES_OVERTAKEN, /* the Cluster was edited, for which Karmada builds no Work anew */
	SV_OVERRIDES_PENDING,
	SV_OVERRIDES_FAILING, /* one cannot be applied, so the Work stays as it is */
};

struct sv_override_check {
	enum sv_override_state state;
	json_t *in_effect; /* references: those on record that the policies bear out */
	json_t *differing; /* references: those about which the record and the policies disagree */
	int64_t edited_at; /* the latest edit of those; 0 if one is gone, which leaves no time */
	struct sv_error failure; /* quotes no value */
};

#define sv_auto_override_check sv_auto(sv_override_check_clear) struct sv_override_check

/* Without `evidence->whole` it goes by the record alone. */
struct sv_override_check sv_overrides_check(const struct sv_binding_evidence *evidence,
					    const char *member);
void sv_override_check_clear(struct sv_override_check *check);
/* Names the differing policies, for a message. */
char *sv_override_check_names(const struct sv_override_check *check);

/* What the member's Work should hold, as sv_manifest_hash() without marks; NULL if unknown. */
json_t *sv_overridden_content(const struct sv_binding_evidence *evidence, const char *member);
