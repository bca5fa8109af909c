#include "controller/stored_chart.h"

#include "base/encoding.h"
#include "base/text.h"

#define LOOKUP "lookup"

json_t *sv_stored_chart_files(const json_t *record)
{
	json_t *files = json_array();
	sv_json_each(file, sv_at(record, "chart", "templates"))
		json_array_append(files, sv_at(file, "data"));
	sv_json_each(file, sv_at(record, "chart", "files"))
		json_array_append(files, sv_at(file, "data"));
	return files;
}

json_t *sv_stored_chart_crds(const json_t *record)
{
	json_t *crds = json_array();
	sv_json_each(file, sv_at(record, "chart", "files")) {
		sv_auto_free char *name = sv_lower(sv_text_at(file, "name"));
		if (sv_starts(sv_text_at(file, "name"), "crds/") &&
		    json_is_string(sv_at(file, "data")) &&
		    (sv_ends(name, ".yaml") || sv_ends(name, ".yml") || sv_ends(name, ".json")))
			json_array_append(crds, sv_at(file, "data"));
	}
	return crds;
}

json_t *sv_stored_chart_dependencies(const json_t *record)
{
	json_t *names = json_array();
	sv_json_each(dependency, sv_at(record, "chart", "metadata", "dependencies"))
		json_array_append_new(names, json_string(sv_text_at(dependency, "name")));
	return names;
}

/* Adds to the set `names` the NAME of each `keyword "NAME"`. */
static void add_names_after(json_t *names, const char *text, const char *keyword)
{
	for (const char *at = text; (at = strstr(at, keyword));) {
		at += strlen(keyword);
		at += strspn(at, " \t\r\n");
		if (*at == '"' || *at == '`')
			json_object_setn_new(names, at + 1, strcspn(at + 1, "\"`"), json_true());
	}
}

static void add_text(struct sv_buffer *text, const json_t *file)
{
	sv_auto_error ignored = {0};
	const json_t *data = sv_at(file, "data");
	sv_base64_decode(text, sv_json_text_peek(data), json_string_length(data), &ignored);
}

/* Helm heads each object with the path of its template. */
static bool has_objects_of_subcharts(const json_t *record)
{
	return sv_contains(sv_text_at(record, "manifest"), "/charts/");
}

/* One that brings no object, and whose named templates the chart calls, deploys nothing. */
static bool is_library(const json_t *chart, const char *name)
{
	sv_auto_free char *call = sv_format("include \"%s.", name);
	sv_auto_free char *definition = sv_format("define \"%s.", name);
	bool called = false;
	sv_json_each(file, sv_at(chart, "templates")) {
		sv_auto_buffer text = {0};
		add_text(&text, file);
		if (sv_contains(sv_buffer_peek(&text), definition))
			return false;
		called |= sv_contains(sv_buffer_peek(&text), call);
	}
	return called;
}

bool sv_stored_chart_may_lack_crds(const json_t *record)
{
	const json_t *chart = sv_at(record, "chart");
	if (sv_at(chart, SV_SAVED_CHART_MAY_LACK_CRDS))
		return sv_true_at(chart, SV_SAVED_CHART_MAY_LACK_CRDS);
	if (has_objects_of_subcharts(record))
		return true;
	sv_json_each(dependency, sv_at(chart, "metadata", "dependencies"))
		if (!is_library(chart, sv_text_at(dependency, "name")))
			return true;
	return false;
}

/* A template that they call and do not define is a library's, which need not be declared. */
static bool templates_may_look_up(const json_t *chart)
{
	json_auto_t *called = json_object();
	json_auto_t *defined = json_object();
	bool renders_text = false;
	sv_json_each(file, sv_at(chart, "templates")) {
		sv_auto_buffer text = {0};
		add_text(&text, file);
		if (sv_contains(sv_buffer_peek(&text), LOOKUP))
			return true;
		add_names_after(called, sv_buffer_peek(&text), "include");
		add_names_after(called, sv_buffer_peek(&text), "template");
		add_names_after(defined, sv_buffer_peek(&text), "define");
		renders_text |= sv_contains(sv_buffer_peek(&text), ".Files");
	}
	sv_json_each_member(name, present, called)
		if (!sv_at(defined, name))
			return true;
	sv_json_each(file, renders_text ? sv_at(chart, "files") : NULL) {
		sv_auto_buffer text = {0};
		add_text(&text, file);
		if (sv_contains(strstr(sv_buffer_peek(&text), "{{"), LOOKUP))
			return true;
	}
	return false;
}

/* Charts pass values through `tpl`. */
static void find_lookup(void *found, const json_t *leaf)
{
	*(bool *)found |= sv_contains(strstr(sv_json_text_peek(leaf), "{{"), LOOKUP);
}

bool sv_stored_chart_may_look_up(const json_t *record)
{
	const json_t *chart = sv_at(record, "chart");
	/* A snapshot has masked whatever that brought. */
	if (sv_at(chart, SV_SAVED_CHART_MAY_LACK_CRDS))
		return false;
	bool found = json_array_size(sv_at(chart, "metadata", "dependencies")) ||
		     has_objects_of_subcharts(record);
	sv_json_visit_leaves(sv_at(record, "config"), find_lookup, &found);
	sv_json_visit_leaves(sv_at(chart, "values"), find_lookup, &found);
	return found || templates_may_look_up(chart);
}
