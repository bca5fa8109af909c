/*
 * The answers to one release's `lookup` calls. Each is read once, through the profile's own
 * connection, so that every render of the release sees the same cluster.
 */
#pragma once

#include "desired/pass/pass.h"

#define SV_LOOKUP_WITHHELD                                                                         \
	"the chart looks up a Secret that the snapshot withheld; take it with --show-secrets, or " \
	"ask the live cluster"

struct sv_lookups {
	struct sv_api *api;
	const char *release;
	json_t *answers;  /* by what was asked */
	bool masks;       /* as it does without --show-secrets */
	bool discreet;    /* the chart has a Secret's value, so what it asks for may spell that */
	json_t *secrets;  /* the answers that hold secret values */
	bool lost_secret; /* one that was asked for is absent, or has an empty value */
	bool guessed;     /* a snapshot withheld a Secret's values, and others stood in */
	bool hides_withheld; /* such a Secret is then absent, if it may hold a certificate */
};

/* Who asks. */
struct sv_lookup_view {
	struct sv_lookups *lookups;
	unsigned trial; /* each has other stand-ins for withheld values */
	bool decoy;     /* it gets Secrets disguised, and only what a real render has read */
	enum sv_disguise disguise;
	bool afresh; /* the release's own objects are to seem absent */
};

/* It lasts as long as the pass's `desired`. */
struct sv_lookups *sv_lookups_new_peek(struct sv_pass *pass,
				       const struct sv_wanted_release *release);

/* Whether it has found a Secret that is not its own. */
bool sv_lookups_found_foreign_secret(const struct sv_lookups *lookups);
/* Whether the chart has asked for this object by name, and found it. */
bool sv_lookups_found(const struct sv_lookups *lookups, struct sv_ref ref);

/*
 * The object or, if `ref` has no name, the list. SV_NOT_FOUND is an answer; any other error means
 * that the chart cannot be rendered as Sveltos would.
 */
json_t *sv_lookups_answer(struct sv_lookup_view view, struct sv_ref ref, struct sv_error *err);
