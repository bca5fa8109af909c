#include "diff/comment_risks.h"

#include "diff/subjects.h"
#include "diff/verdict.h"
#include "doc/prose/phrases.h"
#include "print/fold.h"
#include "print/markdown.h"
#include "print/notes.h"
#include "print/report.h"

#define NAMED_KINDS 8
#define NAMED_OF_A_KIND 3
#define NOTES_OF_A_TOPIC 10
#define TOPIC_BYTES 5000

static void print_reach(struct cli_out *out, const json_t *report)
{
	size_t count = json_array_size(sv_at(report, "reached"));
	if (!count)
		return;
	json_auto_t *changes = json_array();
	sv_json_each(item, sv_at(report, "items"))
		if (!sv_equal(sv_text_at(item, "cluster"), "management"))
			json_array_append(changes, item);
	sv_auto_free char *clusters = cli_clusters_text(out, sv_at(report, "reached"));
	sv_auto_free char *counts = diff_counts(changes);
	sv_auto_buffer text = {0};
	if (count > CLI_NAMED_CLUSTERS)
		sv_buffer_add(&text, clusters);
	else
		sv_buffer_format(&text, "%zu cluster%s (%s)", count, sv_plural_peek(count),
				 clusters);
	if (*counts)
		sv_buffer_format(&text, ", with %s", counts);
	cli_markdown_bullet(out, "Reaches", text.data);
}

static void print_objects(struct cli_out *out, const char *label, const json_t *items)
{
	if (!json_array_size(items))
		return;
	json_auto_t *kinds = diff_by_kind(items);
	sv_auto_buffer text = {0};
	for (size_t i = 0; i < json_array_size(kinds) && i < NAMED_KINDS; i++) {
		sv_auto_free char *names = diff_names(json_array_get(kinds, i), NAMED_OF_A_KIND);
		sv_buffer_join(&text, "; ", names);
	}
	if (json_array_size(kinds) > NAMED_KINDS)
		sv_buffer_add(&text, "; and objects of other kinds");
	cli_markdown_bullet(out, label, text.data);
}

static void print_held_back(struct cli_out *out, const json_t *report)
{
	json_auto_t *held = diff_having(sv_at(report, "items"), "held");
	sv_auto_free char *counts = diff_counts(held);
	sv_auto_free char *clusters = diff_clusters(out, held);
	sv_auto_free char *text = sv_format("%s in %s", counts, clusters);
	if (*counts)
		cli_markdown_bullet(out, "Held back", text);
}

void diff_print_risks(struct cli_out *out, const json_t *report)
{
	json_auto_t *by_action = cli_group_by(sv_at(report, "items"), "action");
	json_auto_t *limits = cli_limit_texts(report);
	print_reach(out, report);
	print_objects(out, "Errors", sv_at(by_action, "Error"));
	print_objects(out, "Conflicts", sv_at(by_action, "Conflict"));
	cli_markdown_list(out, "Over the limit", limits, NOTES_OF_A_TOPIC, TOPIC_BYTES);
	print_objects(out, "Deletes", sv_at(by_action, "Delete"));
	json_auto_t *recreated = diff_having(sv_at(report, "items"), "recreated");
	print_objects(out, "Deletes and creates again", recreated);
	for (const struct cli_topic *topic = cli_topics; *topic->name; topic++) {
		json_auto_t *texts = cli_note_texts(out, report, topic->name);
		cli_markdown_list(out, topic->label, texts, NOTES_OF_A_TOPIC, TOPIC_BYTES);
	}
	print_held_back(out, report);
	sv_auto_free char *unseen = diff_clusters(out, sv_at(report, "gaps"));
	if (json_array_size(sv_at(report, "gaps")))
		cli_markdown_bullet(out, "Not fully seen", sv_or(unseen, "the management cluster"));
}
