#include "browse/feed.h"

#include "browse/members.h"
#include "cli/invocation.h"
#include "commands/commands.h"

const struct cli_command *const browse_topic_commands[BROWSE_TOPIC_COUNT] = {
	&cli_command_clusters, &cli_command_health, &cli_command_drift,
	&cli_command_stale,    &cli_command_diff,
};

void browse_feed_start(struct browse_feed *feed, enum browse_topic topic, const json_t *flags)
{
	browse_feed_clear(feed);
	const struct cli_command *command = browse_topic_commands[topic];
	json_auto_t *request = cli_request(command->spec, flags);
	json_object_set_new(request, "partial", json_true());
	feed->report = json_pack("{s:[], s:[]}", "items", "gaps");
	feed->job = browse_job_start(request);
}

void browse_feed_absorb(struct browse_feed *feed, const json_t *event)
{
	const char *kind = sv_text_at(event, "event");
	if (sv_equal(kind, "progress")) {
		feed->done = (size_t)sv_integer_at(event, "done");
		feed->total = (size_t)sv_integer_at(event, "total");
	} else if (sv_equal(kind, "partial")) {
		json_array_extend(sv_at(feed->report, "items"), sv_at(event, "items"));
		json_array_extend(sv_at(feed->report, "gaps"), sv_at(event, "gaps"));
	} else if (sv_equal(kind, "done")) {
		json_decref(browse_job_end(feed->job));
		feed->job = NULL;
		if (sv_at(event, "report")) {
			json_decref(feed->report);
			feed->report = json_incref(sv_at(event, "report"));
			json_object_set_new(feed->report, "items",
					    browse_split_bindings(sv_at(feed->report, "items")));
		} else {
			feed->error = sv_copy(sv_text_at(event, "error"));
		}
	}
}

bool browse_feed_poll(struct browse_feed *feed)
{
	json_auto_t *events = feed->job ? browse_job_take(feed->job) : NULL;
	sv_json_each(event, events)
		browse_feed_absorb(feed, event);
	return json_array_size(events) > 0;
}

void browse_feed_clear(struct browse_feed *feed)
{
	json_decref(browse_job_end(feed->job));
	json_decref(feed->report);
	free(feed->error);
	*feed = (struct browse_feed){0};
}
