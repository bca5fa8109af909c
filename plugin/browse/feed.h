/* One of the library's reports, filling in as clusters answer. */
#pragma once

#include "browse/job.h"
#include "cli/command.h"

enum browse_topic {
	BROWSE_CLUSTERS,
	BROWSE_HEALTH,
	BROWSE_DRIFT,
	BROWSE_STALE,
	BROWSE_DIFF, /* only for the profile on view: it renders, and asks servers for dry runs */
	BROWSE_TOPIC_COUNT,
};

struct browse_feed {
	struct browse_job *job; /* NULL once the report is whole */
	json_t *report;         /* NULL if it was not asked for */
	char *error;            /* why there is no report */
	size_t done, total;
};

extern const struct cli_command *const browse_topic_commands[BROWSE_TOPIC_COUNT];

/* Forgets what it had. `flags` are keyed as in a request. */
void browse_feed_start(struct browse_feed *feed, enum browse_topic topic, const json_t *flags);
/* Takes in a partial, progress or done event. */
void browse_feed_absorb(struct browse_feed *feed, const json_t *event);
/* True if anything has arrived. */
bool browse_feed_poll(struct browse_feed *feed);
void browse_feed_clear(struct browse_feed *feed);
