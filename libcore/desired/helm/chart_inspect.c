/* What is to be known of a chart before helm renders it. */
#include "base/encoding.h"
#include "desired/helm/steps.h"
#include "doc/json_text.h"
#include "doc/yaml.h"

#define MOST_NESTING 8

/* Helm's validator follows these to files and servers. */
static bool refers_elsewhere(const json_t *schema)
{
	sv_json_each(item, schema)
		if (refers_elsewhere(item))
			return true;
	sv_json_each_member(key, value, schema) {
		const char *text = json_string_value(value);
		if (text && sv_one_of(key, "$ref", "$dynamicRef", "$recursiveRef") && *text != '#')
			return true;
		if (text && sv_equal(key, "$schema") &&
		    !sv_starts(text, "http://json-schema.org/") &&
		    !sv_starts(text, "https://json-schema.org/"))
			return true;
		if (refers_elsewhere(value))
			return true;
	}
	return false;
}

static bool is_unsafe_schema(const struct sv_file *file)
{
	sv_auto_error ignored = {0};
	json_auto_t *schema = sv_json_parse(file->bytes, file->length, &ignored);
	return !schema || refers_elsewhere(schema);
}

static void read_version(struct sv_chart *chart, const struct sv_file *file)
{
	sv_auto_error ignored = {0}; /* helm complains of it */
	json_auto_t *about = sv_yaml_parse(file->bytes, file->length, SV_YAML_INTEGERS, &ignored);
	free(chart->version);
	chart->version = sv_copy(json_string_value(sv_at(about, "version")));
}

/* The chart's own: at the top of its directory, or of the one directory in its archive. */
static bool is_values_file(const struct sv_file *file, unsigned depth, bool archived)
{
	return archived ? depth == 1 && sv_equal(strchr(file->path, '/'), "/values.yaml")
			: depth == 0 && sv_equal(file->path, "values.yaml");
}

struct inspection {
	struct sv_chart *chart;
	size_t bytes_left;
	bool archived;
};

static bool inspect(struct inspection *inspection, struct sv_files files, unsigned depth,
		    struct sv_error *err);

static bool inspect_archive(struct inspection *inspection, const struct sv_file *file,
			    unsigned depth, struct sv_error *err)
{
	if (depth == MOST_NESTING)
		return sv_fail(err, SV_LIMIT, "subcharts are packed more than %d deep",
			       MOST_NESTING);
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	if (!sv_tree_add_archive(tree, file->bytes, file->length, inspection->bytes_left, err))
		return sv_fail_within(err, "%s", file->path);
	inspection->bytes_left -=
		tree->bytes < inspection->bytes_left ? tree->bytes : inspection->bytes_left;
	return inspect(inspection, (struct sv_files){tree->files, tree->count}, depth + 1, err);
}

static bool inspect(struct inspection *inspection, struct sv_files files, unsigned depth,
		    struct sv_error *err)
{
	struct sv_chart *chart = inspection->chart;
	for (size_t i = 0; i < files.count; i++) {
		const struct sv_file *file = &files.all[i];
		bool packed = sv_ends(file->path, ".tgz") || (depth == 0 && files.count == 1);
		if (packed && sv_is_gzip(file->bytes, file->length)) {
			if (!inspect_archive(inspection, file, depth, err))
				return false;
		} else if (sv_contains(file->path, "values.schema.json")) {
			chart->has_schema = true;
			chart->unsafe_schema |= is_unsafe_schema(file);
		} else if (depth == 1 && chart->files &&
			   sv_equal(strchr(file->path, '/'), "/Chart.yaml")) {
			read_version(chart, file);
		} else if (!chart->defaults && is_values_file(file, depth, inspection->archived)) {
			sv_auto_error ignored = {0}; /* helm complains of it */
			chart->defaults = sv_yaml_parse(file->bytes, file->length, SV_YAML_INTEGERS,
							&ignored);
		} else if (sv_contains(file->path, "crds/")) {
			chart->has_crds = true;
			chart->has_subchart_crds |= depth > (inspection->archived ? 1 : 0) ||
						    sv_contains(file->path, "charts/");
		}
	}
	return true;
}

bool sv_chart_inspect(struct sv_files files, struct sv_chart *chart, struct sv_error *err)
{
	struct inspection inspection = {chart, SV_TREE_MAX_BYTES, files.count == 1};
	return inspect(&inspection, files, 0, err);
}

/* Every text is checked, whatever its key: Go matches field names loosely. */
static bool check_paths(const json_t *value, const char *directory, struct sv_error *err)
{
	const char *text = sv_json_text_peek(value);
	bool local = sv_starts(text, "file://");
	const char *path = local ? text + strlen("file://") : text;
	sv_auto_free char *resolved = sv_path_resolve(directory, path);
	if (!resolved || (local && *path == '/'))
		return sv_fail(err, SV_INVALID, "the chart's dependency %s lies outside its source",
			       text);
	sv_json_each(item, value)
		if (!check_paths(item, directory, err))
			return false;
	sv_json_each_member(key, member, value)
		if (!check_paths(member, directory, err))
			return false;
	return true;
}

bool sv_chart_check_dependencies(const struct sv_tree *tree, const char *directory,
				 struct sv_error *err)
{
	static const char *const names[] = {"Chart.yaml", "requirements.yaml"};
	for (size_t i = 0; i < SV_COUNT(names); i++) {
		sv_auto_free char *path = sv_path_resolve(directory, names[i]);
		const struct sv_file *file = sv_tree_file_peek(tree, path);
		if (!file)
			continue;
		json_auto_t *content =
			sv_yaml_parse(file->bytes, file->length, SV_YAML_INTEGERS, err);
		if (!content || !check_paths(content, directory, err))
			return sv_fail_within(err, "%s", path);
	}
	return true;
}
