#include "diff/subjects.h"

#include "doc/prose/phrases.h"
#include "print/alike.h"
#include "print/fold.h"
#include "print/report.h"

#define FEW 3

json_t *diff_having(const json_t *items, const char *field)
{
	json_t *chosen = json_array();
	sv_json_each(item, items)
		if (sv_at(item, field))
			json_array_append(chosen, item);
	return chosen;
}

json_t *diff_by_object(const json_t *items)
{
	return cli_group(items, cli_object_name);
}

static char *kind_key(const json_t *item)
{
	return sv_format("%s%s", sv_text_at(item, "object", "kind"), cli_object_suffix_peek(item));
}

json_t *diff_by_kind(const json_t *items)
{
	json_t *kinds = cli_group(items, kind_key);
	sv_json_sort(kinds, cli_smaller_first);
	return kinds;
}

static json_t *distinct(const json_t *items, cli_key_maker *text_of)
{
	json_t *texts = json_object();
	sv_json_each(item, items) {
		sv_auto_free char *text = text_of(item);
		if (*text)
			json_object_set_new(texts, text, json_true());
	}
	return texts;
}

json_t *diff_rows(const json_t *items)
{
	json_auto_t *objects = diff_by_object(items);
	json_auto_t *by_key = json_object();
	json_t *rows = json_array();
	sv_json_each(object, objects) {
		json_auto_t *clusters = distinct(object, cli_cluster_key);
		json_auto_t *words = sv_json_sorted_keys(clusters);
		sv_auto_free char *kind = kind_key(json_array_get(object, 0));
		json_array_append_new(words, sv_json_string(kind));
		sv_auto_free char *key = sv_json_join(words, "\1");
		if (!sv_at(by_key, key))
			json_array_append(rows, sv_json_ensure_array_peek(by_key, key));
		json_array_extend(sv_at(by_key, key), object);
	}
	sv_json_sort(rows, cli_smaller_first);
	return rows;
}

static char *list(const json_t *items, cli_key_maker *text_of, size_t most)
{
	json_auto_t *texts = distinct(items, text_of);
	json_auto_t *listed = json_array();
	sv_json_each_member(text, unused, texts)
		json_array_append_new(listed, sv_json_string(text));
	return sv_phrase_some(listed, most, ", ");
}

char *diff_subject(const json_t *items)
{
	json_auto_t *names = distinct(items, cli_object_name);
	if (json_object_size(names) > 1)
		return sv_format("%zu objects", json_object_size(names));
	return cli_object_name(json_array_get(items, 0));
}

static char *name_of(const json_t *item)
{
	const char *namespace = sv_text_at(item, "object", "namespace");
	return sv_format("%s%s%s", namespace, *namespace ? "/" : "",
			 sv_text_at(item, "object", "name"));
}

char *diff_names(const json_t *items, size_t most)
{
	const json_t *first = json_array_get(items, 0);
	sv_auto_free char *names = list(items, name_of, most);
	return sv_format("%s %s%s", sv_text_at(first, "object", "kind"), names,
			 cli_object_suffix_peek(first));
}

char *diff_clusters(const struct cli_out *out, const json_t *items)
{
	sv_auto_free char *clusters = cli_clusters_text(out, items);
	return sv_copy(sv_equal(clusters, "management") ? "the management cluster" : clusters);
}

char *diff_subject_in_clusters(const struct cli_out *out, const json_t *items)
{
	sv_auto_free char *subject = diff_subject(items);
	sv_auto_free char *clusters = diff_clusters(out, items);
	return sv_format("%s in %s", subject, clusters);
}

static char *profile_of(const json_t *item)
{
	return sv_copy(sv_text_at(item, "profile"));
}

char *diff_profiles(const struct cli_out *out, const json_t *items)
{
	return list(items, profile_of, out->wide ? SIZE_MAX : FEW);
}

char *diff_location(const json_t *item)
{
	if (!sv_at(item, "location"))
		return sv_copy("");
	return sv_format("%s:%" JSON_INTEGER_FORMAT, sv_text_at(item, "location", "file"),
			 sv_integer_at(item, "location", "line"));
}

char *diff_locations(const struct cli_out *out, const json_t *items)
{
	return list(items, diff_location, out->wide ? SIZE_MAX : FEW);
}
