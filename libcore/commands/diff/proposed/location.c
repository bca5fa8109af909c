#include "commands/diff/proposed/location.h"

void sv_locate(json_t *details, const struct sv_changes *changes, struct sv_ref ref,
	       const char *pointer, json_int_t line)
{
	(void)pointer, (void)line;
	const struct sv_proposed *proposed = sv_proposed_peek(changes, ref);
	if (proposed && proposed->file)
		json_object_set_new(details, "location",
				    json_pack("{so sI}", "file", sv_json_string(proposed->file),
					      "line", proposed->line));
}

void sv_locate_step(json_t *details, const struct sv_changes *changes, struct sv_renderer *renderer,
		    const struct sv_step *step)
{
	(void)renderer;
	sv_locate(details, changes, sv_ref_of(step->intent->summary->profile->object), "", 0);
}
