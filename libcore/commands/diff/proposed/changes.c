#include "commands/diff/proposed/changes.h"

#include "fleet/identity.h"

struct sv_proposed *sv_proposed_peek(const struct sv_changes *changes, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_map_get_peek(&changes->all, key);
}

static void proposed_clear(struct sv_proposed *proposed)
{
	json_decref(proposed->name);
	json_decref(proposed->base);
	free(proposed->label);
	free(proposed->file);
	free(proposed->hold);
	free(proposed->doubt);
}

static char *text_of(const json_t *edit, const char *key)
{
	return sv_copy(sv_or(sv_text_at(edit, key), NULL));
}

struct sv_proposed *sv_changes_record(struct sv_changes *changes, struct sv_ref ref,
				      const json_t *edit)
{
	sv_auto_free char *key = sv_ref_key(ref);
	sv_auto_free char *what = sv_ref_describe(ref);
	struct sv_proposed *proposed = sv_map_get_peek(&changes->all, key);
	if (!proposed) {
		proposed = sv_alloc(1, sizeof(*proposed));
		sv_map_put(&changes->all, key, proposed);
	}
	json_t *name = sv_ref_to_json(ref);
	proposed_clear(proposed);
	*proposed = (struct sv_proposed){
		.name = name,
		.label = sv_format("%s: %s", sv_text_at(edit, "place"), what),
		.file = text_of(edit, "file"),
		.line = sv_integer_at(edit, "line"),
		.base = json_deep_copy(sv_at(edit, "base", "object")),
		.derived = sv_true_at(edit, "built") || sv_true_at(edit, "follows"),
		.follows = sv_true_at(edit, "follows"),
		.tried = sv_true_at(edit, "tried"),
		.selects = sv_object_is_cluster(name) || sv_object_is_set(name),
		.hold = text_of(edit, "hold"),
		.doubt = text_of(edit, "doubt"),
	};
	return proposed;
}

void sv_changes_note_unused(const struct sv_changes *changes, struct sv_findings *findings)
{
	for (size_t i = 0; i < changes->all.count; i++) {
		const struct sv_proposed *proposed = changes->all.values[i];
		if (!proposed->used && !proposed->follows && !proposed->refused)
			sv_findings_note(
				findings, SV_NO_PLACE,
				"%s%s has no bearing on the selected clusters", proposed->label,
				(proposed->deleted || proposed->retracted) && proposed->file
					? ", which is removed,"
					: "");
	}
}

static void proposed_free(void *proposed)
{
	proposed_clear(proposed);
	free(proposed);
}

void sv_changes_clear(struct sv_changes *changes)
{
	sv_map_clear(&changes->all, proposed_free);
	json_decref(changes->refusals);
	json_decref(changes->unapplied);
	json_decref(changes->retracted);
	sv_sides_clear(&changes->sides);
	sv_file_lines_free(changes->lines);
}
