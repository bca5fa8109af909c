#include "print/alike.h"

#include <ctype.h>

/* Up to three clusters, each one's own text is short enough to show. */
#define FEWEST_MERGED 4

static json_t *values_of(const json_t *object)
{
	json_t *values = json_array();
	sv_json_each_member(key, value, object)
		json_array_append(values, value);
	return values;
}

json_t *cli_group(const json_t *entries, cli_key_maker *key_of)
{
	json_auto_t *groups = json_object();
	sv_json_each(entry, entries) {
		sv_auto_free char *key = key_of(entry);
		json_array_append(sv_json_ensure_array_peek(groups, key), entry);
	}
	return values_of(groups);
}

bool cli_group_varies(const json_t *entries, cli_key_maker *key_of)
{
	json_auto_t *groups = cli_group(entries, key_of);
	return json_array_size(groups) > 1;
}

static char *without_word(const char *text, const char *word)
{
	struct sv_buffer rest = {0};
	size_t length = strlen(word);
	const char *from = text;
	for (const char *at; length && (at = strstr(from, word)); from = at + length) {
		bool whole = (at == text || !isalnum((unsigned char)at[-1])) &&
			     !isalnum((unsigned char)at[length]);
		sv_buffer_add_bytes(&rest, from, (size_t)(at - from));
		sv_buffer_add(&rest, whole ? "\2" : word);
	}
	sv_buffer_add(&rest, from);
	return sv_buffer_take(&rest);
}

static char *key_without_cluster(const json_t *group, cli_key_maker *key_of)
{
	const json_t *entry = json_array_get(group, 0);
	if (cli_group_varies(group, cli_cluster_key))
		return key_of(entry);
	const char *cluster = sv_text_at(entry, "cluster"), *slash = strchr(cluster, '/');
	sv_auto_free char *key = key_of(entry);
	sv_auto_free char *rest = without_word(key, cluster);
	return without_word(rest, slash ? slash + 1 : "");
}

json_t *cli_group_alike(const json_t *entries, cli_key_maker *key_of)
{
	/* Equal keys go first: a word that all clusters get may be the name of one. */
	json_auto_t *equal = cli_group(entries, key_of);
	json_auto_t *alike = json_object();
	sv_json_each(group, equal) {
		sv_auto_free char *key = key_without_cluster(group, key_of);
		json_array_append(sv_json_ensure_array_peek(alike, key), group);
	}
	json_t *result = json_array();
	sv_json_each_member(key, groups, alike) {
		if (json_array_size(groups) < FEWEST_MERGED) {
			json_array_extend(result, groups);
			continue;
		}
		json_t *merged = json_array();
		sv_json_each(group, groups)
			json_array_extend(merged, group);
		json_array_append_new(result, merged);
	}
	return result;
}

int cli_smaller_first(const json_t *left, const json_t *right)
{
	return (json_array_size(left) > json_array_size(right)) -
	       (json_array_size(left) < json_array_size(right));
}

char *cli_cluster_key(const json_t *entry)
{
	return sv_format("%s/%s", sv_text_at(entry, "clusterType"), sv_text_at(entry, "cluster"));
}

char *cli_message_key(const json_t *entry)
{
	return sv_copy(sv_text_at(entry, "message"));
}
