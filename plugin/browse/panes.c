#include "browse/panes.h"

#include "base/clock.h"
#include "print/notes.h"
#include "print/report.h"
#include "print/table.h"
#include "print/width.h"

#define LEAST_NAME_WIDTH 16

static const json_t *items_of(const struct browse_row *row, enum browse_topic topic)
{
	return sv_at(row->parts[topic], "items");
}

static bool has_gaps(const struct browse_row *row, enum browse_topic topic)
{
	return json_array_size(sv_at(row->parts[topic], "gaps")) > 0;
}

static enum cli_style item_style(const json_t *item)
{
	bool settled = sv_at(item, "accepted") || json_is_false(sv_at(item, "finding"));
	return settled ? CLI_DIM : cli_verdict_style(cli_verdict_peek(item));
}

/* A plain 0 means all clear, so it is shown only for a finished report without a gap. */
static void add_count(struct cli_table *table, const struct browse_feed *feeds,
		      const struct browse_listing *listing, const struct browse_row *row,
		      enum browse_topic topic)
{
	size_t count = 0;
	enum cli_style style = CLI_GOOD;
	sv_json_each(item, items_of(row, topic)) {
		enum cli_style own = item_style(item);
		if (own != CLI_WARN && own != CLI_BAD)
			continue;
		count++;
		style = style == CLI_BAD ? style : own;
	}
	if (feeds[topic].error || has_gaps(row, topic) || has_gaps(&listing->shared, topic))
		cli_cell(table, count ? style : CLI_WARN, count ? "%zu?" : "?", count);
	else if (feeds[topic].job)
		cli_cell(table, count ? style : CLI_DIM, count ? "%zu..." : "...", count);
	else
		cli_cell(table, style, "%zu", count);
}

static void add_verdict(struct cli_table *table, const struct browse_row *row,
			enum browse_topic topic)
{
	const json_t *item = json_array_get(items_of(row, topic), 0);
	cli_cell(table, item ? item_style(item) : CLI_DIM, "%s", cli_verdict_peek(item));
}

static void add_name(struct cli_table *table, const struct browse_row *row, enum browse_level level,
		     size_t room)
{
	sv_auto_free char *raw = browse_name(row->lead, level);
	sv_auto_free char *name = cli_inert(raw);
	if (cli_width(name) <= room)
		cli_cell(table, CLI_PLAIN, "%s", name);
	else
		cli_cell(table, CLI_PLAIN, "%.*s...", (int)cli_fitting_length(name, room - 3),
			 name);
}

static void add_cells(struct cli_table *table, const struct browse_feed *feeds,
		      const struct browse_listing *listing, const struct browse_row *row)
{
	if (listing->level == BROWSE_BY_OBJECT) {
		for (enum browse_topic topic = BROWSE_HEALTH; topic <= BROWSE_DIFF; topic++)
			add_verdict(table, row, topic);
		return;
	}
	if (listing->level == BROWSE_BY_CLUSTER) {
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(row->lead, "clusterType"));
		add_verdict(table, row, BROWSE_CLUSTERS);
	}
	if (listing->level == BROWSE_BY_PROFILE &&
	    json_array_size(items_of(row, BROWSE_HEALTH)) == 1)
		add_verdict(table, row, BROWSE_HEALTH);
	else
		add_count(table, feeds, listing, row, BROWSE_HEALTH);
	add_count(table, feeds, listing, row, BROWSE_DRIFT);
	add_count(table, feeds, listing, row, BROWSE_STALE);
}

static void print_table(struct cli_out *out, const struct browse_feed *feeds,
			const struct browse_listing *listing, size_t name_width)
{
	static const char *const headings[BROWSE_LEVEL_COUNT][7] = {
		{"CLUSTER", "TYPE", "CONNECTION", "UNHEALTHY", "DRIFT", "STALE"},
		{"PROFILE", "HEALTH", "DRIFT", "STALE"},
		{"OBJECT", "?HEALTH", "?DRIFT", "?STALE", "?DIFF"},
	};
	static const char *const of_policies[] = {"POLICY", "HEALTH", "DRIFT", "STALE", NULL};
	bool policies = listing->level == BROWSE_BY_PROFILE && listing->count &&
			browse_is_karmadas(listing->rows->lead);
	sv_auto_table *table = cli_table_with(policies ? of_policies : headings[listing->level]);
	for (size_t i = 0; i < listing->count; i++) {
		add_name(table, &listing->rows[i], listing->level, name_width);
		add_cells(table, feeds, listing, &listing->rows[i]);
	}
	cli_table_print(out, table);
}

/* Prints once with short names, to see how much room is left for them. */
void browse_print_rows(struct cli_out *out, const struct browse_feed *feeds,
		       const struct browse_listing *listing, size_t columns)
{
	sv_auto_out trial = {0};
	print_table(&trial, feeds, listing, LEAST_NAME_WIDTH);
	json_auto_t *lines = sv_json_split(sv_buffer_peek(&trial.text), '\n');
	size_t widest = 0;
	sv_json_each(line, lines) {
		size_t width = cli_width(sv_json_text_peek(line));
		widest = width > widest ? width : widest;
	}
	print_table(out, feeds, listing,
		    LEAST_NAME_WIDTH + (columns > widest ? columns - widest : 0));
}

static void print_cluster(struct cli_out *out, const json_t *item)
{
	sv_auto_buffer facts = {0};
	sv_buffer_format(&facts, "%s mode", sv_text_at(item, "mode"));
	if (sv_true_at(item, "paused"))
		sv_buffer_add(&facts, ", paused");
	for (const char *const *key = SV_WORDS("agent", "version", "server", "message"); *key;
	     key++)
		if (*sv_text_at(item, *key) && !sv_equal(sv_text_at(item, *key), "unknown"))
			sv_buffer_join(&facts, ", ", sv_text_at(item, *key));
	cli_line(out, CLI_DIM, "%s", facts.data);
}

static json_t *part_with_shared(const struct browse_listing *listing, const struct browse_row *row,
				enum browse_topic topic)
{
	json_t *part = json_object();
	for (const char *const *key = SV_WORDS("items", "gaps", "notes"); *key; key++) {
		json_t *entries = sv_json_ensure_array_peek(part, *key);
		json_array_extend(entries, row ? sv_at(row->parts[topic], *key) : NULL);
		json_array_extend(entries, sv_at(listing->shared.parts[topic], *key));
	}
	return part;
}

static void print_topic(struct cli_out *out, const struct browse_feed *feed,
			enum browse_topic topic, const json_t *part)
{
	const struct cli_command *command = browse_topic_commands[topic];
	sv_auto_out body = {.flags = out->flags, .color = out->color};
	body.taken_at = sv_time_of(sv_text_at(feed->report, "takenAt"));
	if (json_array_size(sv_at(part, "items")))
		command->print(&body, part);
	body.indent = 0;
	cli_print_gaps(&body, part);
	cli_print_notes(&body, part);
	if (feed->error)
		cli_block(&body, CLI_BAD, feed->error);
	if (!body.text.length)
		return;
	cli_blank_line(out);
	cli_line(out, CLI_ACCENT, "[%s]", command->spec->name);
	sv_buffer_add(&out->text, body.text.data);
}

void browse_print_detail(struct cli_out *out, const struct browse_feed *feeds,
			 const struct browse_listing *listing, const struct browse_row *row)
{
	sv_json_each(cluster, row ? items_of(row, BROWSE_CLUSTERS) : NULL)
		print_cluster(out, cluster);
	for (enum browse_topic topic = BROWSE_HEALTH; topic < BROWSE_TOPIC_COUNT; topic++) {
		json_auto_t *part = part_with_shared(listing, row, topic);
		print_topic(out, &feeds[topic], topic, part);
	}
	print_topic(out, &feeds[BROWSE_CLUSTERS], BROWSE_CLUSTERS, NULL);
}

void browse_print_status(struct cli_out *out, const struct browse_feed *feeds)
{
	sv_auto_buffer waiting = {0};
	sv_auto_buffer failed = {0};
	size_t gaps = 0;
	for (enum browse_topic topic = 0; topic < BROWSE_TOPIC_COUNT; topic++) {
		const struct browse_feed *feed = &feeds[topic];
		gaps += json_array_size(sv_at(feed->report, "gaps"));
		if (feed->error)
			sv_buffer_join(&failed, ", ", browse_topic_commands[topic]->spec->name);
		if (feed->job)
			sv_buffer_join(&waiting, ", ", browse_topic_commands[topic]->spec->name);
		if (feed->job && feed->total)
			sv_buffer_format(&waiting, " %zu/%zu", feed->done, feed->total);
	}
	if (waiting.length)
		cli_print(out, CLI_DIM, "reading %s", waiting.data);
	else if (failed.length)
		cli_print(out, CLI_BAD, "done; failed: %s", failed.data);
	else if (gaps)
		cli_print(out, CLI_WARN, "done, with gaps");
	else
		cli_print(out, CLI_DIM, "done");
}

void browse_print_keys(struct cli_out *out)
{
	static const char *const keys[][2] = {
		{"j k, arrows", "move"},
		{"g G, Home End", "first, last"},
		{"PgDn PgUp, Ctrl-F Ctrl-B", "a page down, up"},
		{"Enter, l, Right", "open: clusters, profiles, objects, detail"},
		{"Esc, h, Left", "clear the filter, or go back"},
		{"d, Tab", "the detail on the whole screen"},
		{"J K", "scroll the detail pane"},
		{"/", "filter by part of a name, or by a whole verdict"},
		{"r, Ctrl-R", "read everything again"},
		{"R", "reconcile the selected row; asks first"},
		{"P", "prune the selected row; asks first"},
		{"q, Ctrl-C", "quit"},
		{"", ""},
		{"3", "three findings, and the count is whole"},
		{"3...  ...", "clusters are still answering"},
		{"3?  ?", "something could not be read: see the detail"},
	};
	for (size_t i = 0; i < SV_COUNT(keys); i++) {
		cli_print(out, CLI_ACCENT, "%-27s", keys[i][0]);
		cli_line(out, CLI_PLAIN, "%s", keys[i][1]);
	}
}
