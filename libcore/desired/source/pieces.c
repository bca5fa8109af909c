#include "desired/source/pieces.h"

#include "desired/source/context.h"
#include "desired/source/sources.h"
#include "doc/yaml.h"

static bool add_pieces(struct sv_pass *pass, const json_t *entry, struct sv_pieces *pieces,
		       struct sv_error *err)
{
	struct sv_ref ref = sv_source_ref(entry);
	if (!sv_context_resolve(pass, &ref, err))
		return false;
	const json_t *object = sv_source_content_peek(pass, ref, err);
	if (sv_equal(ref.kind, "Secret"))
		sv_pass_note_input(pass, object);
	if (!object && err->code == SV_NOT_FOUND && sv_true_at(entry, "optional")) {
		sv_pass_excuse(pass);
		return true;
	}
	if (!object) {
		sv_source_excuse_optional(entry, err);
		return false;
	}
	const struct sv_tree *data = sv_source_data_peek(pass, object, err);
	const char *source = sv_pass_keep(pass, sv_ref_describe(ref));
	for (size_t i = 0; data && i < data->count; i++) {
		*SV_APPEND(pieces->all, pieces->count) = (struct sv_piece){
			.source = source,
			.key = data->files[i].path,
			.text = data->files[i].bytes,
			.templated = sv_object_has_annotation(object, SV_KEY("template")),
			.secret = sv_equal(ref.kind, "Secret"),
			.object = object,
		};
	}
	return data != NULL;
}

bool sv_source_pieces(struct sv_pass *pass, const json_t *entries, struct sv_pieces *pieces,
		      struct sv_error *err)
{
	*pieces = (struct sv_pieces){0};
	bool read = true;
	for (size_t i = 0; read && i < json_array_size(entries); i++)
		read = add_pieces(pass, json_array_get(entries, i), pieces, err);
	sv_pass_keep(pass, pieces->all);
	return read;
}

json_t *sv_piece_parse(struct sv_pass *pass, const struct sv_piece *piece, struct sv_error *err)
{
	sv_auto_free char *text = piece->templated
					  ? sv_context_render(pass, piece->key, piece->text, err)
					  : sv_copy(piece->text);
	json_auto_t *map = text ? sv_yaml_parse(text, strlen(text), SV_YAML_INTEGERS, err) : NULL;
	if (json_is_null(map))
		return json_object();
	if (json_is_object(map))
		return json_incref(map);
	if (map)
		sv_error_set(err, SV_INVALID, "expected a YAML map");
	if (piece->object && !pass->culprit.source)
		sv_pass_blame(pass, sv_ref_of(piece->object), piece->key);
	if (text)
		sv_error_wrap(err, "%s", piece->key);
	sv_error_wrap(err, "%s", piece->source);
	return NULL;
}
