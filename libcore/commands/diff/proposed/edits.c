#include "commands/diff/proposed/edits.h"

#include "desired/proposal/proposal.h"

struct sv_edits sv_edits_new(void)
{
	return (struct sv_edits){json_array(), json_array()};
}

void sv_edits_clear(struct sv_edits *edits)
{
	json_decref(edits->writes);
	json_decref(edits->removals);
}

bool sv_edits_are_empty(const struct sv_edits *edits)
{
	return !json_array_size(edits->writes) && !json_array_size(edits->removals);
}

json_t *sv_edit_following(const struct sv_proposed *cause)
{
	json_t *origin = json_pack("{sb sI}", "follows", true, "line", cause->line);
	sv_json_set_text(origin, "place", cause->label);
	sv_json_set_text(origin, "file", cause->file);
	return origin;
}

void sv_edits_write(struct sv_edits *edits, const json_t *object, const json_t *origin)
{
	const char *file = sv_text_at(origin, "file");
	json_t *entry = sv_proposal_entry(object, sv_or(file, sv_text_at(origin, "place")),
					  sv_integer_at(origin, "line"));
	sv_json_mirror_member(entry, origin, "file");
	json_object_update_new(entry, json_deep_copy(origin));
	json_array_append_new(edits->writes, entry);
}

void sv_edits_remove(struct sv_edits *edits, struct sv_ref ref, const json_t *origin)
{
	json_t *removal = json_deep_copy(origin);
	json_object_set_new(removal, "name", sv_ref_to_json(ref));
	json_array_append_new(edits->removals, removal);
}
