#include "controller/helm_release.h"

#include "base/encoding.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "fleet/identity.h"

static json_t *unpack(const char *data, size_t length, struct sv_error *err)
{
	/* One layer of base64 is the Secret's, the other is Helm's own. */
	sv_auto_buffer outer = {0};
	sv_auto_buffer inner = {0};
	if (!sv_base64_decode(&outer, data, length, err) ||
	    !sv_base64_decode(&inner, sv_buffer_peek(&outer), outer.length, err))
		return NULL;
	if (!sv_is_gzip(inner.data, inner.length))
		return sv_json_parse(sv_buffer_peek(&inner), inner.length, err);
	sv_auto_buffer text = {0};
	if (!sv_gunzip(&text, inner.data, inner.length, SV_RELEASE_LIMIT, err))
		return NULL;
	return sv_json_parse(sv_buffer_peek(&text), text.length, err);
}

static json_t *map_or_empty(json_t *value)
{
	return json_is_object(value) ? json_incref(value) : json_object();
}

static json_t *crds_of(const json_t *chart)
{
	json_t *crds = json_array();
	sv_json_each(file, sv_at(chart, "files")) {
		sv_auto_free char *name = sv_lower(sv_text_at(file, "name"));
		if (sv_starts(sv_text_at(file, "name"), "crds/") &&
		    json_is_string(sv_at(file, "data")) &&
		    (sv_ends(name, ".yaml") || sv_ends(name, ".yml") || sv_ends(name, ".json")))
			json_array_append(crds, sv_at(file, "data"));
	}
	return crds;
}

static bool mentions_lookup(const json_t *chart)
{
	sv_json_each(file, sv_at(chart, "templates")) {
		sv_auto_buffer text = {0};
		sv_auto_error ignored = {0};
		const json_t *data = sv_at(file, "data");
		sv_base64_decode(&text, sv_json_text_peek(data), json_string_length(data),
				 &ignored);
		if (sv_contains(sv_buffer_peek(&text), "lookup"))
			return true;
	}
	return sv_true_at(chart, SV_RELEASE_LOOKS_UP);
}

enum sv_release_state sv_release_state(const char *status)
{
	if (sv_equal(status, "deployed"))
		return SV_RELEASE_DEPLOYED;
	if (sv_equal(status, "failed"))
		return SV_RELEASE_FAILED;
	return sv_equal(status, "uninstalled") ? SV_RELEASE_UNINSTALLED : SV_RELEASE_UNFINISHED;
}

long sv_revision_number(const json_t *secret)
{
	return strtol(sv_object_label(secret, "version"), NULL, 10);
}

struct sv_ref sv_revision_release(const json_t *secret)
{
	return sv_release_ref(sv_object_namespace(secret), sv_object_label(secret, "name"));
}

struct sv_release *sv_release_decode(const char *data, size_t length, struct sv_error *err)
{
	json_auto_t *record = unpack(data, length, err);
	if (!record)
		return NULL;
	if (!*sv_text_at(record, "name") || !*sv_text_at(record, "info", "status")) {
		sv_error_set(err, SV_INVALID, "it does not hold a Helm release");
		return NULL;
	}
	struct sv_release *release = sv_alloc(1, sizeof(*release));
	*release = (struct sv_release){
		.name = sv_copy(sv_text_at(record, "name")),
		.namespace = sv_copy(sv_text_at(record, "namespace")),
		.revision = (long)sv_integer_at(record, "version"),
		.status = sv_copy(sv_text_at(record, "info", "status")),
		.state = sv_release_state(sv_text_at(record, "info", "status")),
		.description = sv_copy(sv_text_at(record, "info", "description")),
		.deployed_at = sv_copy(sv_text_at(record, "info", "last_deployed")),
		.chart = sv_copy(sv_text_at(record, "chart", "metadata", "name")),
		.version = sv_copy(sv_text_at(record, "chart", "metadata", "version")),
		.app_version = sv_copy(sv_text_at(record, "chart", "metadata", "appVersion")),
		.config = map_or_empty(sv_at(record, "config")),
		.defaults = map_or_empty(sv_at(record, "chart", "values")),
		.manifest = sv_copy(sv_text_at(record, "manifest")),
		.crds = crds_of(sv_at(record, "chart")),
		.looks_up = mentions_lookup(sv_at(record, "chart")),
		.has_dependencies =
			json_array_size(sv_at(record, "chart", "metadata", "dependencies")) > 0,
	};
	return release;
}

void sv_release_free(struct sv_release *release)
{
	if (!release)
		return;
	free(release->name);
	free(release->namespace);
	free(release->status);
	free(release->description);
	free(release->deployed_at);
	free(release->chart);
	free(release->version);
	free(release->app_version);
	json_decref(release->config);
	json_decref(release->defaults);
	free(release->manifest);
	json_decref(release->crds);
	sv_release_free(release->displaced);
	free(release);
}
