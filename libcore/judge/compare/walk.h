/* What the files of the comparison share. */
#pragma once

#include "base/text.h"
#include "doc/managed_fields.h"
#include "judge/compare/compare.h"

#define SV_UNPAIRED SIZE_MAX

enum sv_author_role {
	SV_AUTHOR_NOBODY,
	SV_AUTHOR_DEPLOYER, /* Sveltos or its Helm: what it owns is as it sent it */
	SV_AUTHOR_CREATOR,  /* wrote the whole object, so it owns every default too */
	SV_AUTHOR_HAND,     /* see sv_manager_is_hand() */
	SV_AUTHOR_OTHER,
};

struct sv_author {
	struct sv_writer writer;
	enum sv_author_role role;
	bool writes_status; /* so it is a controller, unless its role is SV_AUTHOR_HAND */
};

struct sv_owner {
	const struct sv_author *author;
	const json_t *node;
};

struct sv_walk {
	const json_t *object; /* the wanted one */
	const json_t *live;
	const struct sv_compare_rules *rules;
	struct sv_comparison *result;
	struct sv_author *authors;
	size_t author_count;
	size_t spent;
	size_t steps;
	bool secret;
	bool custom;    /* not a kind of Kubernetes' own */
	bool replaced;  /* Sveltos writes it with PUT */
	bool deployed;  /* some author is the deployer */
	bool reencoded; /* a controller has updated it, which drops zero values of its Go type */
};

/* One place in both objects. */
struct sv_spot {
	struct sv_walk *walk;
	const struct sv_spot *parent;
	const char *key;         /* NULL for a list's item and the root */
	const json_t *key_names; /* of the list that holds this item, if it has keys */
	const json_t *sequence;  /* see struct sv_difference */
	size_t live_index;
	size_t wanted_index;
	const json_t *wanted;
	const json_t *live;
	const json_t *applied; /* here in kubectl's last-applied annotation */
	struct sv_owner *owners;
	size_t owner_count;
	/* Within a value that is only ever replaced whole: who replaced it last. */
	const struct sv_author *atomic;
};

#define sv_auto_spot sv_auto(sv_spot_clear) struct sv_spot

/* Counts steps. Past the limit it marks the result as truncated, and gives false. */
bool sv_walk_afford(struct sv_walk *walk, size_t steps);

/* authors.c */
extern const struct sv_author sv_author_deployer;
void sv_walk_read_authors(struct sv_walk *walk, const json_t *live);
/* The deployer's part of the value here, or NULL. */
const json_t *sv_spot_deployer_peek(const struct sv_spot *spot);
bool sv_spot_has_others(const struct sv_spot *spot);
/* Who, besides the deployer, wrote the value here as a whole; never NULL. */
const struct sv_author *sv_spot_author_peek(const struct sv_spot *spot);
/* Whether there is evidence that the author wrote the value here as a controller. */
bool sv_spot_is_controllers(const struct sv_spot *spot, const struct sv_author *author);
/* Whether the author changed the value here since the deploy, without such evidence. */
bool sv_spot_is_edited_by(const struct sv_spot *spot, const struct sv_author *author);

/* managers.c */
enum sv_overlap {
	SV_OVERLAP_NONE,
	SV_OVERLAP_PART,
	SV_OVERLAP_WHOLE,
};

/* How much of the value here a well-known controller of this name is known to write. */
enum sv_overlap sv_spot_known_to(const struct sv_spot *spot, const char *manager);

/* spot.c */
/* The way from the root: keys, and {live, wanted, keys} for the items of lists. */
json_t *sv_spot_steps(const struct sv_spot *spot);
char *sv_spot_pointer(const struct sv_spot *spot);
struct sv_spot sv_spot_member(const struct sv_spot *parent, const char *key);
void sv_spot_clear(struct sv_spot *spot);
/* Whether it is reached from the root by exactly these one or two keys. */
bool sv_spot_is(const struct sv_spot *spot, const char *first, const char *second);
/* Whether driftExclusions cover all that differs here. */
bool sv_spot_is_excluded(const struct sv_spot *spot);
void sv_spot_record(const struct sv_spot *spot, enum sv_change change, enum sv_standing standing,
		    const struct sv_author *author);
/* Forgets the differences from number `keep` on. */
void sv_comparison_cut(struct sv_comparison *comparison, size_t keep);

/* values.c, additions.c */
void sv_spot_compare(const struct sv_spot *spot);
void sv_spot_compare_parts(const struct sv_spot *spot);
void sv_spot_judge_addition(const struct sv_spot *spot);
/* Settles the additions that were found, from number `first` on, within one atomic value. */
void sv_spot_settle_doubts(const struct sv_spot *spot, size_t first);

/* items.c */
/* What identifies the items of the list here: members' names, none in a set, NULL if atomic. */
json_t *sv_spot_key_names(const struct sv_spot *spot);
/* Compares each item with its partner, by `key_names` or else by position. */
void sv_spot_compare_items(const struct sv_spot *spot, const json_t *key_names);

/* known.c: what Kubernetes' types say, which would otherwise take their OpenAPI documents. */
bool sv_spot_is_compared(const struct sv_spot *spot);
/* Whether the items of the list here, which `key_names` identify, take effect in their order. */
bool sv_spot_is_sequence(const struct sv_spot *spot, const json_t *key_names);
/* Whether nobody can have changed the object's spec since it was created. */
bool sv_walk_is_as_created(const struct sv_walk *walk);
bool sv_spot_holds_quantity(const struct sv_spot *spot);
/* Whether an empty or zero value here says something that its absence does not. */
bool sv_spot_keeps_zero(const struct sv_spot *spot, const json_t *value);
/* Whether the live value is one that the server fills in within an atomic value. */
bool sv_spot_is_default(const struct sv_spot *spot);
