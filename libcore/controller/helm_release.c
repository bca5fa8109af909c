#include "controller/helm_release.h"

#include "base/encoding.h"
#include "base/text.h"
#include "controller/stored_chart.h"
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
		.crds = sv_stored_chart_crds(record),
		.dependencies = sv_stored_chart_dependencies(record),
		.may_lack_crds = sv_stored_chart_may_lack_crds(record),
		.may_look_up = sv_stored_chart_may_look_up(record),
	};
	release->files = release->may_look_up ? sv_stored_chart_files(record) : NULL;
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
	json_decref(release->dependencies);
	json_decref(release->files);
	sv_release_free(release->displaced);
	free(release);
}
