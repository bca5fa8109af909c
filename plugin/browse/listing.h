/* The reports, regrouped into the rows of one level: clusters, a cluster's profiles, or objects. */
#pragma once

#include "browse/feed.h"

enum browse_level {
	BROWSE_BY_CLUSTER,
	BROWSE_BY_PROFILE,
	BROWSE_BY_OBJECT,
	BROWSE_LEVEL_COUNT,
};

struct browse_row {
	char *key;    /* the same from one listing to the next */
	json_t *lead; /* an item or gap that says which cluster, profile or object this is */
	json_t *parts[BROWSE_TOPIC_COUNT]; /* {items, gaps, notes} of each report, or NULL */
};

struct browse_listing {
	enum browse_level level;
	struct browse_row *rows; /* sorted */
	size_t count;
	struct browse_row shared; /* gaps and notes that bear on every row */
};

/* `scope` is the lead of the row that was opened, or NULL. `filter` matches names and verdicts. */
struct browse_listing browse_list(const struct browse_feed *feeds, enum browse_level level,
				  const json_t *scope, const char *filter);
void browse_listing_clear(struct browse_listing *listing);

bool browse_is_karmadas(const json_t *entry);
char *browse_name(const json_t *lead, enum browse_level level);
/* The flags that narrow `command` to this row, or NULL if no flags can. */
json_t *browse_narrow(const json_t *flags, const struct cli_command *command,
		      const struct browse_row *row, enum browse_level level);
