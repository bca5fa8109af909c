#include "diff/blocks.h"

#include "diff/hunks.h"
#include "diff/rarity.h"
#include "diff/subjects.h"
#include "options/flags.h"
#include "print/alike.h"
#include "print/report.h"

/* A hunk that this many different diffs share is a change of its own. */
#define COMMON_HUNK 3
/* Fewer edits of the same keys than this are each shown in full. */
#define FEWEST_VARIANTS 4
/* Fewer objects than this share a block only if their context is the same too. */
#define FEWEST_OBJECTS 4

char *diff_message(const json_t *item)
{
	const char *message = sv_text_at(item, "message");
	const char *deployed = sv_text_at(item, "release", "deployedVersion");
	const char *proposed = sv_text_at(item, "release", "proposedVersion");
	if (*deployed && *proposed && !sv_equal(deployed, proposed))
		return sv_format("%s (%s -> %s)", message, deployed, proposed);
	return sv_copy(message);
}

static bool is_edit(const json_t *item)
{
	return sv_equal(cli_verdict_peek(item), "Update") && *sv_text_at(item, "diff");
}

static char *edit_of(const json_t *item)
{
	return diff_edit_anywhere(sv_text_at(item, "diff"), sv_at(item, "object"));
}

static char *edit_of_hunk(const json_t *item, const json_t *hunk)
{
	return diff_edit_anywhere(json_string_value(hunk), sv_at(item, "object"));
}

/* By the edit of each hunk, in how many different diffs it is. */
static json_t *count_hunks(const json_t *items)
{
	json_t *counts = json_object();
	json_auto_t *seen = json_object();
	sv_json_each(item, items) {
		sv_auto_free char *whole = edit_of(item);
		if (!is_edit(item) || sv_at(seen, whole))
			continue;
		json_object_set_new(seen, whole, json_true());
		json_auto_t *parts = diff_split(sv_text_at(item, "diff"));
		for (size_t i = 1; i < json_array_size(parts); i++) {
			sv_auto_free char *edit = edit_of_hunk(item, json_array_get(parts, i));
			json_object_set_new(counts, edit,
					    json_integer(sv_integer_at(counts, edit) + 1));
		}
	}
	return counts;
}

static json_t *with_hunks(json_t *item, const char *header, const char *hunks)
{
	json_t *piece = json_copy(item);
	json_object_set_new(piece, "diff", sv_json_format("%s%s", header, hunks));
	return piece;
}

/*
 * Splits an item's diff into its own hunks and those that many share, so that a label which every
 * object gains does not hide what else changes in each. Shared hunks that occur equally often stay
 * in one piece, since they mostly come from one edit.
 */
static void add_pieces(json_t *pieces, json_t *item, const json_t *counts)
{
	json_auto_t *parts = is_edit(item) ? diff_split(sv_text_at(item, "diff")) : NULL;
	if (json_array_size(parts) <= 2) {
		json_array_append(pieces, item);
		return;
	}
	const char *header = json_string_value(json_array_get(parts, 0));
	json_auto_t *by_count = json_object();
	for (size_t i = 1; i < json_array_size(parts); i++) {
		json_t *hunk = json_array_get(parts, i);
		sv_auto_free char *edit = edit_of_hunk(item, hunk);
		int count = (int)sv_integer_at(counts, edit);
		sv_auto_free char *key = sv_format("%d", count < COMMON_HUNK ? 0 : count);
		json_array_append(sv_json_ensure_array_peek(by_count, key), hunk);
	}
	sv_json_each_member(count, hunks, by_count) {
		sv_auto_free char *text = sv_json_join(hunks, "");
		json_array_append_new(pieces, with_hunks(item, header, text));
	}
}

/* Without a diff, only the profile says that two creates or deletes are one change. */
static char *change_key(const json_t *item)
{
	sv_auto_free char *message = diff_message(item);
	sv_auto_free char *edit = edit_of(item);
	return sv_format("%s\1%s\1%s\1%s", cli_verdict_peek(item),
			 *edit ? "" : sv_text_at(item, "profile"), message, edit);
}

bool diff_variant_names_clusters(const json_t *variant)
{
	return cli_group_varies(variant, change_key);
}

/* The words of a message, less those that may be names or values. */
static char *wording(const json_t *item)
{
	json_auto_t *words = sv_json_split(sv_text_at(item, "message"), ' ');
	struct sv_buffer kept = {0};
	sv_json_each(word, words) {
		const char *text = json_string_value(word);
		bool particular = strpbrk(text, SV_DIGITS "\"/") ||
				  sv_equal(text, sv_text_at(item, "object", "name"));
		sv_buffer_join(&kept, " ", particular ? "*" : text);
	}
	return sv_buffer_take(&kept);
}

static char *family_key(const json_t *item)
{
	sv_auto_free char *edit = diff_edit(sv_text_at(item, "diff"));
	sv_auto_free char *keys = diff_edit_keys(edit);
	sv_auto_free char *words = wording(item);
	/* --full asks for each object in whole. */
	sv_auto_free char *object = *edit && !is_edit(item) ? cli_object_name(item) : NULL;
	return sv_format("%s\1%s\1%s\1%s\1%s", cli_verdict_peek(item),
			 *edit ? "" : sv_text_at(item, "profile"), sv_or(object, ""), words, keys);
}

/* Takes over `variants`. */
static json_t *block_of(json_t *variants)
{
	json_t *members = json_array();
	sv_json_each(variant, variants)
		json_array_extend(members, variant);
	return json_pack("{so so}", "variants", variants, "members", members);
}

/* To fold a few objects saves little, and is not worth any of their context. */
static void add_change(json_t *blocks, json_t *change)
{
	json_auto_t *objects = diff_by_object(change);
	if (json_array_size(objects) >= FEWEST_OBJECTS) {
		json_array_append_new(blocks, block_of(json_pack("[O]", change)));
		return;
	}
	json_auto_t *by_shape = json_object();
	sv_json_each(items, objects) {
		sv_auto_free char *shape = diff_shape(sv_text_at(json_array_get(items, 0), "diff"));
		json_array_extend(sv_json_ensure_array_peek(by_shape, shape), items);
	}
	sv_json_each_member(shape, items, by_shape)
		json_array_append_new(blocks, block_of(json_pack("[O]", items)));
}

const json_t *diff_block_model_peek(const json_t *block)
{
	return json_array_get(sv_at(block, "members"), 0);
}

static int gravity(const json_t *item)
{
	const char *action = sv_true_at(item, "recreated") ? "Delete" : cli_verdict_peek(item);
	int rank = 3;
	for (const char *const *grave = SV_WORDS("Error", "Conflict", "Delete"); *grave;
	     grave++, rank--)
		if (sv_equal(action, *grave))
			return rank;
	return sv_equal(action, "NoAction") ? -1 : 0;
}

bool diff_is_fault(const json_t *item)
{
	return sv_one_of(cli_verdict_peek(item), "Error", "Conflict");
}

bool diff_is_grave(const json_t *item)
{
	return gravity(item) > 0;
}

static int most_notable_first(const json_t *left, const json_t *right)
{
	int order = gravity(diff_block_model_peek(right)) - gravity(diff_block_model_peek(left));
	return order ? order : cli_smaller_first(sv_at(left, "members"), sv_at(right, "members"));
}

json_t *diff_blocks(const json_t *report)
{
	json_auto_t *counts = count_hunks(sv_at(report, "items"));
	json_auto_t *pieces = json_array();
	sv_json_each(item, sv_at(report, "items"))
		add_pieces(pieces, item, counts);

	json_auto_t *changes = cli_group_alike(pieces, change_key);
	json_auto_t *families = json_object();
	sv_json_each(change, changes) {
		sv_auto_free char *key = family_key(json_array_get(change, 0));
		json_array_append(sv_json_ensure_array_peek(families, key), change);
	}
	json_t *blocks = json_array();
	sv_json_each_member(key, family, families) {
		if (json_array_size(family) >= FEWEST_VARIANTS) {
			json_array_append_new(blocks, block_of(diff_rank_variants(family)));
			continue;
		}
		sv_json_each(change, family)
			add_change(blocks, change);
	}
	sv_json_sort(blocks, most_notable_first);
	return blocks;
}
