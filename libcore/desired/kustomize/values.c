#include "desired/kustomize/values.h"

#include "desired/source/context.h"
#include "desired/source/pieces.h"

static void set_pieces(const struct sv_pass *pass, json_t *values, struct sv_pieces pieces,
		       bool templated)
{
	for (size_t i = 0; i < pieces.count; i++) {
		const struct sv_piece *piece = &pieces.all[i];
		if (piece->templated != templated)
			continue;
		sv_auto_free char *text = piece->secret && pass->decoy_of
						  ? sv_disguise_text(piece->text, pass->disguise)
						  : sv_copy(piece->text);
		json_object_set_new(values, piece->key, sv_json_string(text));
	}
}

const json_t *sv_kustomize_values_peek(struct sv_pass *pass, const json_t *entry,
				       struct sv_error *err)
{
	struct sv_pieces pieces;
	if (!sv_source_pieces(pass, sv_at(entry, "valuesFrom"), &pieces, err)) {
		sv_error_wrap(err, "valuesFrom");
		return NULL;
	}
	const json_t *given = sv_at(entry, "values");
	json_auto_t *written = json_is_object(given) ? json_deep_copy(given) : json_object();
	set_pieces(pass, written, pieces, true);
	json_t *values = sv_context_render_value(pass, "values", written, err);
	if (!values)
		return NULL;
	set_pieces(pass, values, pieces, false);
	return sv_pass_keep_json(pass, values);
}
