#include "desired/source/patches.h"

#include "base/encoding.h"
#include "desired/source/context.h"
#include "desired/source/pieces.h"
#include "doc/json_text.h"
#include "fleet/spec_secrets.h"
#include "patch/patch.h"

/* With its keys in the order of Sveltos' Go structs, since the hash is of their JSON. */
static json_t *patch_new(const char *body, const json_t *target)
{
	static const char *const fields[] = {
		"version",       "group", "kind", "namespace", "name", "annotationSelector",
		"labelSelector",
	};
	json_t *patch = json_object();
	sv_json_set_text(patch, "patch", body);
	for (size_t i = 0; json_is_object(target) && i < SV_COUNT(fields); i++)
		sv_json_set_text(sv_json_ensure_object_peek(patch, "target"), fields[i],
				 sv_text_at(target, fields[i]));
	return patch;
}

static bool add_pieces(struct sv_pass *pass, struct sv_pieces pieces, bool templated, json_t *list,
		       struct sv_patch_set *set, struct sv_error *err)
{
	for (size_t i = 0; i < pieces.count; i++) {
		const struct sv_piece *piece = &pieces.all[i];
		if (piece->templated != templated || (piece->secret && pass->decoy_of))
			continue;
		json_auto_t *patch = sv_piece_parse(pass, piece, err);
		if (!patch)
			return false;
		set->secret |= templated && pass->sees_secret;
		json_array_append_new(
			list, patch_new(sv_text_at(patch, "patch"), sv_at(patch, "target")));
	}
	return true;
}

static bool add_inline(struct sv_pass *pass, json_t *list, struct sv_patch_set *set,
		       struct sv_error *err)
{
	sv_json_each(patch, sv_at(pass->spec, "patches")) {
		const char *text = sv_text_at(patch, "patch");
		sv_auto_free char *name = sv_format("patches[%zu]", json_array_size(list));
		sv_auto_free char *body = sv_context_render(pass, name, text, err);
		if (!body)
			return false;
		set->secret |= pass->sees_secret && sv_template_has_actions(text);
		json_array_append_new(list, patch_new(body, sv_at(patch, "target")));
	}
	return true;
}

static void release_patches(void *value)
{
	sv_patches_free(value);
}

static bool make_patches(const void *input, struct sv_made *made, struct sv_error *err)
{
	sv_auto_free char *text = sv_json_dump(input, SV_JSON_PLAIN);
	*made = (struct sv_made){sv_patches_parse(input, err), release_patches,
				 strlen(text) * SV_PARSED_COST};
	return made->value != NULL;
}

static bool read_set(struct sv_pass *pass, struct sv_patch_set *set, struct sv_error *err)
{
	*set = (struct sv_patch_set){
		.hash = "", .secret = sv_spec_reads_secrets(sv_at(pass->spec, "patchesFrom"))};
	json_auto_t *list = json_array();
	if (!add_inline(pass, list, set, err))
		return false;
	struct sv_pieces pieces;
	if (!sv_source_pieces(pass, sv_at(pass->spec, "patchesFrom"), &pieces, err) ||
	    !add_pieces(pass, pieces, true, list, set, err) ||
	    !add_pieces(pass, pieces, false, list, set, err))
		return sv_fail_within(err, "patchesFrom");
	if (!json_array_size(list))
		return true;
	sv_auto_free char *text = sv_json_dump(list, SV_JSON_IN_ORDER);
	sv_auto_free char *digest = sv_sha256_hex(text, strlen(text));
	set->hash = sv_pass_keep(pass, sv_base64_encode(digest, strlen(digest)));
	set->parsed = sv_pass_once(pass, SV_INPUTS("patches", digest), make_patches, list, err);
	return set->parsed != NULL;
}

bool sv_patch_set_read(struct sv_pass *pass, struct sv_patch_set *set)
{
	sv_auto_error err = {0};
	if (read_set(pass, set, &err))
		return true;
	sv_pass_suspect_problem(pass, NULL, pass->sees_secret || set->secret ? "the patches" : NULL,
				&err);
	return false;
}
