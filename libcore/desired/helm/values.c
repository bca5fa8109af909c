#include "desired/helm/values.h"

#include "base/encoding.h"
#include "controller/compat/charts.h"
#include "desired/helm/steps.h"
#include "desired/source/context.h"
#include "desired/source/pieces.h"
#include "doc/yaml.h"

/* Lays `over` on `values`, and keeps its nulls for helm to act on. */
static void lay_over(json_t *values, const json_t *over)
{
	json_auto_t *copy = json_deep_copy(over);
	json_object_update_recursive(values, copy);
}

struct merging {
	struct sv_pass *pass;
	json_t *values;
	json_t *by_source; /* what each source has given so far, where the order of its keys is by
			      chance */
};

static bool disagree(const json_t *left, const json_t *right)
{
	if (!json_is_object(left) || !json_is_object(right))
		return left && right && !sv_json_equal(left, right);
	sv_json_each_member(key, value, left)
		if (disagree(value, json_object_get(right, key)))
			return true;
	return false;
}

static void watch_order(const struct merging *merging, const struct sv_piece *piece,
			const json_t *map)
{
	json_t *given = sv_json_ensure_object_peek(merging->by_source, piece->source);
	if (disagree(given, map))
		sv_pass_warn(merging->pass,
			     "%s: %s overrides another of its keys, but before v1.5 Sveltos merges "
			     "them in random order",
			     piece->source, piece->key);
	lay_over(given, map);
}

static bool merge_piece(const struct merging *merging, const struct sv_piece *piece,
			struct sv_error *err)
{
	struct sv_pass *pass = merging->pass;
	json_auto_t *map = sv_piece_parse(pass, piece, err);
	if (!map)
		return false;
	if (!sv_compat_sorts_values_keys(pass->cluster) && !piece->secret && !pass->sees_secret)
		watch_order(merging, piece, map);
	json_auto_t *disguised =
		piece->secret && pass->decoy_of ? sv_disguise_value(map, pass->disguise) : NULL;
	json_object_update_recursive(merging->values, disguised ? disguised : map);
	return true;
}

char *sv_helm_values_hash(const char *text)
{
	unsigned char digest[SV_SHA256_BYTES];
	sv_sha256(text, strlen(text), digest);
	return sv_base64_encode(digest, sizeof(digest));
}

/* Text that is there but holds no document, such as a comment, leaves Go's map nil. */
static bool leaves_nil(struct sv_pass *pass, const char *own)
{
	sv_auto_error ignored = {0}; /* it has been merged */
	sv_auto_free char *text = sv_context_render(pass, "values", own, &ignored);
	json_auto_t *parsed =
		sv_empty(text) ? NULL
			       : sv_yaml_parse(text, strlen(text), SV_YAML_INTEGERS, &ignored);
	return json_is_null(parsed);
}

static char *as_hashed(struct sv_pass *pass, const struct sv_wanted_release *release)
{
	return !json_object_size(release->values) &&
			       leaves_nil(pass, sv_text_at(release->entry, "values"))
		       ? sv_copy("null\n")
		       : sv_yaml_dump(release->values, SV_YAML_GO);
}

bool sv_helm_merge_values(struct sv_pass *pass, struct sv_wanted_release *release,
			  struct sv_error *err)
{
	struct sv_pieces pieces;
	if (!sv_source_pieces(pass, sv_at(release->entry, "valuesFrom"), &pieces, err))
		return sv_fail_within(err, "valuesFrom");
	for (size_t i = 0; sv_compat_templates_all_values(pass->cluster) && i < pieces.count; i++)
		pieces.all[i].templated = true;
	json_t *values = sv_pass_keep_json(pass, json_object());
	json_auto_t *by_source = json_object();
	const struct merging merging = {pass, values, by_source};
	struct sv_piece own = {"helmCharts", "values", sv_text_at(release->entry, "values"), true};
	if (!merge_piece(&merging, &own, err))
		return false;
	for (int templated = 0; templated <= 1; templated++) {
		for (size_t i = 0; i < pieces.count; i++) {
			if (pieces.all[i].templated == templated &&
			    !merge_piece(&merging, &pieces.all[i], err))
				return false;
		}
	}

	release->values = values;
	sv_auto_free char *text = as_hashed(pass, release);
	release->values_hash = sv_pass_keep(pass, sv_helm_values_hash(text));
	return true;
}

char *sv_helm_values_text(struct sv_pass *pass, const json_t *entry, struct sv_error *err)
{
	struct sv_wanted_release release = {.entry = entry};
	return sv_helm_merge_values(pass, &release, err) ? as_hashed(pass, &release) : NULL;
}

/* Helm's merge: `values` wins over `older`, and a null in it takes the older value away. */
static void coalesce(json_t *values, const json_t *older)
{
	sv_json_each_member(key, old, older) {
		json_t *own = json_object_get(values, key);
		if (!own)
			sv_json_copy_member(values, older, key);
		else if (json_is_null(own) && !json_is_null(old))
			json_object_del(values, key);
		else if (json_is_object(own))
			coalesce(own, old);
	}
}

/* Of the three options, the first that is set counts. */
static bool is_chosen(const struct sv_wanted_release *release, const char *option)
{
	static const char *const options[] = {"resetValues", "reuseValues", "resetThenReuseValues"};
	for (size_t i = 0; i < SV_COUNT(options); i++)
		if (sv_true_at(release->entry, "options", "upgradeOptions", options[i]))
			return sv_equal(options[i], option);
	return false;
}

json_t *sv_helm_next_config(const struct sv_wanted_release *release,
			    const struct sv_release *earlier)
{
	json_t *config = release->values ? json_deep_copy(release->values) : json_object();
	/* Unless told to reset them, Helm keeps the old values when an upgrade brings none. */
	bool reuses = is_chosen(release, "reuseValues") ||
		      is_chosen(release, "resetThenReuseValues") ||
		      (!json_object_size(config) && !is_chosen(release, "resetValues"));
	if (earlier && reuses)
		coalesce(config, earlier->config);
	return config;
}

static void cancel_defaults(json_t *values, const json_t *defaults)
{
	sv_json_each_member(key, value, defaults) {
		json_t *own = json_object_get(values, key);
		if (!own && !json_is_null(value))
			json_object_set_new(values, key, json_null());
		else if (json_is_object(own))
			cancel_defaults(own, value);
	}
}

json_t *sv_helm_effective_values(const struct sv_wanted_release *release)
{
	const struct sv_release *earlier = sv_release_is_upgrade(release) ? release->stored : NULL;
	json_auto_t *config = sv_helm_next_config(release, earlier);
	if (!earlier || !is_chosen(release, "reuseValues"))
		return json_incref(config);
	/* All that the old revision saw takes the place of the new chart's own defaults. */
	json_t *values = json_object();
	lay_over(values, earlier->defaults);
	lay_over(values, earlier->config);
	lay_over(values, config);
	if (release->recipe)
		cancel_defaults(values, release->recipe->place.chart->defaults);
	return values;
}
