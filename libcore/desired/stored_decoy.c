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

static json_t *searched_leaf(struct sv_stored_search *search, const json_t *leaf, bool only_names)
{
	json_t *scrubbed = only_names && names_the_release(leaf, search->wanted)
				   ? NULL
				   : sv_secrets_scrub_leaf(search->secrets, leaf);
	search->found_secret |= scrubbed != NULL;
	return scrubbed ? scrubbed : json_deep_copy(leaf);
}

static json_t *searched(struct sv_stored_search *search, const json_t *value, bool only_names)
{
	if (!json_is_object(value) && !json_is_array(value))
		return searched_leaf(search, value, only_names);
	json_t *decoy = json_is_array(value) ? json_array() : json_object();
	sv_json_each(item, value)
		json_array_append_new(decoy, searched(search, item, only_names));
	sv_json_each_member(key, member, value)
		json_object_set_new(decoy, key,
				    searched(search, member, only_names || sv_key_only_names(key)));
	return decoy;
}

json_t *sv_stored_decoy(struct sv_stored_search *search)
{
	json_auto_t *decoy = searched(search, search->wanted->object, false);
	return search->vocabulary.stored
		       ? sv_vocabulary_scrub(search->vocabulary, decoy, search->strange)
		       : json_incref(decoy);
}
