#include "desired/stored_decoy.h"

#include "base/text.h"
#include "desired/source/secret_values.h"

/* "grafana" is both what a chart calls its objects and a user in its Secret. */
static bool names_the_release(const json_t *leaf, const struct sv_wanted *wanted)
{
	const struct sv_wanted_release *release = wanted->release;
	return sv_one_of(json_string_value(leaf), release->name, release->namespace,
			 release->stored->chart, sv_object_name(wanted->object));
}

/* What stands above a value. */
struct setting {
	bool only_names;
	bool names_its_item; /* it is the "name" of a list's item, by which reports point to that */
	bool is_item;
};

static json_t *searched_leaf(struct sv_stored_search *search, const json_t *leaf,
			     struct setting setting)
{
	json_auto_t *scrubbed = setting.only_names && names_the_release(leaf, search->wanted)
					? NULL
					: sv_secrets_scrub_leaf(search->secrets, leaf);
	const json_t *rest = scrubbed ? scrubbed : leaf;
	json_t *spelt =
		setting.names_its_item && !search->vocabulary.rendered
			? NULL
			: sv_vocabulary_scrub_leaf(search->vocabulary, rest, search->strange);
	search->found_secret |= scrubbed != NULL;
	return spelt ? spelt : json_deep_copy(rest);
}

/* Only a render has the keys, so without one they are all shown. */
static bool is_strange_key(struct sv_stored_search *search, const char *key)
{
	json_auto_t *text = search->vocabulary.rendered ? json_string(key) : NULL;
	json_auto_t *spelt = sv_vocabulary_scrub_leaf(search->vocabulary, text, search->strange);
	return spelt;
}

static json_t *decoy_by_search(struct sv_stored_search *search, const json_t *value,
			       struct setting setting)
{
	if (!json_is_object(value) && !json_is_array(value))
		return searched_leaf(search, value, setting);
	json_t *decoy = json_is_array(value) ? json_array() : json_object();
	sv_json_each(item, value)
		json_array_append_new(decoy, decoy_by_search(search, item,
							     (struct setting){setting.only_names,
									      .is_item = true}));
	sv_json_each_member(key, member, value) {
		struct setting below = {setting.only_names || sv_key_only_names(key),
					setting.is_item && sv_equal(key, "name")};
		if (!is_strange_key(search, key))
			json_object_set_new(decoy, key, decoy_by_search(search, member, below));
	}
	return decoy;
}

json_t *sv_stored_decoy(struct sv_stored_search *search)
{
	return decoy_by_search(search, search->wanted->object, (struct setting){0});
}
