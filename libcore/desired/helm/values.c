#include "base/encoding.h"
#include "desired/helm/steps.h"
#include "desired/source/pieces.h"
#include "doc/yaml.h"

static bool merge_piece(struct sv_pass *pass, json_t *values, const struct sv_piece *piece,
			struct sv_error *err)
{
	json_auto_t *map = sv_piece_parse(pass, piece, err);
	if (!map)
		return false;
	json_auto_t *disguised =
		piece->secret && pass->decoy_of ? sv_disguise_value(map, pass->disguise) : NULL;
	json_object_update_recursive(values, disguised ? disguised : map);
	return true;
}

bool sv_helm_merge_values(struct sv_pass *pass, struct sv_wanted_release *release,
			  struct sv_error *err)
{
	struct sv_pieces pieces;
	if (!sv_source_pieces(pass, sv_at(release->entry, "valuesFrom"), &pieces, err))
		return sv_fail_within(err, "valuesFrom");
	json_t *values = sv_pass_keep_json(pass, json_object());
	struct sv_piece own = {"helmCharts", "values", sv_text_at(release->entry, "values"), true};
	if (!merge_piece(pass, values, &own, err))
		return false;
	for (int templated = 0; templated <= 1; templated++) {
		for (size_t i = 0; i < pieces.count; i++) {
			if (pieces.all[i].templated == templated &&
			    !merge_piece(pass, values, &pieces.all[i], err))
				return false;
		}
	}

	sv_auto_free char *text = sv_yaml_dump(values, SV_YAML_GO);
	unsigned char digest[SV_SHA256_BYTES];
	sv_sha256(text, strlen(text), digest);
	release->values = values;
	release->values_hash = sv_pass_keep(pass, sv_base64_encode(digest, sizeof(digest)));
	return true;
}

static void lay_over(json_t *values, const json_t *more)
{
	json_auto_t *copy = json_deep_copy(more);
	json_object_update_recursive(values, copy);
}

json_t *sv_helm_effective_values(const struct sv_wanted_release *release)
{
	const json_t *options = sv_at(release->entry, "options", "upgradeOptions");
	json_t *values = json_object();
	if (release->stored && release->action != SV_RELEASE_INSTALL &&
	    !sv_true_at(options, "resetValues")) {
		if (sv_true_at(options, "reuseValues"))
			lay_over(values, release->stored->defaults);
		/* Helm keeps the old values when an upgrade brings none. */
		if (sv_true_at(options, "reuseValues") ||
		    sv_true_at(options, "resetThenReuseValues") ||
		    !json_object_size(release->values))
			lay_over(values, release->stored->config);
	}
	lay_over(values, release->values);
	return values;
}
