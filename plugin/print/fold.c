#include "print/fold.h"

#include "doc/json_text.h"
#include "print/alike.h"
#include "print/report.h"

static void remove_path(json_t *value, const char *path)
{
	size_t length = strcspn(path, "/");
	if (json_is_array(value)) {
		sv_json_each(element, value)
			remove_path(element, path);
	} else if (path[length]) {
		json_t *member = json_object_getn(value, path, length);
		if (member)
			remove_path(member, path + length + 1);
	} else {
		json_object_del(value, path);
	}
}

static char *state_key(const json_t *item, const char *const *ignored)
{
	json_auto_t *rest = json_deep_copy(item);
	json_object_del(rest, "cluster");
	json_object_del(rest, "clusterType");
	for (; ignored && *ignored; ignored++)
		remove_path(rest, *ignored);
	return sv_json_dump(rest, SV_JSON_GO);
}

static char *subject_key(const json_t *item)
{
	return sv_format("%s\1%s\1%s\1%s\1%s\1%s", sv_text_at(item, "profile"),
			 sv_text_at(item, "feature"), sv_text_at(item, "object", "kind"),
			 sv_text_at(item, "object", "namespace"),
			 sv_text_at(item, "object", "name"), sv_text_at(item, "deploymentType"));
}

static int larger_first(const json_t *left, const json_t *right)
{
	return cli_smaller_first(right, left);
}

static void add_subject(struct cli_folds *folds, const json_t *states)
{
	json_auto_t *by_size = json_array();
	sv_json_each_member(state, members, states)
		json_array_append(by_size, members);
	sv_json_sort(by_size, larger_first);
	size_t most = json_array_size(json_array_get(by_size, 0));
	sv_json_each(members, by_size) {
		*SV_APPEND(folds->all, folds->count) = (struct cli_fold){
			.item = json_array_get(members, 0),
			.members = json_incref(members),
			.outlier = json_array_size(members) < most,
		};
	}
}

struct cli_folds cli_fold(const json_t *items, const char *const *ignored)
{
	json_auto_t *subjects = json_object();
	sv_json_each(item, items) {
		sv_auto_free char *subject = subject_key(item);
		sv_auto_free char *state = state_key(item, ignored);
		json_t *states = sv_json_ensure_object_peek(subjects, subject);
		json_array_append(sv_json_ensure_array_peek(states, state), item);
	}
	struct cli_folds folds = {0};
	json_auto_t *keys = sv_json_sorted_keys(subjects);
	sv_json_each(key, keys)
		add_subject(&folds, json_object_get(subjects, json_string_value(key)));
	return folds;
}

void cli_folds_clear(struct cli_folds *folds)
{
	for (size_t i = 0; i < folds->count; i++)
		json_decref(folds->all[i].members);
	free(folds->all);
	*folds = (struct cli_folds){0};
}

char *cli_clusters_text(const struct cli_out *out, const json_t *members)
{
	json_auto_t *seen = json_object();
	sv_auto_buffer names = {0};
	sv_json_each(member, members) {
		sv_auto_free char *name = cli_cluster_name(out, member);
		if (!*name || json_object_get(seen, name))
			continue;
		json_object_set_new(seen, name, json_true());
		if (out->wide || json_object_size(seen) <= CLI_NAMED_CLUSTERS)
			sv_buffer_join(&names, ", ", name);
	}
	size_t count = json_object_size(seen);
	if (count <= CLI_NAMED_CLUSTERS)
		return sv_buffer_take(&names);
	return sv_format("%zu clusters (%s%s)", count, names.data, out->wide ? "" : ", ...");
}

json_t *cli_group_by(const json_t *items, const char *key)
{
	json_t *groups = json_object();
	sv_json_each(item, items)
		json_array_append(sv_json_ensure_array_peek(groups, sv_text_at(item, key)), item);
	return groups;
}

/* Of RFC 3339 times in UTC, which sort as text. Both are "" when there is none. */
struct span {
	const char *earliest;
	const char *latest;
};

static struct span span_of(const json_t *members, const char *under, const char *key)
{
	struct span span = {"", ""};
	sv_json_each(member, members) {
		const char *time = sv_text_at(under ? sv_at(member, under) : member, key);
		if (*time && (!*span.earliest || strcmp(time, span.earliest) < 0))
			span.earliest = time;
		if (strcmp(time, span.latest) > 0)
			span.latest = time;
	}
	return span;
}

void cli_print_not_before(struct cli_out *out, const json_t *members, const char *under)
{
	struct span span = span_of(members, under, "notBefore");
	const char *first = span.earliest;
	const char *last = span.latest;
	if (*first)
		cli_line(out, CLI_WARN, "Sveltos will not start before %s%s%s", first,
			 sv_equal(first, last) ? "" : ", in some clusters ",
			 sv_equal(first, last) ? "" : last);
}

char *cli_ages_text(const struct cli_out *out, const json_t *members, const char *under,
		    const char *key)
{
	struct span span = span_of(members, under, key);
	sv_auto_free char *least = cli_age(out, span.latest);
	sv_auto_free char *most = cli_age(out, span.earliest);
	return sv_equal(least, most) ? sv_copy(most) : sv_format("%s to %s", least, most);
}
