#include "commands/diff/proposed/location.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "controller/stamps.h"
#include "desired/kustomize/kustomization.h"
#include "desired/source/sources.h"
#include "desired/source/usage.h"
#include "doc/pointer.h"
#include "fleet/spec.h"

/* What in a proposed object is pointed at. */
struct spot {
	const char *pointer;
	json_int_t line;    /* within the text there, or 0 */
	struct sv_ref held; /* an object within that text, unless its kind is NULL */
};

static void set_location(json_t *details, const char *file, json_int_t line)
{
	json_object_set_new(
		details, "location",
		json_pack("{so sI}", "file", sv_json_string(file), "line", line > 0 ? line : 1));
}

/* The lines that -k counts are those of the build, which is in no file. */
static void locate_kustomization(json_t *details, const char *directory)
{
	sv_auto_free char *file = sv_kustomization_path(directory);
	if (file)
		set_location(details, file, 1);
}

static json_int_t line_of(const struct sv_changes *changes, const struct sv_proposed *proposed,
			  struct spot spot)
{
	struct sv_written written = {proposed->file, proposed->line,
				     sv_ref_from_json(proposed->name)};
	if (proposed->derived)
		return proposed->line;
	if (spot.held.kind)
		return sv_file_line_of_held(changes->lines, written, spot.pointer, spot.held);
	return sv_file_line_of_value(changes->lines, written, spot.pointer, spot.line);
}

/* Says whether the object is proposed, even if no line can be shown for it. */
static bool locate(json_t *details, const struct sv_changes *changes, struct sv_ref ref,
		   struct spot spot)
{
	const struct sv_proposed *proposed = sv_proposed_peek(changes, ref);
	struct stat status;
	if (!proposed || !proposed->file || proposed->deleted || proposed->retracted ||
	    sv_equal(proposed->file, sv_file_name_peek("-")) || stat(proposed->file, &status) != 0)
		return proposed;
	/* A pipe cannot be read again, and nobody can open it later. */
	if (S_ISREG(status.st_mode))
		set_location(details, proposed->file, line_of(changes, proposed, spot));
	else if (S_ISDIR(status.st_mode))
		locate_kustomization(details, proposed->file);
	return true;
}

void sv_locate(json_t *details, const struct sv_changes *changes, struct sv_ref ref,
	       const char *pointer, json_int_t line)
{
	locate(details, changes, ref, (struct spot){pointer, line});
}

void sv_locate_in_checkout(json_t *details, const char *directory, const char *path,
			   json_int_t line)
{
	sv_auto_free char *file =
		sv_format("%s%s%s", directory, sv_ends(directory, "/") ? "" : "/", path);
	if (*directory && sv_file_exists(file))
		set_location(details, file, line);
}

/* The ConfigMap or Secret that holds the step's object, or held it. */
static bool locate_holder(json_t *details, const struct sv_changes *changes,
			  const struct sv_step *step)
{
	if (step->release || (step->wanted && sv_flux_kind_peek(step->wanted->origin->kind)))
		return false;
	if (!step->wanted) {
		struct sv_ref held_by = sv_stamps_read(step->live).reference;
		held_by.api_version = "v1";
		return locate(details, changes, held_by, (struct spot){""});
	}
	sv_auto_buffer pointer = {0};
	sv_pointer_add(&pointer, "data");
	sv_pointer_add(&pointer, step->wanted->key);
	return locate(details, changes, sv_origin_ref(step->wanted->origin),
		      (struct spot){pointer.data, .held = sv_step_ref(step)});
}

static bool locate_profile(json_t *details, const struct sv_changes *changes,
			   const struct sv_step *step)
{
	const struct sv_origin *origin = step->wanted ? step->wanted->origin : NULL;
	if (step->release && !step->removes)
		origin = step->release->origin;
	sv_auto_buffer pointer = {0};
	if (origin)
		sv_buffer_format(&pointer, "/spec/%s/%zu",
				 sv_feature_entries_key_peek(step->feature), origin->position);
	return locate(details, changes, sv_ref_of(step->intent->summary->profile->object),
		      (struct spot){sv_buffer_peek(&pointer)});
}

/* Values, patches and what templates read. */
static bool locate_input(json_t *details, const struct sv_changes *changes,
			 struct sv_renderer *renderer, const struct sv_step *step)
{
	json_auto_t *inputs = sv_summary_sources(renderer, step->intent->summary, step->feature);
	sv_json_each(input, inputs)
		if (locate(details, changes, sv_ref_from_json(input), (struct spot){""}))
			return true;
	return false;
}

void sv_locate_step(json_t *details, const struct sv_changes *changes, struct sv_renderer *renderer,
		    const struct sv_step *step)
{
	if (step->action == SV_NO_ACTION || !step->intent->touched || sv_at(details, "location"))
		return;
	if (!locate_holder(details, changes, step) && !locate_profile(details, changes, step) &&
	    !locate_input(details, changes, renderer, step))
		locate(details, changes, sv_ref_of(step->intent->summary->cluster->object),
		       (struct spot){""});
}
