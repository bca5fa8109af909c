#include "report/redact/helm.h"

#include "base/encoding.h"
#include "base/text.h"
#include "controller/helm_release.h"
#include "controller/stored_chart.h"
#include "desired/source/secret_values.h"
#include "doc/json_text.h"
#include "doc/masking/embedded.h"
#include "doc/yaml.h"

static struct sv_release *decode(const json_t *secret)
{
	const json_t *data = sv_at(secret, "data", "release");
	sv_auto_error ignored = {0};
	if (!data || !sv_equal(sv_text_at(secret, "type"), "helm.sh/release.v1"))
		return NULL;
	return sv_release_decode(sv_json_text_peek(data), json_string_length(data), &ignored);
}

static json_t *documents_of(const char *manifest)
{
	sv_auto_error ignored = {0};
	return sv_yaml_parse_all(manifest, strlen(manifest), &ignored);
}

void sv_helm_secret_register(struct sv_secrets *secrets, const json_t *secret)
{
	sv_auto(sv_release_freep) struct sv_release *release = decode(secret);
	if (!release)
		return;
	json_auto_t *documents = documents_of(release->manifest);
	sv_embedded_register(secrets, documents);
	sv_secrets_add_passwords(secrets, release->config);
}

/*
 * Masking a wanted value makes no false drift: a live object that still has that value is
 * withheld, and one that has another has really drifted.
 */
static json_t *masked_manifest(const struct sv_masking *masking, const char *manifest)
{
	json_auto_t *documents = documents_of(manifest);
	sv_auto_buffer text = {0};
	sv_json_each(document, documents) {
		sv_masking_apply_object(masking, document);
		sv_buffer_add(&text, "---\n");
		sv_yaml_write(&text, document, SV_YAML_UNFOLDED);
	}
	return documents ? sv_json_string(sv_buffer_peek(&text)) : NULL;
}

static json_t *masked_crds(const struct sv_masking *masking, const struct sv_release *release)
{
	json_t *files = json_array();
	sv_json_each(file, release->crds) {
		sv_auto_buffer text = {0};
		sv_auto_error ignored = {0};
		sv_base64_decode(&text, json_string_value(file), json_string_length(file),
				 &ignored);
		json_auto_t *masked = masked_manifest(masking, sv_buffer_peek(&text));
		sv_auto_free char *data =
			sv_base64_encode(sv_json_text_peek(masked), json_string_length(masked));
		json_array_append_new(
			files, json_pack("{so ss}", "name",
					 sv_json_format("crds/%zu.yaml", json_array_size(files)),
					 "data", data));
	}
	return files;
}

char *sv_helm_secret_reduce(const struct sv_masking *masking, const json_t *secret)
{
	sv_auto(sv_release_freep) struct sv_release *release = decode(secret);
	json_t *manifest = release ? masked_manifest(masking, release->manifest) : NULL;
	if (!manifest)
		return NULL;
	json_auto_t *record = json_pack(
		"{ss ss sI s{ss ss ss} s{s{ss ss ss} sO} sO so}", "name", release->name,
		"namespace", release->namespace, "version", (json_int_t)release->revision, "info",
		"status", release->status, "description", release->description, "last_deployed",
		release->deployed_at, "chart", "metadata", "name", release->chart, "version",
		release->version, "appVersion", release->app_version, "values", release->defaults,
		"config", release->config, "manifest", manifest);
	json_object_set_new(sv_at(record, "chart"), "files", masked_crds(masking, release));
	json_object_set_new(sv_at(record, "chart"), SV_RELEASE_LOOKS_UP,
			    json_boolean(release->may_look_up));
	json_t *dependencies =
		sv_json_ensure_array_peek(sv_at(record, "chart", "metadata"), "dependencies");
	sv_json_each(name, release->dependencies)
		json_array_append_new(dependencies, json_pack("{sO}", "name", name));
	sv_masking_apply(masking, sv_at(record, "info"), "description");
	sv_masking_apply(masking, sv_at(record, "chart"), "values");
	sv_masking_apply(masking, record, "config");
	sv_auto_free char *text = sv_json_dump(record, SV_JSON_PLAIN);
	sv_auto_free char *stored = sv_base64_encode(text, strlen(text));
	return sv_base64_encode(stored, strlen(stored));
}
