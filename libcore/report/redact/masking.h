/* Hiding secret values in a tree, and telling how much that changed its meaning. */
#pragma once

#include "desired/insights.h"
#include "doc/masking/secrets.h"

#define SV_MASKING_WITHHELD SV_MASK " (withheld: it may quote a Secret)"

struct sv_masking {
	struct sv_secrets *secrets;
	json_t *names; /* a set of what objects are called, which is no secret */
	json_t *specs; /* {"KIND/NAME" of a profile: how far the Secrets that it names reach} */
	bool sources;  /* the strings are manifests that people wrote, not copies that were made */
	const struct sv_insights *insights;
};

enum sv_loss {
	SV_LOST_NOTHING,
	SV_LOST_PROSE,   /* parts of messages, which no verdict rests on */
	SV_LOST_SECRETS, /* the values of embedded Secrets, which are never judged */
	SV_LOST_MEANING,
};

/* Masks the member `key` of `holder` in place. In a status, messages are prose. */
enum sv_loss sv_masking_apply(const struct sv_masking *masking, json_t *holder, const char *key);
/* The same for a whole object, whose identity and managedFields stay. */
enum sv_loss sv_masking_apply_object(const struct sv_masking *masking, json_t *object);
/* Replaces each message in a tree, for when the secrets that it may quote are not known. */
void sv_masking_blank_messages(json_t *value);
/* Masks the values that each message quotes, for when they may be those of an earlier Secret. */
void sv_masking_blank_quotations(json_t *value);
